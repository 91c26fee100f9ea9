#ifdef __linux__

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <csignal>

#include "base/os.h"

namespace gocl::os {
namespace {

using Action = struct sigaction;
constexpr int kSignalCount = 32;  // drivers leave the real-time signals alone

struct Signals {
  std::mutex mutex;
  int guards = 0;
  std::array<Action, kSignalCount> host{};
  std::set<void*> driver_modules;
  // The start and size of what was loaded before any driver. It never changes afterwards.
  std::vector<std::pair<uintptr_t, size_t>> host_code;
  Action driver_fpe{};
  std::array<Action, kSignalCount> before_notice{};
  std::array<std::atomic<const char*>, 64> running_kernels{};
};

Signals& signals() {
  static auto* state = new Signals;
  return *state;
}

thread_local stack_t saved_signal_stack;
thread_local int guards_on_thread = 0;

// The executable or library that holds the handler; null for SIG_DFL and SIG_IGN.
void* module_of(const Action& action) {
  Dl_info info{};
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return nullptr;
  return dladdr(reinterpret_cast<void*>(action.sa_handler), &info) != 0 ? info.dli_fbase : nullptr;
}

bool in_host_code(uintptr_t address) {
  auto holds = [&](auto code) { return address >= code.first && address - code.first < code.second; };
  return std::ranges::any_of(signals().host_code, holds);
}

int note_host_code(dl_phdr_info* module, size_t /*size*/, void* /*data*/) {
  for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      signals().host_code.emplace_back(module->dlpi_addr + segment.p_vaddr, segment.p_memsz);
  }
  return 0;
}

void pass_on(const Action& action, bool is_fault, int number, siginfo_t* info, void* context) {
  if (action.sa_handler == SIG_DFL || (action.sa_handler == SIG_IGN && is_fault)) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  } else if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(number, info, context);
  } else if (action.sa_handler != SIG_IGN) {
    action.sa_handler(number);
  }
}

// Go recovers from faults in its own code, which is the first that was loaded.
void name_running_kernels(int number, siginfo_t* info, void* context) {
  [[maybe_unused]] const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  uintptr_t address = registers.gregs[REG_RIP];
#elif defined(__aarch64__)
  uintptr_t address = registers.pc;
#else
  uintptr_t address = 0;
#endif
  auto [start, size] = signals().host_code.front();
  for (std::atomic<const char*>& slot : signals().running_kernels) {
    const char* name = address - start >= size ? slot.exchange(nullptr) : nullptr;
    if (name == nullptr) continue;
    for (const char* text : {"gocl: crash while the kernel ", name, " was running\n"})
      std::ignore = write(STDERR_FILENO, text, std::strlen(text));
  }
  pass_on(signals().before_notice[number], info->si_code > 0, number, info, context);
}

// A kernel's integer division by zero must not trap, so its SIGFPE goes to the driver's handler, which
// steps over the instruction. Every other SIGFPE is the host's.
void route_fpe(int number, siginfo_t* info, void* context) {
  bool divided = info->si_code == FPE_INTDIV || info->si_code == FPE_INTOVF;
  bool in_kernel = divided && !in_host_code(reinterpret_cast<uintptr_t>(info->si_addr));
  pass_on(in_kernel ? signals().driver_fpe : signals().host[SIGFPE], divided, number, info, context);
}

// Takes back what drivers took. Between guards, only a driver that has done so before is suspected.
void settle_handlers(bool under_guard) {
  Signals& state = signals();
  for (int number = 1; number < kSignalCount; ++number) {
    Action now{};
    Action& host = state.host[number];
    if (sigaction(number, nullptr, &now) != 0 || now.sa_sigaction == route_fpe) continue;
    bool changed = now.sa_handler != host.sa_handler && module_of(now) != nullptr;
    bool known = changed && state.driver_modules.contains(module_of(now));
    if (!known && (!changed || !under_guard || in_host_code(reinterpret_cast<uintptr_t>(now.sa_handler)))) {
      host = now;
      continue;
    }
    state.driver_modules.insert(module_of(now));
    // LLVM's crash handler takes SIGFPE too, but only one that reads the context can resume a kernel.
    if (number == SIGFPE && (now.sa_flags & SA_SIGINFO) != 0 && (now.sa_flags & SA_RESETHAND) == 0)
      state.driver_fpe = now;
    Action restored = host;
    if (number == SIGFPE && state.driver_fpe.sa_sigaction != nullptr) {
      restored.sa_sigaction = route_fpe;
      restored.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    }
    sigaction(number, &restored, nullptr);
  }
}

}  // namespace

SignalGuard::SignalGuard() {
  if (guards_on_thread++ == 0) sigaltstack(nullptr, &saved_signal_stack);
  std::lock_guard lock(signals().mutex);
  if (signals().host_code.empty()) dl_iterate_phdr(note_host_code, nullptr);
  settle_handlers(signals().guards++ > 0);
}

CrashNotice::CrashNotice(const char* kernel) {
  Signals& state = signals();
  std::lock_guard lock(state.mutex);
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) {
    static std::array<bool, kSignalCount> is_installed{};
    if (std::exchange(is_installed[number], true)) continue;
    Action& host = state.host[number];
    state.before_notice[number] = host;
    host.sa_sigaction = name_running_kernels;
    host.sa_flags |= SA_SIGINFO | SA_ONSTACK;
    sigaction(number, &host, nullptr);
  }
  auto free = std::ranges::find_if(state.running_kernels, [](const auto& slot) { return slot == nullptr; });
  if (free != state.running_kernels.end()) *(slot_ = &*free) = kernel;
}

SignalGuard::~SignalGuard() {
  // LLVM also swaps the calling thread's signal stack for one of its own.
  if (--guards_on_thread == 0) sigaltstack(&saved_signal_stack, nullptr);
  std::lock_guard lock(signals().mutex);
  settle_handlers(true);
  --signals().guards;
}

}  // namespace gocl::os

#endif
