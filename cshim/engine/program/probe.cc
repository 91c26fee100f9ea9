#include "program/probe.h"

#include "base/os.h"
#include "device/wait.h"

namespace gocl {
namespace {

constexpr size_t kMaxProbeRows = 1 << 14;
constexpr int kMaxProbeDepth = 32;
constexpr uint64_t kVoidCode = 1;

// What the kernel reports of one type or member. All zero if a condition left it out.
struct ProbeRow {
  cl_ulong size, align, whole_size, offset;
  cl_ulong code;  // scalar * 32 + lanes
};

struct ProbeNode {
  std::string name, type_name;
  size_t row;
  bool is_array;
  std::vector<ProbeNode> members;
};

// OpenCL C lays an atomic out as the number that it holds. Those of 64 bits need extensions.
constexpr std::string_view kComparisons = R"cl(
#ifdef __cplusplus
#define GOCL_IS(T, U) __is_same(const volatile T, const volatile __global U)
#else
#define GOCL_IS(T, U) __builtin_types_compatible_p(T, U)
#endif
#define GOCL_ATOMIC_32(T, U) 0
#define GOCL_ATOMIC_64(T, U) 0
#if __OPENCL_C_VERSION__ >= 200 || defined(__cplusplus)
#undef GOCL_ATOMIC_32
#define GOCL_ATOMIC_32(T, U) GOCL_IS(T, atomic_##U)
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#undef GOCL_ATOMIC_64
#define GOCL_ATOMIC_64 GOCL_ATOMIC_32
#endif
#endif
)cl";

std::string probe_prelude() {
  std::string text = cat({"\n\n#line 1 \"<gocl>\"\n#undef kernel\n#undef global\n", kComparisons});
  std::string code = "#define GOCL_CODE(T) (GOCL_IS(T, void)";
  for (uint32_t scalar = GOCL_CHAR; scalar < kScalarCount; ++scalar) {
    std::string terms;
    for (uint32_t lanes : kLaneCounts) {
      const char* name = number_type(scalar, lanes)->name;
      append(text, {"#undef ", name, "\n"});
      // `half` itself exists without its extension.
      append(scalar == GOCL_HALF && lanes == 1 ? code : terms,
             {" + ", scalar * 32 + lanes, " * GOCL_IS(T, ", name, ")"});
      if (lanes == 1 && kScalarSizes[scalar] >= 4)
        append(terms,
               {" + ", scalar * 32 + 1, " * GOCL_ATOMIC_", 8 * kScalarSizes[scalar], "(T, ", name, ")"});
    }
    if (scalar == GOCL_HALF || scalar == GOCL_DOUBLE) {
      const char* extension = scalar == GOCL_HALF ? "cl_khr_fp16" : "cl_khr_fp64";
      append(text,
             {"#ifdef ", extension, "\n#pragma OPENCL EXTENSION ", extension, " : enable\n#define GOCL_",
              scalar, "(T) ", terms, "\n#else\n#define GOCL_", scalar, "(T)\n#endif\n"});
      terms = cat({" GOCL_", scalar, "(T)"});
    }
    code += terms;
  }
  return cat({text, code, " + ", GOCL_CHAR * 32 + 1, " * GOCL_IS(T, signed char))\n",
              "#define GOCL_ROW(R, WHOLE, ONE, OFFSET) gocl_rows[R * 5] = sizeof(ONE);"
              " gocl_rows[R * 5 + 1] = __alignof__(__typeof__(ONE)); gocl_rows[R * 5 + 2] = sizeof(WHOLE);"
              " gocl_rows[R * 5 + 3] = OFFSET; gocl_rows[R * 5 + 4] = GOCL_CODE(__typeof__(ONE));\n"
              "__kernel void gocl_probe(__global ulong* gocl_rows) {\n"});
}

class Probe {
 public:
  Probe(const Declarations& declarations, bool with_members)
      : declarations_(declarations), with_members_(with_members) {}

  void add(const ProbeRequest& request) {
    // A driver spells a pointer to an array "float[4]*".
    size_t dims = std::min(request.name.find('['), request.name.size());
    std::string base(trim(request.name.substr(0, dims)));
    Declared declared =
        declarations_.resolve({"", base, static_cast<uint32_t>(std::ranges::count(request.name, '['))});
    if (request.pointee) declared = declarations_.resolve({"", declared.type});
    std::string object =
        cat({"(*(", base, request.pointee ? "" : " __global(*)", request.name.substr(dims), ")0)"});
    roots_.push_back(add_node(declared, object, "0", 0));
    roots_.back().name = request.name;
    if (declared.array_dims == 0) roots_.back().type_name = request.name;
  }

  // Empty if the source does not compile with these questions.
  std::vector<const gocl_type*> run(Device& device, const Origin& origin, TypeStore& store) {
    BuildSpec spec = *origin.spec;
    append(spec.input, {probe_prelude(), body_, "}\n"});
    if (size_t at = spec.flags.find(" -Werror"); at != std::string::npos) spec.flags.erase(at, 8);
    spec.flags += " -w";
    try {
      read_rows(device, origin.rebuild(spec));
    } catch (const Error& error) {
      if (error.code != GOCL_ERROR_BUILD) throw;
      return {};
    }
    std::vector<const gocl_type*> types;
    for (const ProbeNode& root : roots_) types.push_back(make_root(root, store));
    return types;
  }

 private:
  ProbeNode add_node(const Declared& declared, const std::string& whole, const std::string& offset,
                     int depth) {
    ProbeNode node{declared.name,
                   contains(declared.type, "#") ? "struct" : declared.type,
                   rows_.size(),
                   declared.array_dims > 0,
                   {}};
    rows_.emplace_back();
    std::string one = whole;
    for (uint32_t i = 0; i < std::min(declared.array_dims, 32U); ++i) one += "[0]";
    append(body_, {"GOCL_ROW(", node.row, ", ", whole, ", ", one, ", ", offset, ")\n"});
    const auto* members = declared.pointer ? nullptr : declarations_.members(declared.type);
    if (!with_members_ || members == nullptr || depth > kMaxProbeDepth || rows_.size() > kMaxProbeRows)
      return node;
    for (const Declared& member : *members) {
      if (member.type.empty()) {
        append(body_, {member.name, "\n"});
        continue;
      }
      node.members.push_back(add_node(declarations_.resolve(member), cat({one, ".", member.name}),
                                      cat({"__builtin_offsetof(__typeof__(", one, "), ", member.name, ")"}),
                                      depth + 1));
      if (!contains(member.type, "#")) node.members.back().type_name = member.type;
    }
    return node;
  }

  void read_rows(Device& device, const OwnedProgram& program) {
    os::SignalGuard signals;
    size_t bytes = rows_.size() * sizeof(ProbeRow);
    size_t one = 1;
    OwnedKernel kernel(GOCL_CREATE(clCreateKernel, program.get(), "gocl_probe"));
    OwnedMem rows(GOCL_CREATE(clCreateBuffer, device.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                              bytes, rows_.data()));
    cl_mem mem = rows.get();
    GOCL_CALL(clSetKernelArg, kernel.get(), 0, sizeof(cl_mem), static_cast<void*>(&mem));
    Device::QueueLease queue = device.lease_queue();
    GOCL_CALL(clEnqueueNDRangeKernel, queue->get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr,
              nullptr);
    cl_int status =
        api.clEnqueueReadBuffer(queue->get(), mem, CL_TRUE, 0, bytes, rows_.data(), 0, nullptr, nullptr);
    if (status != CL_SUCCESS) drain(queue->get());
    check(status, "clEnqueueReadBuffer");
  }

  // An array is one element to the kernel: a struct with one field that has no name.
  const gocl_type* make_root(const ProbeNode& node, TypeStore& store) const {
    const ProbeRow& row = rows_[node.row];
    if (!node.is_array || row.size == 0) return make_type(node, store);
    return store.add({store.keep(node.name), GOCL_OPAQUE, 1, row.whole_size, row.align, nullptr, 0},
                     {{"", 0, row.whole_size / row.size, make_type(node, store)}});
  }

  const gocl_type* make_type(const ProbeNode& node, TypeStore& store) const {
    const ProbeRow& row = rows_[node.row];
    if (row.code == kVoidCode) return builtin_type("void");
    if (const gocl_type* number = number_type(row.code / 32, row.code % 32)) return number;
    std::vector<gocl_field> fields;
    for (const ProbeNode& member : node.members) {
      const ProbeRow& its = rows_[member.row];
      if (its.size == 0 || its.whole_size == 0) continue;
      fields.push_back({store.keep(member.name), its.offset, member.is_array ? its.whole_size / its.size : 0,
                        make_type(member, store)});
    }
    return store.add({store.keep(node.type_name), GOCL_OPAQUE, 1, row.size, row.align, nullptr, 0},
                     std::move(fields));
  }

  const Declarations& declarations_;
  bool with_members_;
  std::string body_;
  std::vector<ProbeRow> rows_;
  std::vector<ProbeNode> roots_;
};

}  // namespace

std::vector<const gocl_type*> probe_types(Device& device, const Origin& origin,
                                          const Declarations& declarations,
                                          const std::vector<ProbeRequest>& requests, TypeStore& store) {
  auto ask = [&](bool with_members) {
    Probe probe(declarations, with_members);
    for (const ProbeRequest& request : requests) probe.add(request);
    return probe.run(device, origin, store);
  };
  std::vector<const gocl_type*> types = ask(true);
  if (!types.empty()) return types;
  if (requests.size() == 1) {
    types = ask(false);
    types.resize(1);
    return types;
  }
  // One type that cannot be asked about must not cost the others their layouts.
  for (const ProbeRequest& request : requests)
    types.push_back(probe_types(device, origin, declarations, {request}, store)[0]);
  return types;
}

}  // namespace gocl
