
#include "abi/abi.h"
#include "launch/result.h"
#include "schedule/job.h"
#include "schedule/tune.h"

using namespace gocl;

struct gocl_job : Job {
  using Job::Job;
};

namespace {

// How long gocl_do waits before it hands back a job.
constexpr Nanos kPatience = 2 * kMillisecond;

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
    const std::shared_ptr<Runtime>* runtime = device != nullptr ? &device->runtime : nullptr;
    for (const gocl_command& command : std::span(commands, runtime == nullptr ? count : 0)) {
      if (command.kind == GOCL_LAUNCH) runtime = &required(command.kernel, "the kernel").runtime;
      for (const gocl_arg& arg :
           std::span(command.args, runtime == nullptr && command.args != nullptr ? command.arg_count : 0)) {
        if (arg.kind == GOCL_ARG_MEMORY && arg.data != nullptr)
          runtime = &static_cast<gocl_memory*>(arg.data)->runtime;
      }
      if (runtime != nullptr) break;
    }
    auto run = [&](Job& work, Nanos deadline) {
      for (const gocl_command& command : std::span(commands, count)) work.add(make_task(**runtime, command));
      return work.advance(deadline);
    };
    if (job == nullptr) {
      Job work(required(runtime, "device"), {});
      run(work, kNever);
    } else {
      auto work =
          std::make_unique<gocl_job>(required(runtime, "device"), Stream::Options{.abandonable = true});
      *job = run(*work, now() + kPatience) ? nullptr : work.release();
    }
  });
}

gocl_error* gocl_job_wait(gocl_job* job, int64_t timeout_ns, uint32_t* done) {
  return guarded([&] {
    uint32_t& out = GOCL_REQUIRED(done);
    out = GOCL_REQUIRED(job).advance(deadline_after(timeout_ns)) ? 1 : 0;
  });
}

void gocl_job_abandon(gocl_job* job) {
  if (job != nullptr) job->abandon();
}

void gocl_job_release(gocl_job* job) { delete job; }

gocl_error* gocl_execute(const gocl_command* launch, gocl_result* result) {
  return guarded([&] {
    const gocl_command& command = checked_launch(launch);
    gocl_result outcome = GOCL_REQUIRED(result);
    if (outcome.data == nullptr) outcome.capacity = 0;
    Job job(command.kernel->runtime, {});
    try {
      job.add(launch_for_result(*command.kernel->runtime, command, outcome));
    } catch (const Error&) {
      rethrow_for(command.kernel->kernel->info().name);
    }
    job.advance(kNever);
    *result = outcome;
  });
}

gocl_error* gocl_tune(const gocl_command* launch, int64_t budget_ns, const uint32_t* stop, gocl_grid* best) {
  return guarded([&] {
    gocl_grid& out = GOCL_REQUIRED(best);
    out = tune_launch(checked_launch(launch), budget_ns, stop);
  });
}
