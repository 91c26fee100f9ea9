#include "launch/commands.h"

#include "launch/launch.h"

namespace gocl {

std::unique_ptr<Task> make_task(Runtime& runtime, const gocl_command& command) {
  constexpr const char* kNames[] = {"", "copy", "fill", "migrate", "migrate"};
  if (command.kind == GOCL_MARKER || command.kind == GOCL_BARRIER) return nullptr;
  if (command.kind >= std::size(kNames)) refuse({"unknown kind of command ", command.kind});
  if (command.kind == GOCL_LAUNCH && command.kernel == nullptr) refuse({"the kernel is null"});
  if (command.args == nullptr && command.arg_count > 0) refuse({"the arguments are null"});
  try {
    if (command.kind != GOCL_LAUNCH) return make_transfer(runtime, command);
    auto launch = std::make_unique<Launch>(runtime, command, Launch::kRun);
    launch->plan(command.grid);
    launch->declare_needs();
    return launch;
  } catch (const Error&) {
    rethrow_for(command.kind == GOCL_LAUNCH ? command.kernel->kernel->info().name : kNames[command.kind]);
  }
}

void rethrow_for(std::string_view name) {
  Error error = current_error();
  if (!name.empty()) error.message = cat({name, ": ", error.message});
  throw std::move(error);
}

void DeviceTask::set_needs(const Device& device, uint64_t identity, bool on_host, size_t host_bytes) {
  needs.fingerprint = identity;
  needs.memory.reserve(bindings.size());
  for (const Binding& binding : bindings) {
    needs.fingerprint = hash_number(std::bit_width(binding.size), needs.fingerprint);
    if (binding.memory) needs.memory.push_back(&binding.memory->storage());
  }
  needs.host_bytes = host_bytes;
  needs.holds_thread = device.quirks().holds_its_caller;
  needs.waits_after = on_host;
  // Small transfers to a device's own memory are put in order by its queue.
  needs.waits_before = on_host && (device.shares_memory() || host_bytes > Stream::kLargestSmallTransfer);
}

}  // namespace gocl
