// Kernels from OpenCL C that Lockstep did not generate.
#pragma once

#include <lockstep/native.h>

#include "api.h"
#include "signals.h"

namespace opencl {

using lockstep::Failure;
using lockstep::NativeArgument;
using lockstep::NativeModule;

inline void buildProgram(Handle program, Handle device, const std::string& options) {
  const Api& cl = api();
  if (const Status status = cl.clBuildProgram.unchecked(program, 1, &device, options.c_str(), {}, {})) {
    throw Failure{cl.clBuildProgram.name, status, query(cl.clGetProgramBuildInfo, CL_PROGRAM_BUILD_LOG, program, device).c_str()};
  }
}

// A handle, released when this goes.
using Owned = std::unique_ptr<void, Status(DRIVER_CALL*)(Handle)>;

class NativeKernel final : public lockstep::Program {
 public:
  NativeKernel(const lockstep::NativeSource& source, Handle context, Handle device, lockstep::ModuleCache<Owned>& programs)
      : device_(device), arguments_(source.arguments) {
    [[maybe_unused]] const SignalGuard guard;
    const auto attempt = [&](const NativeModule& native) {
      const Owned& program = programs.get(native, [&] {
        const char* text = native.code.c_str();
        auto built = std::make_unique<Owned>(cl.clCreateProgramWithSource.create(context, 1, &text, nullptr),
                                             cl.clReleaseProgram.unchecked);
        std::string options = "-w -cl-kernel-arg-info";
        for (const std::string& option : native.options) options += " " + option;
        buildProgram(built->get(), device, options);
        return built;
      });
      kernel_.reset(cl.clCreateKernel.create(program.get(), native.entry.c_str()));
      checkSignature();
    };
    source.loadFirst(attempt, [](Status status) {
      return status == -11 ? "CL_BUILD_PROGRAM_FAILURE" : status == -43 ? "CL_INVALID_BUILD_OPTIONS"
             : status == -46 ? "CL_INVALID_KERNEL_NAME" : "OpenCL error " + std::to_string(status);
    });
    staticSharedBytes_ = figure(CL_KERNEL_LOCAL_MEM_SIZE);
    cl.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof maxSharedBytes_, &maxSharedBytes_, {});
  }

  bool isNative() const override { return true; }

  lockstep::Description resources() override {
    return {{{"sharedBytes", double(staticSharedBytes_)}, {"localBytes", double(figure(CL_KERNEL_PRIVATE_MEM_SIZE))}}, {}};
  }

  void launch(Handle queue, const lockstep::Launch& launch) {
    std::lock_guard lock(mutex_);
    // An enqueued command keeps the sub-buffers that it uses.
    std::vector<Owned> views;
    uint64_t sharedBytes = staticSharedBytes_;
    for (uint32_t index = 0; index < arguments_.size(); index++) {
      const NativeArgument& argument = arguments_[index];
      if (argument.kind == Kind::Shared) {
        const size_t bytes = size_t(std::max(argument.wordIn(launch), 1u)) * argument.bytes;
        sharedBytes += bytes;
        set(index, bytes, nullptr);
      } else if (argument.kind == Kind::Value) {
        value_.resize(argument.bytes);
        argument.gather(launch, value_.data());
        set(index, value_.size(), value_.data());
      } else {
        const Handle buffer = argument.wordIn(launch) ? bind(launch.buffers[argument.buffer], views) : nullptr;
        set(index, sizeof buffer, &buffer);
      }
    }
    // PoCL would abort the process.
    if (sharedBytes > maxSharedBytes_) {
      throw Failure{"finding room for local memory", CL_OUT_OF_RESOURCES,
                    "it needs " + std::to_string(sharedBytes) + " bytes of the device's " + std::to_string(maxSharedBytes_)};
    }
    const lockstep::Dim3 size = groupSizeOf(launch);
    const size_t local[] = {size[0], size[1], size[2]};
    const size_t global[] = {local[0] * launch.groups[0], local[1] * launch.groups[1], local[2] * launch.groups[2]};
    const uint32_t axes = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
    cl.clEnqueueNDRangeKernel(queue, kernel_.get(), axes, {}, global, local, 0, {}, {});
  }

 private:
  using Kind = NativeArgument::Kind;

  uint64_t figure(Name name) const {
    uint64_t value = 0;
    cl.clGetKernelWorkGroupInfo.unchecked(kernel_.get(), device_, name, sizeof value, &value, {});
    return value;
  }

  void set(uint32_t index, size_t size, const void* value) {
    if (const Status status = cl.clSetKernelArg.unchecked(kernel_.get(), index, size, value)) {
      throw Failure{cl.clSetKernelArg.name, status, "`" + arguments_[index].name + "` is not what the code declares"};
    }
  }

  Handle bind(lockstep::Place place, std::vector<Owned>& views) const {
    const Handle whole = reinterpret_cast<Handle>(static_cast<uintptr_t>(place.memory));
    if (place.offset == 0) return whole;
    size_t size;
    cl.clGetMemObjectInfo(whole, CL_MEM_SIZE, sizeof size, &size, {});
    const size_t region[] = {place.offset, size - place.offset};
    const Handle view = cl.clCreateSubBuffer.create(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, region);
    return views.emplace_back(view, cl.clReleaseMemObject.unchecked).get();
  }

  // The driver's macros may have given the kernel another signature than Lockstep's parser saw.
  void checkSignature() const {
    const auto differs = [](const std::string& how) { return Failure{"its signature differs", 0, how}; };
    uint32_t count;
    cl.clGetKernelInfo(kernel_.get(), CL_KERNEL_NUM_ARGS, sizeof count, &count, {});
    if (count != arguments_.size()) {
      throw differs("the code takes " + std::to_string(count) + " arguments, not " + std::to_string(arguments_.size()));
    }
    static const std::map<std::string, std::string> scalars{
        {"char", "i8"}, {"uchar", "u8"}, {"short", "i16"}, {"ushort", "u16"}, {"int", "i32"},   {"uint", "u32"},
        {"long", "i64"}, {"ulong", "u64"}, {"half", "f16"}, {"float", "f32"},  {"double", "f64"}};
    for (uint32_t index = 0; index < count; index++) {
      const NativeArgument& argument = arguments_[index];
      Name space;
      const auto& getInfo = cl.clGetKernelArgInfo;
      if (getInfo.unchecked(kernel_.get(), index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, {}) != 0) return;
      const std::string type = query(getInfo, CL_KERNEL_ARG_TYPE_NAME, kernel_.get(), index).c_str();
      const Kind kind = space == CL_KERNEL_ARG_ADDRESS_LOCAL     ? Kind::Shared
                        : space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Kind::Value
                                                                 : Kind::Buffer;
      const auto scalar = scalars.find(type.substr(0, type.find('*')));
      const bool isOpaque = type.rfind("image", 0) == 0 && type.find('*') == std::string::npos && kind != Kind::Value;
      const bool isOther = scalar != scalars.end() && !argument.scalar.empty() && scalar->second != argument.scalar;
      if (kind != argument.kind || isOther || isOpaque || type == "sampler_t") {
        throw differs("`" + argument.name + "` does not match the code's " + type);
      }
    }
  }

  const Api& cl = api();
  const Handle device_;
  const std::vector<NativeArgument> arguments_;
  Owned kernel_{nullptr, cl.clReleaseKernel.unchecked};
  uint64_t staticSharedBytes_ = 0, maxSharedBytes_ = 0;
  // Arguments belong to the kernel object, whichever stream sets them.
  std::mutex mutex_;
  std::vector<uint8_t> value_;
};

}  // namespace opencl
