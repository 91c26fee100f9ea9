#include "abi/abi.h"

using namespace gocl;

namespace {

gocl_event* as_event(gocl_job* job) { return reinterpret_cast<gocl_event*>(job); }

// That of the first kernel or memory among the commands.
const std::shared_ptr<Runtime>& runtime_of(std::span<const gocl_command> commands) {
  for (const gocl_command& command : commands) {
    if (command.kind == GOCL_LAUNCH) return required(command.kernel, "the kernel").runtime;
    for (const gocl_arg& arg : std::span(command.args, command.args != nullptr ? command.arg_count : 0)) {
      if (arg.kind == GOCL_ARG_MEMORY && arg.data != nullptr)
        return static_cast<gocl_memory*>(arg.data)->runtime;
    }
  }
  refuse_null("device");
}

gocl_arg inline_value(uint32_t scalar, const void* value) {
  gocl_arg arg{GOCL_ARG_VALUE, GOCL_INOUT, number_type(scalar, 1), nullptr, 0, {}};
  std::memcpy(arg.value, value, sizeof arg.value);
  return arg;
}

gocl_arg host_slice(uint32_t access, uint32_t scalar, const void* data, int64_t count) {
  return {GOCL_ARG_SLICE, access, number_type(scalar, 1), const_cast<void*>(data), count, {}};
}

const gocl_command& checked_launch(const gocl_command* launch) {
  if (GOCL_REQUIRED(launch).kind != GOCL_LAUNCH) refuse({"the command is not a launch"});
  required(launch->kernel, "the kernel");
  if (launch->arg_count > 0) required(launch->args, "args");
  return *launch;
}

}  // namespace

gocl_arg gocl_int(int64_t value) { return inline_value(GOCL_LONG, &value); }
gocl_arg gocl_real(double value) { return inline_value(GOCL_DOUBLE, &value); }
gocl_arg gocl_value(const gocl_type* type, const void* value) {
  return {GOCL_ARG_VALUE, GOCL_INOUT, type, const_cast<void*>(value), 0, {}};
}
gocl_arg gocl_inout(uint32_t scalar, void* data, int64_t count) {
  return host_slice(GOCL_INOUT, scalar, data, count);
}
gocl_arg gocl_in(uint32_t scalar, const void* data, int64_t count) {
  return host_slice(GOCL_IN, scalar, data, count);
}
gocl_arg gocl_out(uint32_t scalar, void* data, int64_t count) {
  return host_slice(GOCL_OUT, scalar, data, count);
}
gocl_arg gocl_local(uint32_t scalar, int64_t count) {
  return {GOCL_ARG_LOCAL, GOCL_INOUT, number_type(scalar, 1), nullptr, count, {}};
}
gocl_arg gocl_mem(gocl_memory* memory) { return {GOCL_ARG_MEMORY, GOCL_INOUT, nullptr, memory, 0, {}}; }
gocl_grid gocl_over(int64_t size, int64_t group) { return {1, 0, {size}, {group}, {}}; }
gocl_command gocl_call(gocl_kernel* kernel, gocl_grid grid, const gocl_arg* args, uint32_t count) {
  return {GOCL_LAUNCH, count, args, kernel, grid, {}};
}

gocl_error* gocl_run(gocl_kernel* kernel, gocl_grid grid, const gocl_arg* args, uint32_t count) {
  gocl_command command = gocl_call(kernel, grid, args, count);
  return gocl_do(nullptr, &command, 1, nullptr);
}

gocl_error* gocl_do(gocl_device* device, const gocl_command* commands, uint32_t count, gocl_job** job) {
  return guarded([&] {
    if (count > 0) required(commands, "commands");
    const auto& runtime = device != nullptr ? device->runtime : runtime_of({commands, count});
    gocl_pending pending{job != nullptr ? 1U : 0U, nullptr};
    Job::Ptr call = new_call(runtime, &pending);
    std::unique_ptr<Task> last;
    for (uint32_t i = 0; i < count; ++i) {
      if (i > 0) call->events.push_back(Event::make(std::move(last)));
      try {
        last = make_task(*runtime, commands[i]);
      } catch (Error& error) {
        error.command = static_cast<int>(i);
        throw;
      }
    }
    run_call(call, std::move(last), job != nullptr ? &pending : nullptr);
    if (job != nullptr) *job = pending.job;
  });
}

gocl_error* gocl_job_wait(gocl_job* job, int64_t timeout_ns, uint32_t* done) {
  return gocl_event_wait(as_event(job), timeout_ns, done);
}

void gocl_job_abandon(gocl_job* job) { gocl_event_cancel(as_event(job)); }

void gocl_job_release(gocl_job* job) {
  if (job == nullptr) return;
  if (gocl_event_is_done(as_event(job)) == 0) {
    gocl_job_abandon(job);
    Scheduler::get().wait_until_done(event_of(as_event(job)));
  }
  gocl_event_release(as_event(job));
}

gocl_error* gocl_execute(const gocl_command* launch, gocl_result* result) {
  int32_t model = 0;
  return gocl_execute_like(launch, result, &model);
}

gocl_error* gocl_execute_like(const gocl_command* launch, gocl_result* result, int32_t* model) {
  return guarded([&] {
    const gocl_command& command = checked_launch(launch);
    gocl_result outcome = GOCL_REQUIRED(result);
    if (outcome.data == nullptr) outcome.capacity = 0;
    if (std::unique_ptr<Task> task = make_execution(command, outcome, *model))
      run_call(new_call(command.kernel->runtime, nullptr), std::move(task), nullptr);
    *result = outcome;
  });
}

gocl_error* gocl_begin_tune(const gocl_command* launch, int64_t budget_ns, gocl_grid* best,
                            gocl_pending* pending) {
  return guarded([&] {
    const gocl_command& command = checked_launch(launch);
    run_call(new_call(command.kernel->runtime, pending, true), make_tuning(command, budget_ns, *best),
             pending);
  });
}

gocl_error* gocl_tune(const gocl_command* launch, int64_t budget_ns, const uint32_t* stop, gocl_grid* best) {
  if (best == nullptr) return guarded([] { refuse_null("best"); });
  gocl_grid found{};
  gocl_pending pending{1, nullptr};
  gocl_error* error = gocl_begin_tune(launch, budget_ns, &found, stop != nullptr ? &pending : nullptr);
  for (uint32_t done = 0; pending.job != nullptr && error == nullptr && done == 0;) {
    if (__atomic_load_n(stop, __ATOMIC_RELAXED) != 0) gocl_job_abandon(pending.job);
    error = gocl_job_wait(pending.job, kPatience, &done);
  }
  gocl_job_release(pending.job);
  if (error == nullptr) *best = found;
  return error;
}
