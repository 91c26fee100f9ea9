// For the functions that expressions get in place of the driver's own.
#define GOCL_OVERLOAD static inline __attribute__((overloadable, always_inline))

// Has gocl_NAME pass these types on to a function of the driver's.
#define GOCL_FORWARD(name, in, out, function) \
  GOCL_OVERLOAD out gocl_##name(in x) { return function(x); }
#define GOCL_FORWARD_VECTORS(name, in, out, function) \
  GOCL_FORWARD(name, in##2, out##2, function)         \
  GOCL_FORWARD(name, in##3, out##3, function)         \
  GOCL_FORWARD(name, in##4, out##4, function)         \
  GOCL_FORWARD(name, in##8, out##8, function)         \
  GOCL_FORWARD(name, in##16, out##16, function)
#define GOCL_FORWARD_ALL(name, in, out, function) \
  GOCL_FORWARD(name, in, out, function) GOCL_FORWARD_VECTORS(name, in, out, function)
