// Starting and ending a worker, and the memory that it shares. Only Linux has workers.
#include "isolate/worker.h"

#ifdef __linux__

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace gocl {
namespace {

void* map_file(int file, uint64_t offset, size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, static_cast<off_t>(offset));
  if (start == MAP_FAILED) return nullptr;
  madvise(start, size, MADV_DONTFORK);
  return start;
}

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

Worker::Worker() {
  // Such a process ignores the variable that makes it a worker, and would run its main again.
  if (getauxval(AT_SECURE) != 0)
    fail(GOCL_ERROR_UNSUPPORTED, {"a program with raised privileges cannot isolate a device"});
  file_ = memfd_create("gocl", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  // If the worker could shrink the file, the host would fault on its pages.
  if (ftruncate(file_, sizeof(Mailboxes)) == 0 && fcntl(file_, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
    boxes_ = static_cast<Mailboxes*>(map_file(file_, 0, sizeof(Mailboxes)));
  if (boxes_ != nullptr) return;
  const char* why = std::strerror(errno);
  close(file_);
  fail(GOCL_ERROR_OUT_OF_MEMORY, {"cannot share memory with a worker process: ", why});
}

Worker::~Worker() {
  munmap(boxes_, sizeof(Mailboxes));
  close(file_);
}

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

HostMemory Worker::share(size_t size) {
  static const size_t page = sysconf(_SC_PAGESIZE);
  size = (size + page - 1) / page * page;
  std::unique_lock lock(mutex_);
  if (has_ended_) fail_as_ended();
  uint64_t offset = std::exchange(file_size_, file_size_ + size);
  void* start =
      ftruncate(file_, static_cast<off_t>(file_size_)) == 0 ? map_file(file_, offset, size) : nullptr;
  lock.unlock();
  HostMemory memory(static_cast<std::byte*>(start),
                    [self = shared_from_this(), size](std::byte* pages) { self->unshare(pages, size); });
  Request request;
  request.word(offset);
  request.word(size);
  request.call(Call::map_shared);
  uint64_t address = memory ? call(request) : 0;
  if (address == 0) fail(GOCL_ERROR_OUT_OF_MEMORY, {"the system refused ", size, " bytes of shared memory"});
  lock.lock();
  shared_[memory.get()] = {size, address};
  lock.unlock();
  return memory;
}

void Worker::unshare(std::byte* start, size_t size) noexcept {
  std::unique_lock lock(mutex_);
  auto shared = shared_.extract(start);
  lock.unlock();
  try {
    Request request;
    request.word(shared ? shared.mapped().address : 0);
    request.word(size);
    request.call(Call::unmap_shared);
    if (shared && !has_ended_) call(request);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a dead worker has let go of it
  }
  madvise(start, size, MADV_REMOVE);
  munmap(start, size);
}

}  // namespace gocl

#else

namespace gocl {

// No worker is ever made, so the rest is never called.
Worker::Worker() { fail(GOCL_ERROR_UNSUPPORTED, {"an isolated device needs Linux"}); }
Worker::~Worker() = default;
Worker::Ending Worker::run(const std::function<Nanos()>& /*patrol*/) { return {}; }
void Worker::kill(std::string_view /*cause*/) {}
void Worker::bury(std::string /*story*/) {}
HostMemory Worker::share(size_t /*size*/) { return {}; }

}  // namespace gocl

#endif
