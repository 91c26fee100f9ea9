// Asks the device's compiler for the layout of types, with a kernel added to the user's source.
#include "program/signature.h"

namespace gocl {
namespace {

constexpr size_t kMaxProbeRows = 1 << 14;
constexpr int kMaxProbeDepth = 32;

// What the kernel reports of one type or member. All zero if a condition left it out.
struct ProbeRow {
  cl_ulong size, align, whole_size, offset;
  cl_ulong code;  // scalar * 32 + lanes, which is 1 for void
};

struct ProbeNode {
  std::string name, type_name;
  size_t row;
  bool is_array;
  std::vector<ProbeNode> members;
};
using ProbeNodes = std::vector<ProbeNode>;

// Defines GOCL_ROW, and opens the kernel.
std::string probe_prelude() {
  std::string text =
      "\n\n#line 1 \"<gocl>\"\n#undef kernel\n#undef global\n"
      "#ifdef __cplusplus\n#define GOCL_IS(T, U) __is_same(const volatile T, const volatile __global U)\n"
      "#else\n#define GOCL_IS(T, U) __builtin_types_compatible_p(T, U)\n#endif\n";
  for (std::string_view name : {"fp16", "fp64", "int64_base_atomics", "int64_extended_atomics"})
    append(text, {"#ifdef cl_khr_", name, "\n#pragma OPENCL EXTENSION cl_khr_", name, " : enable\n#endif\n"});
  std::string code = cat({"GOCL_IS(T, void) + ", GOCL_CHAR * 32 + 1, " * GOCL_IS(T, signed char)"});
  auto compare = [&](const std::string& name, const gocl_type& number, std::string_view exists) {
    append(text, {"#undef ", name, "\n#if ", exists, "\n#define GOCL_", name, "(T) + ",
                  number.scalar * 32 + number.lanes, " * GOCL_IS(T, ", name, ")\n#else\n#define GOCL_", name,
                  "(T)\n#endif\n"});
    append(code, {" GOCL_", name, "(T)"});
  };
  for (uint32_t scalar = GOCL_CHAR; scalar < kScalarCount; ++scalar) {
    for (uint32_t lanes : kLaneCounts) {
      const gocl_type& number = *number_type(scalar, lanes);
      bool needs_fp16 = scalar == GOCL_HALF && lanes > 1;
      const char* exists = scalar == GOCL_DOUBLE ? "defined cl_khr_fp64"
                           : needs_fp16          ? "defined cl_khr_fp16"
                                                 : "1";
      compare(number.name, number, exists);
      if (lanes > 1 || number.size < 4) continue;
      // OpenCL C lays an atomic out as the number that it holds.
      compare(cat({"atomic_", number.name}), number,
              cat({exists, " && (__OPENCL_C_VERSION__ >= 200 || defined __cplusplus)",
                   number.size == 8
                       ? " && defined cl_khr_int64_base_atomics && defined cl_khr_int64_extended_atomics"
                       : ""}));
    }
  }
  return cat({text, "#define GOCL_CODE(T) (", code, ")\n",
              "#define GOCL_ROW(R, WHOLE, ONE, OFFSET) gocl_rows[R * 5] = sizeof(ONE);"
              " gocl_rows[R * 5 + 1] = __alignof__(__typeof__(ONE)); gocl_rows[R * 5 + 2] = sizeof(WHOLE);"
              " gocl_rows[R * 5 + 3] = OFFSET; gocl_rows[R * 5 + 4] = GOCL_CODE(__typeof__(ONE));\n"
              "__kernel void gocl_probe(__global ulong* gocl_rows) {\n"});
}

class Probe {
 public:
  Probe(const Declarations& declarations, std::span<const Declared> requests) : declarations_(declarations) {
    for (Declared request : requests) {
      // A driver spells a pointer to an array "float[4]*".
      std::string_view name = request.name, dims = name.substr(std::min(name.find('['), name.size()));
      request.type = trim(name.substr(0, name.size() - dims.size()));
      request.array_dims = std::ranges::count(dims, '[');
      std::string object =
          cat({"(*(", request.type, request.pointers < 0 ? "" : " __global(*)", dims, ")0)"});
      add_nodes(request, object, "", 0, roots_.emplace_back());
    }
  }

  // Empty if the source does not compile with these questions.
  std::vector<const gocl_type*> run(Device& device, const Origin& origin, const std::string& source,
                                    TypeStore& store) {
    BuildSpec spec = *origin.spec;
    spec.input = cat({source, probe_prelude(), body_, "}\n"});
    spec.flags = replace_all(spec.flags, " -Werror", "") + " -w";
    try {
      read_rows(device, origin.rebuild(spec));
    } catch (const Error& error) {
      if (error.code != GOCL_ERROR_BUILD) throw;
      return {};
    }
    std::vector<const gocl_type*> types(roots_.size());
    for (size_t i = 0; i < types.size(); ++i) types[i] = make_root(roots_[i], store);
    return types;
  }

 private:
  // A node for each type that the object might have. The compiler fills the row of one at most.
  void add_nodes(const Declared& declared, const std::string& whole, const std::string& parent, int depth,
                 ProbeNodes& nodes) {
    std::string offset =
        depth == 0 ? "0" : cat({"__builtin_offsetof(__typeof__(", parent, "), ", declared.name, ")"});
    body_ += "#if 0\n";
    for (const Declared& meaning : declarations_.resolve(declared)) {
      bool is_array = meaning.array_dims > 0;
      const std::string& type = depth == 0 && is_array ? meaning.type : declared.type;
      ProbeNode node{declared.name, type.contains("#") ? "struct" : type, rows_.size(), is_array, {}};
      // What it points to is not followed, so a struct may point to its own type.
      if (meaning.pointers > 0) node.type_name = "void*";
      rows_.emplace_back();
      std::string one = whole;
      for (uint32_t i = 0; i < std::min(meaning.array_dims, 32U); ++i) one += "[0]";
      append(body_, {"#elif ", meaning.condition, "\nGOCL_ROW(", node.row, ", ", whole, ", ", one, ", ",
                     offset, ")\n"});
      if (meaning.pointers <= 0 && depth < kMaxProbeDepth && rows_.size() < kMaxProbeRows) {
        for (const Declared& member : declarations_.members(meaning.type))
          add_nodes(member, cat({one, ".", member.name}), one, depth + 1, node.members);
      }
      nodes.push_back(std::move(node));
    }
    body_ += "#endif\n";
  }

  void read_rows(Device& device, const OwnedProgram& program) {
    os::SignalGuard signals;
    size_t bytes = rows_.size() * sizeof(ProbeRow), one = 1;
    OwnedKernel kernel(GOCL_CREATE(clCreateKernel, program.get(), "gocl_probe"));
    OwnedMem rows(GOCL_CREATE(clCreateBuffer, device.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                              bytes, rows_.data()));
    cl_mem mem = rows.get();
    set_object_argument(kernel.get(), 0, mem);
    Device::QueueLease queue = device.lease_queue();
    GOCL_CALL(clEnqueueNDRangeKernel, queue->get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr,
              nullptr);
    cl_int status =
        api.clEnqueueReadBuffer(queue->get(), mem, CL_TRUE, 0, bytes, rows_.data(), 0, nullptr, nullptr);
    if (status != CL_SUCCESS) drain(queue->get());
    check(status, "clEnqueueReadBuffer");
  }

  // An array is one element to the kernel: a struct with one field that has no name.
  const gocl_type* make_root(const ProbeNodes& nodes, TypeStore& store) const {
    const ProbeNode& node = *std::find_if(nodes.begin(), nodes.end() - 1,
                                          [&](const ProbeNode& one) { return rows_[one.row].size > 0; });
    const ProbeRow& row = rows_[node.row];
    if (!node.is_array || row.size == 0) return make_type(node, store);
    return store.add({store.keep(node.name), GOCL_OPAQUE, 1, row.whole_size, row.align, nullptr, 0},
                     {{"", 0, row.whole_size / row.size, make_type(node, store)}});
  }

  const gocl_type* make_type(const ProbeNode& node, TypeStore& store) const {
    const ProbeRow& row = rows_[node.row];
    if (row.code == 1) return builtin_type("void");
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
  std::string body_;
  std::vector<ProbeRow> rows_;
  std::vector<ProbeNodes> roots_;
};

}  // namespace

std::vector<const gocl_type*> probe_types(Device& device, const Origin& origin,
                                          const Declarations& declarations,
                                          std::span<const Declared> requests, TypeStore& store) {
  Probe probe(declarations, requests);
  auto types = probe.run(device, origin, declarations.marked_source(), store);
  // Without the marks, the conditions leave only the size to ask for.
  if (types.empty() && requests.size() == 1) types = probe.run(device, origin, origin.spec->input, store);
  if (types.empty() && requests.size() > 1) {
    // One type that cannot be asked about must not cost the others their layouts.
    for (auto half : {requests.first(requests.size() / 2), requests.subspan(requests.size() / 2)})
      std::ranges::copy(probe_types(device, origin, declarations, half, store), std::back_inserter(types));
  }
  types.resize(requests.size());
  return types;
}

}  // namespace gocl
