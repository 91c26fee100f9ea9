// The worker process. It makes the OpenCL calls that it is sent, and knows nothing of what they mean.
#ifdef __linux__

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "isolate/worker.h"

namespace gocl {
namespace {

using Words = std::array<uint64_t, 14>;  // as many as any call takes

// Nothing is mapped this near to shared memory, so that a kernel's overrun faults and spoils no other call.
constexpr size_t kGap = 64 << 20;

void* map_between_gaps(uint64_t offset, size_t size) {
  void* room = mmap(nullptr, size + 2 * kGap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) return nullptr;
  void* start = mmap(static_cast<char*>(room) + kGap, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                     kSharedFile, static_cast<off_t>(offset));
  return start != MAP_FAILED ? start : nullptr;
}

template <class Result, class... Args>
uint64_t call_with(Result (*function)(Args...), const Words& words) {
  if (function == nullptr) return std::is_pointer_v<Result> ? 0 : to_word(CL_INVALID_OPERATION);
  return [&]<size_t... I>(std::index_sequence<I...>) -> uint64_t {
    if constexpr (std::is_void_v<Result>) {
      return function(from_word<Args>(words[I])...), 0;
    } else {
      return to_word(function(from_word<Args>(words[I])...));
    }
  }(std::index_sequence_for<Args...>());
}

cl_int poll_event(cl_event event, Nanos patience) {
  cl_int status = CL_RUNNING, failure = CL_SUCCESS;
  spin_until(
      [&] {
        failure =
            api.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
        return failure != CL_SUCCESS || status <= CL_COMPLETE;
      },
      patience);
  return failure != CL_SUCCESS ? failure : status == CL_COMPLETE ? api.clWaitForEvents(1, &event) : status;
}

struct Server {
  uint64_t perform(Call call, const Words& words) const {
    // Some compilers look for includes in the working folder, and the host has allowed for its own.
    if (call == Call::clBuildProgram || call == Call::clCompileProgram)
      std::ignore = chdir(host_folder.c_str());
    switch (call) {
      case Call::explain_start:
        return start_failure.copy(from_word<char*>(words[0]), words[1]);
      case Call::finds_linker:
        return to_word(os::finds_linker(from_word<void*>(words[0])));
      case Call::poll_event:
        return to_word(poll_event(from_word<cl_event>(words[0]), from_word<Nanos>(words[1])));
      case Call::map_shared:
        return to_word(map_between_gaps(words[0], words[1]));
      case Call::unmap_shared:
        return munmap(from_word<void*>(words[0] - kGap), words[1] + 2 * kGap);
#define GOCL_PERFORM(name) \
  case Call::name:         \
    return call_with(api.name.direct, words);
        GOCL_REQUIRED_CALLS(GOCL_PERFORM)
        GOCL_OPTIONAL_CALLS(GOCL_PERFORM)
#undef GOCL_PERFORM
    }
    std::abort();
  }

  // A kernel whose argument was refused is not launched.
  void answer(std::string_view request, std::string& reply) const {
    std::array<std::string, std::tuple_size_v<Words>> bytes;
    std::array<char*, std::tuple_size_v<Words>> pointers{};
    std::array<bool, std::tuple_size_v<Words>> is_output{};
    Words words{};
    uint64_t result = 0;
    bool is_refused = false;
    for (size_t count = 0; !request.empty();) {
      auto field = load_bytes<Field>(request.data());
      request.remove_prefix(sizeof field);
      if (field.kind == Field::kCall) {
        auto call = from_word<Call>(field.value);
        if (!is_refused) result = perform(call, words);
        // That saves the host a round trip for it.
        if (call >= Call::clEnqueueNDRangeKernel && call <= Call::clEnqueueMigrateMemObjects)
          api.clFlush(from_word<cl_command_queue>(words[0]));
        is_refused = is_refused || (call == Call::clSetKernelArg && result != CL_SUCCESS);
        count = 0;
        continue;
      }
      words.at(count) = field.value;
      if (field.kind != Field::kWord) {
        is_output[count] = field.kind == Field::kOutput;
        is_output[count] ? bytes[count].assign(field.value, '\0')
                         : bytes[count].assign(request, 0, field.value);
        request.remove_prefix(is_output[count] ? 0 : field.value);
        pointers[count] = bytes[count].data();
        words[count] = field.is_indirect != 0 ? to_word(&pointers[count]) : to_word(pointers[count]);
      }
      ++count;
    }
    reply.assign(reinterpret_cast<const char*>(&result), sizeof result);
    for (size_t i = 0; i < bytes.size(); ++i) reply += is_output[i] ? std::string_view(bytes[i]) : "";
  }

  // The host takes the first mailbox that is free, so each thread starts the next when it is first needed.
  [[noreturn]] void serve(size_t index) const {
    Channel channel(&(*boxes)[index]);
    std::string request, reply;
    for (bool is_first = true; channel.receive(request, std::nullopt); is_first = false) {
      if (is_first && index + 1 < boxes->size()) std::thread([this, index] { serve(index + 1); }).detach();
      // The host puts requests in order, which neither this process's memory model nor TSan can see.
      static std::atomic<uint64_t> answered{0};
      std::ignore = answered.load();
      answer(request, reply);
      ++answered;
      std::fflush(stdout);  // what kernels have printed
      if (!channel.send(reply)) break;
      for (std::string* message : {&request, &reply}) {
        if (message->capacity() > sizeof(Mailbox)) std::string().swap(*message);
      }
    }
    std::abort();
  }

  Mailboxes* boxes;
  std::string host_folder, start_failure;
};

// Runs as the program loads, before its own constructors, Go's runtime and main.
[[gnu::constructor(101)]] void become_worker() {
  const char* host = secure_getenv(kWorkerVariable);
  if (host == nullptr) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (cat({getppid()}) != host) _exit(1);
  prctl(PR_SET_NAME, "gocl-worker");
  // No core file fits in one byte, and the kernel takes that limit to forbid piping one too.
  const rlimit no_core{1, 1};
  setrlimit(RLIMIT_CORE, &no_core);
  syscall(SYS_close_range, kLibraryFile, ~0U, 0);
  for (int file : {kSharedFile, kLifeline}) fcntl(file, F_SETFD, FD_CLOEXEC);
  Server server{static_cast<Mailboxes*>(map_between_gaps(0, sizeof(Mailboxes))),
                cat({"/proc/", host, "/cwd"}), ""};
  if (server.boxes == nullptr) _exit(1);
  for (const char* variable : {kWorkerVariable, "LD_PRELOAD"}) unsetenv(variable);
  try {
    open_loader();
  } catch (const Error& error) {
    server.start_failure = error.message;
  }
  server.serve(0);
}

}  // namespace
}  // namespace gocl

#endif
