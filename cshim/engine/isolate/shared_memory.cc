// The file in memory that the host shares with a worker.
#include "isolate/worker.h"

#ifdef __linux__

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace gocl {
namespace {

// Null on failure.
void* map_part(int file, uint64_t file_size, uint64_t offset, size_t size) {
  // Past this limit the kernel would send a signal that ends the host.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) != 0 || file_size > limit.rlim_cur) {
    errno = EFBIG;
    return nullptr;
  }
  if (ftruncate(file, static_cast<off_t>(file_size)) != 0) return nullptr;
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, static_cast<off_t>(offset));
  if (start == MAP_FAILED) return nullptr;
  madvise(start, size, MADV_DONTFORK);
  return start;
}

}  // namespace

Worker::Worker() {
  // Such a process ignores the variable that makes it a worker, and would run its main again.
  if (getauxval(AT_SECURE) != 0)
    fail(GOCL_ERROR_UNSUPPORTED, {"a program with raised privileges cannot isolate a device"});
  file_ = memfd_create("gocl", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  // If the worker could shrink the file, the host would fault on its pages.
  if (fcntl(file_, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
    boxes_ = static_cast<Mailboxes*>(map_part(file_, file_size_, 0, sizeof(Mailboxes)));
  if (boxes_ != nullptr) return;
  const char* why = std::strerror(errno);
  close(file_);
  fail(GOCL_ERROR_OUT_OF_MEMORY, {"cannot share memory with a worker process: ", why});
}

Worker::~Worker() {
  munmap(boxes_, sizeof(Mailboxes));
  close(file_);
}

HostMemory Worker::share(size_t size) {
  static const size_t page = sysconf(_SC_PAGESIZE);
  size = (size + page - 1) / page * page;
  std::unique_lock lock(mutex_);
  if (has_ended_) fail_as_ended();
  auto hole = holes_.extract(std::bit_ceil(size));
  uint64_t offset = hole ? hole.mapped() : file_size_,
           file_size = file_size_ + (hole ? 0 : std::bit_ceil(size));
  void* start = map_part(file_, file_size, offset, size);
  if (start != nullptr) file_size_ = file_size;
  lock.unlock();
  HostMemory memory(
      static_cast<std::byte*>(start),
      [self = shared_from_this(), size, offset](std::byte* pages) { self->unshare(pages, size, offset); });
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

void Worker::unshare(std::byte* start, size_t size, uint64_t offset) noexcept {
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
  bool is_zero = madvise(start, size, MADV_REMOVE) == 0;
  munmap(start, size);
  lock.lock();
  if (is_zero) holes_.emplace(std::bit_ceil(size), offset);
}

}  // namespace gocl

#else

namespace gocl {

// No worker is ever made, so the rest is never called.
Worker::Worker() { fail(GOCL_ERROR_UNSUPPORTED, {"an isolated device needs Linux"}); }
Worker::~Worker() = default;
HostMemory Worker::share(size_t /*size*/) { return {}; }

}  // namespace gocl

#endif
