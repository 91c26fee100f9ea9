// Takes every liberty that the specification gives a queue:
//
//   - Commands wait behind a gate until a flush or a blocking call, so a write reads the host's memory late.
//   - What a read has read reaches the host only at a wait or a callback. A status says nothing about it.
//   - Once a context has hung, its new commands seem to run for ever, and only a wait says otherwise.
#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "calls.h"
#include "role.h"

namespace faulty {
namespace {

// Bytes that a read has put aside, in tight rows.
struct Read {
  void deliver() const {
    for (size_t i = 0; i < box.rows * box.slices; ++i)
      std::memcpy(host + box.offset(i % box.rows, i / box.rows), &bytes[i * box.row_bytes], box.row_bytes);
  }

  uint64_t number;  // of its command
  char* host;
  Box box;
  std::unique_ptr<char[]> bytes;
};

struct Queue {
  cl_event gate = nullptr;
  std::deque<Read> reads;
};

struct Command {
  cl_command_queue queue = nullptr;
  uint64_t number = 0;
  bool hangs = false;
};

struct State {
  std::mutex mutex;   // held while a command is enqueued, so that numbers follow the real queue's order
  uint64_t next = 1;  // the number of the next command
  std::map<cl_command_queue, Queue> queues;
  std::map<cl_event, Command> commands;
  std::set<cl_context> hung;
};

cl_icd_dispatch below;
State* const state = new State;

cl_context context_of(cl_command_queue queue) {
  return info<cl_context>(real.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
}

Command command_of(cl_event event) {
  std::lock_guard lock(state->mutex);
  auto found = state->commands.find(event);
  return found == state->commands.end() ? Command{} : found->second;
}

// ---- Flushes and waits ----

cl_int flush(cl_command_queue queue) {
  std::unique_lock lock(state->mutex);
  auto found = state->queues.find(queue);
  cl_event gate = found == state->queues.end() ? nullptr : std::exchange(found->second.gate, nullptr);
  lock.unlock();
  if (gate == nullptr) return CL_SUCCESS;
  real.clSetUserEventStatus(gate, CL_COMPLETE);
  real.clReleaseEvent(gate);
  return real.clFlush(queue);
}

// The command has really ended, and so have those before it.
void synchronize(const Command& command) {
  std::lock_guard lock(state->mutex);
  auto found = state->queues.find(command.queue);
  if (found == state->queues.end()) return;
  for (auto& reads = found->second.reads; !reads.empty() && reads[0].number <= command.number;
       reads.pop_front()) {
    if (!command.hangs) reads[0].deliver();
  }
}

// It waits for a marker, as clFinish would also wait behind a gate that another thread has closed since.
cl_int finish(cl_command_queue queue) {
  std::unique_lock lock(state->mutex);
  Command last{queue, state->next++, state->hung.contains(context_of(queue))};
  cl_event marker = nullptr;
  if (cl_int status = real.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker)) return status;
  lock.unlock();
  flush(queue);
  cl_int status = real.clWaitForEvents(1, &marker);
  real.clReleaseEvent(marker);
  synchronize(last);
  return last.hangs ? CL_OUT_OF_RESOURCES : status;
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  for (cl_uint i = 0; i < count; ++i) flush(command_of(events[i]).queue);
  cl_int status = below.clWaitForEvents(count, events);
  for (cl_uint i = 0; i < count; ++i) {
    Command command = command_of(events[i]);
    synchronize(command);
    if (command.hangs) status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  return status;
}

cl_int set_callback(cl_event event, cl_int when, void (*notify)(cl_event, cl_int, void*), void* data) {
  struct Callback {
    Command command;
    decltype(notify) function;
    void* data;
  };
  Command command = command_of(event);
  if (when != CL_COMPLETE) return below.clSetEventCallback(event, when, notify, data);
  if (command.hangs) return CL_SUCCESS;
  auto call = [](cl_event ended, cl_int status, void* own) {
    std::unique_ptr<Callback> callback(static_cast<Callback*>(own));
    synchronize(callback->command);
    callback->function(ended, status, callback->data);
  };
  return below.clSetEventCallback(event, when, call, new Callback{command, notify, data});
}

cl_int event_info(cl_event event, cl_event_info query, auto... rest) {
  if (query == CL_EVENT_COMMAND_EXECUTION_STATUS && command_of(event).hangs)
    return Answer(cl_int{CL_RUNNING}).give(rest...);
  return below.clGetEventInfo(event, query, rest...);
}

// ---- Transfers, which are called with the lock held and never block ----

// `read` enqueues the command, for tight rows at the address that it is given.
cl_int read_aside(cl_command_queue queue, void* host, const Box& box, auto read) {
  auto bytes = std::make_unique_for_overwrite<char[]>(box.row_bytes * box.rows * box.slices);
  cl_int status = read(bytes.get());
  if (status == CL_SUCCESS)
    state->queues[queue].reads.push_back({state->next, static_cast<char*>(host), box, std::move(bytes)});
  return status;
}

cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                   void* host, auto... events) {
  return read_aside(queue, host, {size, 1, 1, 0, 0}, [&](char* aside) {
    return real.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, aside, events...);
  });
}

cl_int read_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                 const size_t* at, const size_t* region, size_t row_pitch, size_t slice_pitch,
                 size_t host_row_pitch, size_t host_slice_pitch, void* host, auto... events) {
  Box box(region[0], region[1], region[2], host_row_pitch, host_slice_pitch);
  return read_aside(queue, static_cast<char*>(host) + at[0] + box.offset(at[1], at[2]), box,
                    [&](char* aside) {
                      const size_t zero[3] = {};
                      return real.clEnqueueReadBufferRect(queue, buffer, blocking, origin, zero, region,
                                                          row_pitch, slice_pitch, 0, 0, aside, events...);
                    });
}

cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                  const size_t* region, size_t row_pitch, size_t slice_pitch, void* host, auto... events) {
  return read_aside(queue, host, box_of_image(image, region, row_pitch, slice_pitch), [&](char* aside) {
    return real.clEnqueueReadImage(queue, image, blocking, origin, region, 0, 0, aside, events...);
  });
}

// A command does see what an earlier one in its queue has read, as when an unmap follows its map at once.
void deliver_in_order(cl_command_queue queue, const void* source) {
  auto& reads = state->queues[queue].reads;
  auto fills_source = [&](const Read& read) {
    return source >= read.host && source < read.host + read.box.span();
  };
  if (std::ranges::none_of(reads, fills_source)) return;
  auto* moved = new std::deque(std::exchange(reads, {}));
  auto deliver = [](void* argument) {
    std::unique_ptr<std::deque<Read>> all(*static_cast<std::deque<Read>**>(argument));
    for (const Read& read : *all) read.deliver();
  };
  real.clEnqueueNativeKernel(queue, deliver, static_cast<void*>(&moved), sizeof(void*), 0, nullptr, nullptr,
                             0, nullptr, nullptr);
}

template <auto Entry>
cl_int write(cl_command_queue queue, auto... args) {
  deliver_in_order(queue, std::get<const void*>(std::tuple(args...)));
  return (real.*Entry)(queue, args...);
}

// ---- Every command ----

bool asks_to_hang(auto... /*no launch*/) { return false; }
bool asks_to_hang(cl_kernel kernel, auto... /*rest*/) {
  return text_info(real.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME) == "hangs";
}

template <auto Entry, bool MayBlock, class Result, class... Args>
Result enqueue(cl_command_queue queue, Args... args) {
  std::tuple arguments(queue, args...);
  bool blocks = false;
  if constexpr (MayBlock) blocks = std::exchange(std::get<2>(arguments), CL_FALSE) != CL_FALSE;
  cl_context context = context_of(queue);
  std::unique_lock lock(state->mutex);
  if (cl_event& gate = state->queues[queue].gate; gate == nullptr) {
    gate = real.clCreateUserEvent(context, nullptr);
    real.clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr);
  }
  Result result = std::apply(below.*Entry, arguments);
  if (!succeeded(result)) return result;
  if (control().hang != 0 || asks_to_hang(args...)) state->hung.insert(context);
  Command command{queue, state->next++, state->hung.contains(context)};
  auto* event = std::get<cl_event*>(arguments);
  if (event != nullptr && !blocks) state->commands[*event] = command;
  lock.unlock();
  cl_int status = blocks ? finish(queue) : CL_SUCCESS;
  if (status == CL_SUCCESS) return result;
  if (event != nullptr) real.clReleaseEvent(*event);
  return failure<Result>(status, args...);
}

// Forgets an object as its last reference goes, since another may get its address.
template <auto Entry, auto Known>
cl_int forget(auto object) {
  if (!is_alive(object)) {
    std::lock_guard lock(state->mutex);
    (state->*Known).erase(object);
  }
  return (below.*Entry)(object);
}

cl_int release_queue(cl_command_queue queue) {
  flush(queue);
  if (!is_alive(queue)) real.clFinish(queue);  // reads that nobody waited for are dropped
  return forget<&cl_icd_dispatch::clReleaseCommandQueue, &State::queues>(queue);
}

}  // namespace

void take_every_liberty() {
  table.clEnqueueReadBuffer = read_buffer;
  table.clEnqueueReadBufferRect = read_rect;
  table.clEnqueueReadImage = read_image;
  table.clEnqueueWriteBuffer = write<&cl_icd_dispatch::clEnqueueWriteBuffer>;
  table.clEnqueueWriteBufferRect = write<&cl_icd_dispatch::clEnqueueWriteBufferRect>;
  table.clEnqueueWriteImage = write<&cl_icd_dispatch::clEnqueueWriteImage>;
  below = table;
#define BLOCKING(name) table.name = enqueue<&cl_icd_dispatch::name, true>;
#define OTHER(name) table.name = enqueue<&cl_icd_dispatch::name, false>;
  BLOCKING_COMMANDS(BLOCKING)
  OTHER_COMMANDS(OTHER)
  table.clFlush = flush;
  table.clFinish = finish;
  table.clWaitForEvents = wait_for_events;
  table.clSetEventCallback = set_callback;
  table.clGetEventInfo = event_info;
  table.clReleaseEvent = forget<&cl_icd_dispatch::clReleaseEvent, &State::commands>;
  table.clReleaseContext = forget<&cl_icd_dispatch::clReleaseContext, &State::hung>;
  table.clReleaseCommandQueue = release_queue;
}

}  // namespace faulty
