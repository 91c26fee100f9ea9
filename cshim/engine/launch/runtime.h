// An opened device with all that launches need, and the objects behind the ABI's handles.
#pragma once

#include "memory/image/sampler.h"
#include "memory/object.h"
#include "program/cache.h"

namespace gocl {

struct Runtime : std::enable_shared_from_this<Runtime> {
  Runtime(std::shared_ptr<const Hardware> hardware, uint64_t budget, std::string_view cache_dir,
          OwnedContext context = nullptr)
      : device(std::make_shared<Device>(std::move(hardware), std::move(context))),
        pool(std::make_shared<MemoryPool>(device, budget)),
        staging(device),
        programs(device, cache_dir) {
    has_host_images(*device);  // later, its trial might wait behind kernels
  }

  std::shared_ptr<Device> device;
  std::shared_ptr<MemoryPool> pool;
  Staging staging;
  Samplers samplers;
  std::shared_ptr<SvmList> svm = std::make_shared<SvmList>();
  ProgramCache programs;
  bool checks_overruns = is_switched_on("GOCL_CHECK");
};

}  // namespace gocl

struct gocl_device {
  std::shared_ptr<gocl::Runtime> runtime;
};

struct gocl_program {
  std::shared_ptr<gocl::Runtime> runtime;
  gocl::Program::Ptr program;
};

struct gocl_kernel {
  std::shared_ptr<gocl::Runtime> runtime;
  std::shared_ptr<gocl::Kernel> kernel;  // owns its program
  gocl::Program* program;
};

struct gocl_memory {
  std::shared_ptr<gocl::Runtime> runtime;
  gocl::Memory::Ptr memory;
};
