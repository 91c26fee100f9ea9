// What a proxy stands for, and how a call's arguments go into a request.
#pragma once

#include "isolate/proxy.h"

namespace gocl {

struct Remote {
  struct Argument {
    std::string bytes;
    size_t size = 0;
    bool is_null = false;  // local memory
  };

  static Remote& of(const void* handle) { return *from_word<Remote*>(to_word(handle) - 1); }
  template <class Handle>
  Handle handle() {
    return from_word<Handle>(to_word(this) + 1);
  }

  // Its handle in that worker.
  uint64_t id_in(const std::shared_ptr<Worker>& wanted) {
    if (supervisor == nullptr) {
      if (worker == wanted) return id;
      (worker->has_ended() ? worker : wanted)->fail_as_ended();
    }
    std::lock_guard lock(mutex);
    if (wanted->has_ended()) wanted->fail_as_ended();
    if (worker != wanted) id = make(wanted);
    worker = wanted;
    return id;
  }

  std::shared_ptr<Worker> worker{};
  uint64_t id = 0;
  std::atomic<int> references{1};
  std::map<cl_uint, Argument> unsent{};  // a kernel's, which go with its launch
  // Only for what is made again in each worker.
  Supervisor* supervisor = nullptr;
  std::function<uint64_t(const std::shared_ptr<Worker>&)> make{};
  std::mutex mutex{};
};

// Bytes that a call reads, or writes.
struct Input {
  const void* bytes;
  size_t size;
  bool is_indirect = false;
};
struct Output {
  void* bytes;
  size_t size;
  bool is_indirect = false;
};

class RemoteCall {
 public:
  explicit RemoteCall(std::shared_ptr<Worker> its_worker) : worker(std::move(its_worker)) {}
  // In the worker that has the object.
  explicit RemoteCall(const void* handle)
      : RemoteCall(Remote::of(handle).supervisor != nullptr ? Remote::of(handle).supervisor->worker()
                                                            : Remote::of(handle).worker) {}

  void add(Call call, auto... args) {
    (put(args), ...);
    request.call(call);
  }

  template <class Result = cl_int>
  Result run(Call call, auto... args) {
    add(call, args...);
    uint64_t result = worker->call(request);
    if (event_ != nullptr && result == CL_SUCCESS) *event_ = adopt<cl_event>(event_id_);
    if constexpr (kIsHandle<Result>) {
      return result != 0 ? adopt<Result>(result) : nullptr;
    } else {
      return from_word<Result>(result);
    }
  }

  uint64_t id_of(const void* handle) const {
    return handle != nullptr ? Remote::of(handle).id_in(worker) : 0;
  }
  // The worker's address for memory that the driver keeps using after the call.
  uint64_t shared(const void* bytes) const {
    if (uint64_t address = worker->address_of(bytes); address != 0 || bytes == nullptr) return address;
    fail(GOCL_ERROR_DEVICE_LOST, {"the worker process ended, and its memory with it"});
  }

  const std::shared_ptr<Worker> worker;
  Request request;

 private:
  template <class Handle>
  Handle adopt(uint64_t id) const {
    return (new Remote{worker, id})->handle<Handle>();
  }

  void put(Input input) { request.input(input.bytes, input.size, input.is_indirect); }
  void put(Output output) { request.output(output.bytes, output.size, output.is_indirect); }
  void put(const char* text) { request.input(text, text != nullptr ? std::strlen(text) : 0); }
  void put(const size_t* triple) { request.input(triple, 3 * sizeof(size_t)); }
  void put(const void* memory) { request.word(shared(memory)); }
  void put(void* memory) { request.word(shared(memory)); }
  void put(cl_int* status) { request.output(status, sizeof *status); }
  void put(const cl_event* /*waits*/) { request.word(0); }  // the scheduler keeps all dependencies itself
  void put(cl_event* event) {
    request.output((event_ = event) != nullptr ? &event_id_ : nullptr, sizeof event_id_);
  }
  void put(const cl_device_id* only) {
    uint64_t id = id_of(*only);
    request.input(&id, sizeof id);
  }
  void put(std::nullptr_t) { request.word(0); }
  template <class T>
    requires std::is_integral_v<T> || kIsHandle<T>
  void put(T value) {
    if constexpr (kIsHandle<T>) {
      request.word(id_of(value));
    } else {
      request.word(to_word(value));
    }
  }

  cl_event* event_ = nullptr;
  uint64_t event_id_ = 0;
};

}  // namespace gocl
