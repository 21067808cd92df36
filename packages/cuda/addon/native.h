// Kernels from PTX, cubins, fatbins and CUDA C++ that Lockstep did not generate.
#pragma once

#include "api.h"
#include "nvrtc.h"

namespace cuda {

using lockstep::Failure;
using lockstep::NativeArgument;
using lockstep::NativeModule;

inline Handle loadModule(const std::string& image) {
  const Api& cu = api();
  char log[4096] = {};
  JitOption options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log - 1)};
  Handle module;
  if (const Status status = cu.cuModuleLoadDataEx.unchecked(&module, image.c_str(), 2, options, values)) {
    throw Failure{cu.cuModuleLoadDataEx.name, status, log};
  }
  return module;
}

struct Module {
  Handle handle = nullptr;
  std::map<std::string, std::string> symbols;

  ~Module() {
    if (handle) api().cuModuleUnload.unchecked(handle);
  }
};

class NativeKernel final : public lockstep::Program {
 public:
  // Holds one launch's arguments.
  struct Scratch {
    std::vector<uint64_t> values;
    std::vector<void*> addresses;
  };

  NativeKernel(const lockstep::NativeSource& source, int device, lockstep::ModuleCache<Module>& modules)
      : device_(device), arguments_(source.arguments) {
    const auto attempt = [&](const NativeModule& native) {
      const Module& module = modules.get(native, [&] { return build(native); });
      const auto symbol = module.symbols.find(native.entry);
      cu.cuModuleGetFunction(&function_, module.handle, (symbol == module.symbols.end() ? native.entry : symbol->second).c_str());
      checkSignature(native.isChecked);
    };
    source.loadFirst(attempt, [&](Status status) {
      const char* name = nullptr;
      cu.cuGetErrorName.unchecked(status, &name);
      return name ? std::string(name) : std::to_string(status);
    });
    const int room = ofDevice(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    cu.cuFuncSetAttribute.unchecked(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                    room - ofFunction(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
    for (const NativeArgument& argument : arguments_) slots_ += slotsOf(argument);
  }

  bool isNative() const override { return true; }

  lockstep::Description resources() override {
    return {{{"registers", ofFunction(CU_FUNC_ATTRIBUTE_NUM_REGS)},
             {"sharedBytes", ofFunction(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)},
             {"localBytes", ofFunction(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)}},
            {}};
  }

  KernelNode pack(const lockstep::Launch& launch, Scratch& scratch) const {
    scratch.values.resize(slots_);
    scratch.addresses.clear();
    uint64_t* slot = scratch.values.data();
    unsigned sharedBytes = 0;
    for (const NativeArgument& argument : arguments_) {
      if (argument.kind == Kind::Shared) {
        sharedBytes += argument.wordIn(launch) * argument.bytes;
        continue;
      }
      if (argument.kind == Kind::Value) {
        argument.gather(launch, reinterpret_cast<uint8_t*>(slot));
      } else {
        const auto [memory, offset] = launch.buffers[argument.buffer];
        *slot = argument.wordIn(launch) ? memory + offset : 0;
      }
      scratch.addresses.push_back(slot);
      slot += slotsOf(argument);
    }
    return {function_, launch.groups, groupSizeOf(launch), sharedBytes, scratch.addresses.data(), nullptr};
  }

 private:
  using Kind = NativeArgument::Kind;

  static size_t bytesOf(const NativeArgument& argument) { return argument.kind == Kind::Value ? argument.bytes : 8; }
  static size_t slotsOf(const NativeArgument& argument) { return (bytesOf(argument) + 7) / 8; }

  int ofDevice(int attribute) const {
    int value = 0;
    cu.cuDeviceGetAttribute.unchecked(&value, attribute, device_);
    return value;
  }

  int ofFunction(int attribute) const {
    int value = 0;
    cu.cuFuncGetAttribute.unchecked(&value, attribute, function_);
    return value;
  }

  std::unique_ptr<Module> build(const NativeModule& native) const {
    auto module = std::make_unique<Module>();
    if (native.language != "cuda") {
      module->handle = loadModule(native.code);
      return module;
    }
    const int sm = 10 * ofDevice(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                   ofDevice(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    CompiledCuda compiled = compileCuda(native, "sm_" + std::to_string(sm));
    module->handle = loadModule(compiled.cubin);
    module->symbols = std::move(compiled.symbols);
    return module;
  }

  // The driver reads as many arguments as the kernel has, of the sizes that it has.
  void checkSignature(bool isChecked) const {
    Status(DRIVER_CALL * getParamInfo)(Handle, size_t, size_t*, size_t*);
    try {
      getParamInfo = reinterpret_cast<decltype(getParamInfo)>(cu.library.find("cuFuncGetParamInfo"));
    } catch (const std::runtime_error&) {
      if (isChecked) return;
      throw Failure{"a driver before CUDA 12.4 cannot tell its parameters; add PTX to the targets"};
    }
    std::string declared, actual;
    const auto add = [](std::string& list, size_t bytes) { list += (list.empty() ? "" : ", ") + std::to_string(bytes); };
    for (const NativeArgument& argument : arguments_) {
      if (argument.kind != Kind::Shared) add(declared, bytesOf(argument));
    }
    for (size_t i = 0, offset, bytes; getParamInfo(function_, i, &offset, &bytes) == 0; i++) add(actual, bytes);
    if (declared == actual) return;
    throw Failure{"its signature differs", 0, "the code takes (" + actual + ") bytes, and `params` gives (" + declared + ")"};
  }

  const Api& cu = api();
  const int device_;
  const std::vector<NativeArgument> arguments_;
  size_t slots_ = 0;
  Handle function_ = nullptr;
};

}  // namespace cuda
