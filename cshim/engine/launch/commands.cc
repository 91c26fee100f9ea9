#include "launch/box.h"
#include "launch/launch.h"

namespace gocl {
namespace {

void check_arg_count(const gocl_command& command, uint32_t wanted) {
  if (command.arg_count != wanted) refuse({"it takes ", wanted, " arguments, not ", command.arg_count});
}

void check_contents(const Operand& to, const Operand& from) {
  if (to.type == nullptr && from.type == nullptr) {
    if (!same_format(to.format, from.format)) refuse({"the images' formats differ"});
  } else if (to.type == nullptr || from.type == nullptr) {
    const gocl_type& type = to.type != nullptr ? *to.type : *from.type;
    gocl_format format = to.type == nullptr ? to.format : from.format;
    uint32_t channel = channel_scalar(format);
    bool is_slice = (to.type != nullptr ? to : from).location.mem == nullptr;
    if (is_slice && type.scalar == GOCL_UCHAR && is_any(format.type, {CL_UNORM_INT16, CL_UNSIGNED_INT16})) {
      refuse(
          {"bytes do not say in which order they hold 16-bit channels, and a Go image's are not in the "
           "device's; pass the image itself, or a slice of ushort"});
    }
    if (!is_number(type) || type.scalar == channel || type.scalar == GOCL_UCHAR ||
        (type.scalar == GOCL_USHORT && channel == GOCL_HALF))
      return;
    refuse({name_of(type), " does not match the image's channels of ", number_type(channel, 1)->name});
  } else if (to.type->scalar != from.type->scalar || !is_number(*to.type)) {
    RecentHashes none;
    bool same = !is_number(*to.type) && layout_hash(*to.type) == layout_hash(*from.type);
    std::string fault = same ? "" : match_elements(*to.type, *from.type, 0, none);
    if (!fault.empty()) refuse({fault});
  }
}

std::string describe_size(const Operand& operand) {
  size_t unit = operand.type != nullptr ? operand.type->size : pixel_size(operand.format);
  std::string text = cat({operand.extent.row_bytes / unit});
  if (operand.shaped) append(text, {"x", operand.extent.rows});
  if (operand.extent.planes > 1) append(text, {"x", operand.extent.planes});
  return cat(
      {text, operand.type != nullptr ? " elements (" : " pixels (", operand.extent.bytes(), " bytes)"});
}

void set_transfer_needs(Runtime& runtime, DeviceTask& task, const Extent& extent, bool on_host) {
  uint64_t identity = hash_bytes(task.name(), reinterpret_cast<uintptr_t>(&runtime));
  for (size_t size : {extent.bytes(), extent.rows * extent.planes})
    identity = hash_number(std::bit_width(size), identity);
  task.set_needs(*runtime.device, identity, on_host, on_host ? extent.bytes() : 0);
  // Each row may take a command of its own.
  task.needs.holds_thread |= extent.rows * extent.planes > 4096;
}

class Copy : public DeviceTask {
 public:
  Copy(Runtime& runtime, const gocl_command& command) {
    check_arg_count(command, 2);
    bindings.resize(2);
    Operand to(runtime, command.args[0], command.boxes[0], "destination", bindings[0]);
    Operand from(runtime, command.args[1], command.boxes[1], "source", bindings[1]);
    if (!bindings[0].memory && !bindings[1].memory) refuse({"neither side is on the device"});
    if (!bindings[0].picture.is_writable()) refuse({"the destination can only be ", kWritablePictures});
    if (bindings[0].kind == GOCL_ARG_PICTURE)
      to.convert_for(from, command.boxes[0], "destination", bindings[0]);
    if (bindings[1].kind == GOCL_ARG_PICTURE) from.convert_for(to, command.boxes[1], "source", bindings[1]);
    check_contents(to, from);
    bool same_shape = to.extent.row_bytes == from.extent.row_bytes && to.extent.rows == from.extent.rows;
    if (to.extent.bytes() != from.extent.bytes() || (to.shaped && from.shaped && !same_shape))
      refuse({"the destination has ", describe_size(to), " but the source has ", describe_size(from)});
    to_ = to.location;
    from_ = from.location;
    extent_ = to.shaped ? to.extent : from.extent;
    // Where the host reaches both sides, its threads copy faster than a CPU driver's one.
    on_host_ = to_.mem == nullptr || from_.mem == nullptr || (to_.host != nullptr && from_.host != nullptr);
    // Within one cl_mem, drivers refuse rectangles of different pitches, and some that only seem to overlap.
    bool is_rectangle = to_.image != nullptr || (!on_host_ && (to.shaped || from.shaped));
    overlap_ =
        to_.mem == from_.mem &&
        (is_rectangle || (to_.offset < from_.offset + from.span() && from_.offset < to_.offset + to.span()));
    if (!bindings[0].memory) bindings[1].memory->require_host_access(true, false);
    if (!bindings[1].memory) bindings[0].memory->require_host_access(false, true);
    set_transfer_needs(runtime, *this, extent_, on_host_);
  }

  std::string_view name() const override {
    return to_.mem == nullptr ? "read" : from_.mem == nullptr ? "write" : "copy";
  }

  void start(Stream& stream) override {
    if (to_.mem == nullptr) return stream.download(to_, from_, extent_);
    auto move = [&](const Location& to, const Location& from) {
      on_host_ ? stream.upload(to, from, extent_) : stream.copy(to, from, extent_);
    };
    if (!overlap_ || extent_.bytes() == 0) return move(to_, from_);
    // As with memmove, the destination gets what the source held before.
    Location stop = Location::of_block(stream.lease({BlockSpec::kDevice, extent_.bytes()}));
    move(stop, from_);
    move(to_, stop);
  }

 private:
  Location to_, from_;
  Extent extent_;
  bool overlap_, on_host_;
};

class Fill : public DeviceTask {
 public:
  Fill(Runtime& runtime, const gocl_command& command) {
    check_arg_count(command, 2);
    bindings.resize(1);
    Operand to(runtime, command.args[0], command.boxes[0], "destination", bindings[0]);
    const gocl_arg& value = command.args[1];
    if (!bindings[0].memory) refuse({"the destination must be a buffer or an image on the device"});
    if (value.kind == GOCL_ARG_FOREIGN) refuse({"the value: ", static_cast<const char*>(value.data)});
    if (value.kind != GOCL_ARG_VALUE) refuse({"it takes a value, not ", describe_argument(value)});
    const void* bytes = value_of(value);
    const gocl_type& wanted = to.type != nullptr ? *to.type : *number_type(color_scalar(to.format), 4);
    RecentHashes none;
    std::string fault = convert_value(wanted, *value.type, bytes, none, pattern_);
    if (!fault.empty()) refuse({"the value: ", fault});
    to_ = to.location.pitched(to.extent);
    extent_ = to.extent;
    set_transfer_needs(runtime, *this, extent_, to_.host != nullptr && to_.image == nullptr);
  }

  std::string_view name() const override { return "fill"; }

  void start(Stream& stream) override {
    if (to_.image != nullptr) return stream.fill_image(to_, extent_, pattern_.data());
    if (to_.is_tight(extent_)) return stream.fill(to_, extent_.bytes(), pattern_);
    for (size_t plane = 0; plane < extent_.planes; ++plane) {
      for (size_t row = 0; row < extent_.rows; ++row)
        stream.fill(to_.moved(0, row, plane), extent_.row_bytes, pattern_);
    }
  }

 private:
  Location to_;
  Extent extent_;
  std::string pattern_;
};

class Migration : public DeviceTask {
 public:
  Migration(Runtime& runtime, const gocl_command& command) {
    if (command.kind == GOCL_TO_HOST) flags_ = CL_MIGRATE_MEM_OBJECT_HOST;
    bindings.resize(command.arg_count);
    for (size_t i = 0; i < bindings.size(); ++i) {
      Operand operand(runtime, command.args[i], {}, "memory", bindings[i]);
      if (!bindings[i].memory) refuse({"only a buffer or an image on the device can migrate"});
    }
    set_transfer_needs(runtime, *this, {bindings.empty() ? 0 : bindings[0].memory->size()}, false);
  }

  std::string_view name() const override { return "migrate"; }

  void start(Stream& stream) override {
    for (const Binding& binding : bindings) {
      const Block& block = binding.memory->block();
      cl_mem mem = block.mem();
      if (block.host() != nullptr || block.svm() != nullptr) continue;  // it is in both places
      stream.enqueue(GOCL_COMMAND(clEnqueueMigrateMemObjects, 1, &mem, flags_));
    }
  }

 private:
  cl_mem_migration_flags flags_ = 0;
};

class Initializer : public DeviceTask {
 public:
  Initializer(Runtime& runtime, const Memory::Ptr& memory, const void* contents, bool from_copy)
      : contents_(memory->size() > 0 ? contents : nullptr), from_copy_(from_copy) {
    bindings.emplace_back().memory = memory;
    set_transfer_needs(runtime, *this, {memory->size()}, contents != nullptr);
  }

  std::string_view name() const override { return contents_ != nullptr ? "write" : "clear"; }

  void start(Stream& stream) override {
    const Memory& memory = *bindings[0].memory;
    // An empty buffer still has a block, which a kernel could look into.
    if (contents_ == nullptr)
      return stream.clear(memory.block(), memory.size() > 0 ? memory.size() : memory.block().spec().size);
    if (from_copy_) return stream.upload_copy(memory.location(), contents_, memory.size());
    stream.upload(memory.location(), Location::of_host(const_cast<void*>(contents_)), {memory.size()});
  }

 private:
  const void* contents_;
  bool from_copy_;
};

}  // namespace

std::unique_ptr<Task> make_task(Runtime& runtime, const gocl_command& command) {
  constexpr const char* kNames[] = {"", "copy", "fill", "migrate", "migrate"};
  if (command.kind == GOCL_MARKER || command.kind == GOCL_BARRIER) return nullptr;
  if (command.kind >= std::size(kNames)) refuse({"unknown kind of command ", command.kind});
  if (command.kind == GOCL_LAUNCH && command.kernel == nullptr) refuse({"the kernel is null"});
  if (command.args == nullptr && command.arg_count > 0) refuse({"the arguments are null"});
  try {
    if (command.kind == GOCL_COPY) return std::make_unique<Copy>(runtime, command);
    if (command.kind == GOCL_FILL) return std::make_unique<Fill>(runtime, command);
    if (command.kind != GOCL_LAUNCH) return std::make_unique<Migration>(runtime, command);
    auto launch = std::make_unique<Launch>(runtime, command, Launch::kRun);
    settle_alpha(launch->kernel(), launch->bindings);
    launch->plan(command.grid);
    launch->declare_needs();
    return launch;
  } catch (const Error&) {
    rethrow_for(command.kind == GOCL_LAUNCH ? command.kernel->kernel->info().name : kNames[command.kind]);
  }
}

std::unique_ptr<Task> make_initializer(Runtime& runtime, const Memory::Ptr& memory, const void* contents,
                                       bool from_copy) {
  return std::make_unique<Initializer>(runtime, memory, contents, from_copy);
}

}  // namespace gocl
