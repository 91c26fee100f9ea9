// Starting and ending a worker. Only Linux has any.
#include "isolate/worker.h"

#ifdef __linux__

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace gocl {
namespace {

// The library that holds the engine, or null if the executable does.
const char* own_library() {
  Dl_info own{}, program{};
  dladdr(reinterpret_cast<void*>(own_library), &own);
  dladdr(reinterpret_cast<void*>(getauxval(AT_PHDR)), &program);
  return own.dli_fbase == program.dli_fbase ? nullptr : own.dli_fname;
}

Worker::Ending describe_exit(const siginfo_t& exit) {
  constexpr std::string_view kSignals =
      "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM";
  int number = exit.si_status;
  if (exit.si_code == 0) return {"ended"};  // the host has reaped it
  if (exit.si_code == CLD_EXITED) return {cat({"exited with status ", number})};
  if (number > SIGTERM) return {cat({"died of signal ", number}), false};
  return {cat({"died of SIG", split(kSignals, ' ')[number - 1]}),
          (number >= SIGILL && number <= SIGFPE) || number == SIGSEGV};
}

}  // namespace

// The worker is this program again, and isolate/serve.cc takes it over as it loads. Gives an errno.
int Worker::spawn(int lifeline) {
  std::vector<std::string> variables{cat({kWorkerVariable, "=", getpid()})};
  const char* library = own_library();
  // The program may have opened the library only after it started.
  if (library != nullptr)
    variables.push_back(cat({"LD_PRELOAD=", environment("LD_PRELOAD"), " /proc/self/fd/", kLibraryFile}));
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (library == nullptr || !std::string_view(*variable).starts_with("LD_PRELOAD="))
      variables.emplace_back(*variable);
  }
  std::vector<char*> pointers(variables.size() + 1);
  std::ranges::transform(variables, pointers.begin(), [](std::string& variable) { return variable.data(); });

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  // By way of a number that is neither's, since each may have the number that the other is to get.
  int spare = std::max({file_, lifeline, kLibraryFile}) + 1;
  posix_spawn_file_actions_adddup2(&files, lifeline, spare);
  posix_spawn_file_actions_adddup2(&files, file_, kSharedFile);
  posix_spawn_file_actions_adddup2(&files, spare, kLifeline);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (library != nullptr) posix_spawn_file_actions_addopen(&files, kLibraryFile, library, O_RDONLY, 0);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  // In a session of its own, it outlives the Ctrl-C on which the host finishes its work.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);

  char name[] = "gocl-worker";
  char* arguments[] = {name, nullptr};
  std::lock_guard lock(mutex_);
  int error = killed_for_.empty()
                  ? posix_spawn(&pid_, "/proc/self/exe", &files, &attributes, arguments, pointers.data())
                  : ECANCELED;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

Worker::Ending Worker::run(const std::function<Nanos()>& patrol) {
  // Only the worker keeps the writing end, so the pipe closes as it dies.
  int lifeline[2] = {-1, -1};
  int error = pipe2(lifeline, O_CLOEXEC) == 0 ? spawn(lifeline[1]) : errno;
  close(lifeline[1]);
  for (pollfd end{lifeline[0], 0, 0}; error == 0 && end.revents == 0;)
    poll(&end, 1, static_cast<int>(std::min<Nanos>(patrol() / kMillisecond + 1, INT32_MAX)));
  close(lifeline[0]);
  if (error != 0) return {cat({"could not start: ", std::strerror(error)}), false};
  ::kill(-pid_, SIGKILL);  // with any linker that it has started
  siginfo_t exit{};
  while (waitid(P_PID, pid_, &exit, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  std::lock_guard lock(mutex_);
  waitpid(std::exchange(pid_, 0), nullptr, WNOHANG);
  bool was_killed = !killed_for_.empty() && (exit.si_code == 0 || exit.si_status == SIGKILL);
  return was_killed ? Ending{killed_for_} : describe_exit(exit);
}

void Worker::kill(std::string_view cause) {
  std::lock_guard lock(mutex_);
  if (killed_for_.empty()) killed_for_ = cause;
  if (pid_ > 0) ::kill(pid_, SIGKILL);
}

void Worker::bury(std::string story) {
  story_ = std::move(story);
  has_ended_ = true;
  has_ended_.notify_all();
  for (Mailbox& box : *boxes_) Channel::close(box);
  std::lock_guard lock(mutex_);
  close(std::exchange(file_, -1));
}

}  // namespace gocl

#else

namespace gocl {

Worker::Ending Worker::run(const std::function<Nanos()>& /*patrol*/) { return {}; }
void Worker::kill(std::string_view /*cause*/) {}
void Worker::bury(std::string /*story*/) {}

}  // namespace gocl

#endif
