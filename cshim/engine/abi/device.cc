#include "abi/abi.h"

using namespace gocl;

gocl_error* gocl_devices(gocl_device_info* infos, uint32_t capacity, uint32_t* count) {
  return guarded([&] {
    required(count, "count");
    const HardwareList& all = list_hardware();
    std::shared_ptr<const Hardware> chosen;
    // A GOCL_DEVICE that matches nothing must not hide the list.
    gocl_error_free(guarded([&] { chosen = choose_hardware(all, {}); }));
    for (size_t i = 0; i < std::min<size_t>(capacity, all.size()); ++i) {
      (&GOCL_REQUIRED(infos))[i] = all[i]->info;
      infos[i].is_default = all[i] == chosen ? 1 : 0;
    }
    *count = all.size();
  });
}

// What is made from an isolated device shares a pointer to its runtime that blocking calls do not hold. So
// the worker ends with the last handle, even if the kernel of a cancelled call never would.
static gocl_device* export_device(const std::shared_ptr<Runtime>& runtime,
                                  const std::shared_ptr<Runtime>& whole = nullptr) {
  struct Owner : NonCopyable {
    ~Owner() {
      if (!whole) runtime->device->supervisor()->stop();
    }

    std::shared_ptr<Runtime> runtime, whole;
  };
  if (!runtime->device->is_isolated()) return new gocl_device{runtime};
  auto owner = std::make_shared<Owner>();
  owner->runtime = runtime;
  owner->whole = whole;
  return new gocl_device{{owner, runtime.get()}};
}

static gocl_device* open_device(std::shared_ptr<const Hardware> hardware, const gocl_open_options& options,
                                OwnedContext context = nullptr) {
  const char* cache_dir = options.cache_dir != nullptr ? options.cache_dir : "";
  return export_device(
      std::make_shared<Runtime>(std::move(hardware), options.memory_budget, cache_dir, std::move(context)));
}

static gocl_device* open_device(const HardwareList& all, const gocl_open_options* options) {
  gocl_open_options chosen = options != nullptr ? *options : gocl_open_options{};
  return open_device(choose_hardware(all, chosen), chosen);
}

gocl_error* gocl_device_from_raw(uintptr_t context, uintptr_t id, const gocl_open_options* options,
                                 gocl_device** device) {
  return produce(device, "device", [&] {
    if (isolates_all())
      fail(GOCL_ERROR_UNSUPPORTED, {"with GOCL_ISOLATE, a device cannot share another library's context"});
    auto* shared = from_word<cl_context>(context);
    if (shared == nullptr || is_proxy(shared)) refuse({context, " is not a cl_context"});
    list_hardware();  // opens the loader
    std::string bytes = GOCL_BYTES(clGetContextInfo, shared, CL_CONTEXT_DEVICES);
    std::vector<cl_device_id> members(bytes.size() / sizeof id);
    std::memcpy(static_cast<void*>(members.data()), bytes.data(), members.size() * sizeof id);
    auto* chosen = id != 0 ? from_word<cl_device_id>(id) : members.at(0);
    if (is_proxy(chosen)) refuse({id, " is not a cl_device_id"});
    // For a sub-device, PoCL lists its root.
    std::shared_ptr<const Hardware> hardware = hardware_of(chosen);
    for (const Hardware* its = hardware.get(); its != nullptr; its = its->parent.get()) {
      if (!std::ranges::contains(members, its->id)) continue;
      GOCL_CALL(clRetainContext, shared);
      return open_device(hardware, options != nullptr ? *options : gocl_open_options{}, OwnedContext(shared));
    }
    refuse({"the cl_device_id is not one of the context's"});
  });
}

void gocl_device_check(gocl_device* device) {
  if (device != nullptr) device->runtime->checks_overruns = true;
}

gocl_error* gocl_device_open(const gocl_open_options* options, gocl_device** device) {
  if (isolates_all()) return gocl_device_open_isolated(options, 0, device);
  return produce(device, "device", [&] { return open_device(list_hardware(), options); });
}

gocl_error* gocl_device_open_isolated(const gocl_open_options* options, int64_t time_limit_ns,
                                      gocl_device** device) {
  return produce(device, "device", [&] {
    if (time_limit_ns < 0) refuse({"a time limit cannot be negative"});
    return open_device(find_hardware(std::make_shared<Supervisor>(time_limit_ns)), options);
  });
}

uint32_t gocl_device_is_isolated(gocl_device* device) {
  return device != nullptr && device->runtime->device->is_isolated() ? 1 : 0;
}

uint32_t gocl_isolates_all(void) { return isolates_all() ? 1 : 0; }

gocl_error* gocl_device_partition(gocl_device* device, int64_t compute_units, gocl_device** parts,
                                  uint32_t* count) {
  return guarded([&] {
    Runtime& whole = *GOCL_REQUIRED(device).runtime;
    gocl_device** out = &GOCL_REQUIRED(parts);
    uint32_t& made = GOCL_REQUIRED(count);
    const std::string& dir = whole.programs.disk().dir();
    std::vector<std::unique_ptr<gocl_device>> opened;
    for (const auto& part : partition_hardware(whole.device->shared_hardware(), compute_units)) {
      auto runtime = std::make_shared<Runtime>(part, whole.pool->budget(), dir.empty() ? "off" : dir);
      runtime->checks_overruns = whole.checks_overruns;
      opened.emplace_back(export_device(runtime, device->runtime));
    }
    for (auto& part : opened) *out++ = part.release();
    made = opened.size();
  });
}

const gocl_device_info* gocl_device_describe(gocl_device* device) {
  return device != nullptr ? &device->runtime->device->info() : nullptr;
}

uint32_t gocl_device_shares_memory(gocl_device* device) {
  return device != nullptr && device->runtime->device->shares_memory() ? 1 : 0;
}

uint32_t gocl_device_quirks(gocl_device* device) { return device->runtime->device->quirks().of_kernels; }

gocl_error* gocl_device_query(gocl_device* device, const char* name, gocl_answer* answer) {
  return produce(answer, "answer", [&] {
    Device& asked = *GOCL_REQUIRED(device).runtime->device;
    Answer found = with_driver(asked, [&] { return query_hardware(asked.hardware(), &GOCL_REQUIRED(name)); });
    char* text = found.form == Answer::kText ? export_bytes(found.text) : nullptr;
    gocl_answer out{text, {}, 0, found.form == Answer::kList, found.form == Answer::kBool};
    out.count = std::min(found.numbers.size(), std::size(out.numbers));
    std::copy_n(found.numbers.begin(), out.count, out.numbers);
    return out;
  });
}

void gocl_device_flush(gocl_device* device) {
  if (device != nullptr) device->runtime->pool->trim();
}

uint32_t gocl_device_is_busy(gocl_device* device) {
  bool is_busy = true;
  gocl_error_free(guarded([&] { is_busy = Scheduler::get().is_busy(*new_call(device->runtime, nullptr)); }));
  return is_busy ? 1 : 0;
}

gocl_device* gocl_device_share(gocl_device* device) { return new (std::nothrow) gocl_device(*device); }

void gocl_device_release(gocl_device* device) { delete device; }

gocl_error* gocl_cache_dir(char** path) {
  return produce(path, "path", [&] { return export_bytes(default_cache_dir()); });
}

uintptr_t gocl_device_raw(gocl_device* device) {
  return device != nullptr ? export_raw(device->runtime->device->id()) : 0;
}

uintptr_t gocl_context_raw(gocl_device* device) {
  return device != nullptr ? export_raw(device->runtime->device->context()) : 0;
}

static Counters counters_of(gocl_device* device) {
  return (device != nullptr ? device->runtime->device->stats() : Stats::of_process()).read();
}

void gocl_stats_read(gocl_device* device, gocl_stats* stats) {
  if (stats != nullptr) *stats = counters_of(device);
}

int64_t gocl_realigned_bytes(gocl_device* device) { return counters_of(device).bytes_realigned; }

void gocl_journal_keep(uint32_t kinds) { journal::kept_kinds = kinds; }

uint32_t gocl_journal_read(gocl_record* records, uint32_t capacity) {
  return records != nullptr ? journal::read(records, capacity) : 0;
}

int64_t gocl_now(void) { return now(); }
