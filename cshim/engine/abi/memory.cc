#include "abi/abi.h"
#include "memory/view.h"

using namespace gocl;

struct gocl_view {
  std::shared_ptr<Runtime> runtime;
  View view;
};

gocl_error* gocl_memory_create(gocl_device* device, uint32_t kind, const gocl_type* type, int64_t count,
                               const void* contents, gocl_memory** memory) {
  return guarded([&] {
    gocl_memory*& out = GOCL_REQUIRED(memory);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    on_device(*runtime, [&] {
      Memory::Ptr made = Memory::create(runtime->pool, runtime->staging, kind, type, count, contents);
      if (kind == GOCL_SVM) runtime->svm.add(made->shared_storage());
      out = new gocl_memory{runtime, std::move(made)};
    });
  });
}

gocl_error* gocl_memory_slice(gocl_memory* memory, int64_t low, int64_t high, gocl_memory** slice) {
  return guarded([&] {
    gocl_memory*& out = GOCL_REQUIRED(slice);
    const gocl_memory& whole = GOCL_REQUIRED(memory);
    out = new gocl_memory{whole.runtime, whole.memory->slice(low, high)};
  });
}

uint64_t gocl_memory_address(gocl_memory* memory) {
  return memory != nullptr ? export_raw(memory->memory->svm()) : 0;
}

uintptr_t gocl_memory_raw(gocl_memory* memory) {
  return memory != nullptr ? export_raw(memory->memory->raw()) : 0;
}

void gocl_memory_release(gocl_memory* memory) { delete memory; }

gocl_error* gocl_image_create(gocl_device* device, const gocl_image_spec* spec, gocl_memory** image) {
  return guarded([&] {
    gocl_memory*& out = GOCL_REQUIRED(image);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    on_device(*runtime, [&] {
      out = new gocl_memory{runtime,
                            Memory::create_image(runtime->pool, runtime->staging, GOCL_REQUIRED(spec))};
    });
  });
}

const gocl_image_spec* gocl_image_describe(gocl_memory* image) {
  return image != nullptr && image->memory->is_image() ? &image->memory->block().spec().image : nullptr;
}

gocl_error* gocl_image_formats(gocl_device* device, gocl_format* formats, uint32_t capacity,
                               uint32_t* count) {
  return guarded([&] {
    uint32_t& out = GOCL_REQUIRED(count);
    std::vector<gocl_format> all = supported_formats(*GOCL_REQUIRED(device).runtime->device, GOCL_IMAGE_2D);
    if (capacity > 0)
      std::copy_n(all.begin(), std::min<size_t>(capacity, all.size()), &GOCL_REQUIRED(formats));
    out = all.size();
  });
}

gocl_error* gocl_memory_map(gocl_memory* memory, void** data, gocl_view** view) {
  return guarded([&] {
    gocl_view*& out = GOCL_REQUIRED(view);
    void*& start = GOCL_REQUIRED(data);
    const gocl_memory& buffer = GOCL_REQUIRED(memory);
    on_device(*buffer.runtime, [&] { out = new gocl_view{buffer.runtime, View(buffer.memory)}; });
    start = out->view.start();
  });
}

gocl_error* gocl_pin(gocl_device* device, void* data, uint64_t size, gocl_view** view) {
  return guarded([&] {
    gocl_view*& out = GOCL_REQUIRED(view);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    if (data == nullptr && size > 0) refuse_null("data");
    runtime->pool->check_size(size);
    on_device(*runtime, [&] {
      out = new gocl_view{runtime, View(runtime->device, runtime->staging, data, size)};
    });
  });
}

gocl_error* gocl_view_close(gocl_view* view) {
  std::unique_ptr<gocl_view> owned(view);
  return guarded([&] {
    if (owned) on_device(*owned->runtime, [&] { owned->view.close(); });
  });
}
