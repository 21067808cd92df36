// Binds the CUDA driver to the shared queue. src/addon.ts types the exports.
#include <lockstep/binding.h>

#include "api.h"

namespace cuda {
namespace {

using namespace lockstep;

Pointer addressOf(Place place) { return place.memory + place.offset; }

class Kernel final : public Program {
 public:
  Kernel(Handle stream, Dim3 groupSize, uint32_t dynamicSharedBytes)
      : stream_(stream), groupSize_(groupSize), dynamicSharedBytes_(dynamicSharedBytes) {}

  ~Kernel() override {
    if (module_) cu.cuModuleUnload.unchecked(module_);
  }

  void load(const Source& source) {
    if (source.binary.empty() && source.willAskForBinary) binary_ = link(source.text);
    const std::string& image = !source.binary.empty() ? source.binary : !binary_.empty() ? binary_ : source.text;
    char log[4096] = {};
    JitOption options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void* values[] = {log, reinterpret_cast<void*>(sizeof log - 1)};
    Handle module;
    if (const Status status = cu.cuModuleLoadDataEx.unchecked(&module, image.c_str(), 2, options, values)) {
      throw Failure{cu.cuModuleLoadDataEx.name, status, log};
    }
    module_ = module;
    cu.cuModuleGetFunction(&function_, module_, "lockstep_kernel");
    if (dynamicSharedBytes_) {
      cu.cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, dynamicSharedBytes_);
    }
  }

  std::string binary() override { return std::exchange(binary_, {}); }

  Description resources() override {
    const auto attribute = [&](int name) {
      int value;
      cu.cuFuncGetAttribute(&value, name, function_);
      return double(value);
    };
    const int threads = groupSize_[0] * groupSize_[1] * groupSize_[2];
    try {
      int device, groups, room;
      cu.cuCtxGetDevice(&device);
      cu.cuDeviceGetAttribute(&room, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, device);
      cu.cuOccupancyMaxActiveBlocksPerMultiprocessor(&groups, function_, threads, dynamicSharedBytes_);
      return {{{"registers", attribute(CU_FUNC_ATTRIBUTE_NUM_REGS)},
               {"sharedBytes", attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + dynamicSharedBytes_},
               {"localBytes", attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)},
               {"groupsPerMultiprocessor", double(groups)},
               {"occupancy", double(groups) * threads / room}},
              {}};
    } catch (const Failure&) {
      return {};
    }
  }

  // The kernel has one parameter: the buffers' addresses, then the words.
  void launch(const Launch& launch) override {
    const size_t buffers = launch.buffers.size();
    parameter_.resize(buffers + (launch.wordBytes + 7) / 8);
    std::transform(launch.buffers.begin(), launch.buffers.end(), parameter_.begin(), addressOf);
    std::memcpy(parameter_.data() + buffers, launch.words, launch.wordBytes);
    void* parameters[] = {parameter_.data()};
    const auto [x, y, z] = launch.groups;
    cu.cuLaunchKernel(function_, x, y, z, groupSize_[0], groupSize_[1], groupSize_[2], dynamicSharedBytes_, stream_,
                      parameters, nullptr);
  }

 private:
  // Only the linker hands out its cubin. Empty if it fails, and loading the PTX then says why.
  std::string link(const std::string& ptx) {
    Handle linker;
    if (cu.cuLinkCreate_v2.unchecked(0, {}, {}, &linker) != 0) return {};
    void* cubin;
    size_t size;
    const bool linked =
        cu.cuLinkAddData_v2.unchecked(linker, CU_JIT_INPUT_PTX, ptx.c_str(), ptx.size() + 1, {}, 0, {}, {}) == 0 &&
        cu.cuLinkComplete.unchecked(linker, &cubin, &size) == 0;
    std::string bytes = linked ? std::string(static_cast<const char*>(cubin), size) : std::string();
    cu.cuLinkDestroy.unchecked(linker);
    return bytes;
  }

  const Api& cu = api();
  std::string binary_;
  const Handle stream_;
  const Dim3 groupSize_;
  const uint32_t dynamicSharedBytes_;
  Handle module_ = nullptr;
  Handle function_ = nullptr;
  std::vector<uint64_t> parameter_;
};

class CudaDriver final : public Driver {
 public:
  explicit CudaDriver(int device) : device_(device) {}

  // The primary context is shared with other libraries in the process, so it is neither configured nor reset.
  void open() override {
    Handle context;
    cu.cuDevicePrimaryCtxRetain(&context, device_);
    retained_ = true;
    cu.cuCtxSetCurrent(context);
    cu.cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING);
  }

  void close() override {
    for (void* memory : pinned_) cu.cuMemFreeHost.unchecked(memory);
    if (stream_) cu.cuStreamDestroy_v2.unchecked(stream_);
    if (retained_) cu.cuDevicePrimaryCtxRelease_v2.unchecked(device_);
  }

  Memory allocate(size_t size) override {
    Pointer pointer;
    cu.cuMemAlloc_v2(&pointer, size);
    return pointer;
  }

  void release(Memory memory) override { cu.cuMemFree_v2.unchecked(memory); }

  uint8_t* pin(size_t size) override {
    void* memory;
    cu.cuMemAllocHost_v2(&memory, size);
    return static_cast<uint8_t*>(pinned_.emplace_back(memory));
  }

  void write(Place target, const void* bytes, size_t size) override {
    cu.cuMemcpyHtoDAsync_v2(addressOf(target), bytes, size, stream_);
  }

  void read(void* into, Place source, size_t size) override {
    cu.cuMemcpyDtoHAsync_v2(into, addressOf(source), size, stream_);
  }

  void copy(Place target, Place source, size_t size) override {
    cu.cuMemcpyDtoDAsync_v2(addressOf(target), addressOf(source), size, stream_);
  }

  void clear(Place target, size_t size) override { cu.cuMemsetD8Async(addressOf(target), 0, size, stream_); }

  std::unique_ptr<Program> compile(const Source& source, Dim3 groupSize, uint32_t dynamicSharedBytes) override {
    auto kernel = std::make_unique<Kernel>(stream_, groupSize, dynamicSharedBytes);
    kernel->load(source);
    return kernel;
  }

  // Only Windows batches launches, and asking about the stream sends them on.
  void flush() override {
#ifdef _WIN32
    passedMark();
#endif
  }

  void mark() override {}

  bool passedMark() override {
    const Status status = cu.cuStreamQuery.unchecked(stream_);
    if (status == CUDA_ERROR_NOT_READY) return false;
    if (status != 0) throw Failure{"a command on the device", status};
    return true;
  }

 private:
  const Api& cu = api();
  const int device_;
  bool retained_ = false;
  Handle stream_ = nullptr;
  std::vector<void*> pinned_;
};

std::unique_ptr<Driver> makeDriver(Napi::Object device) {
  return std::make_unique<CudaDriver>(device.Get("handle").ToNumber());
}

using Info = const Napi::CallbackInfo&;

Napi::Value listDevices(Info info) {
  const Api& cu = api();
  cu.cuInit(0);
  int count, driverVersion;
  cu.cuDeviceGetCount(&count);
  cu.cuDriverGetVersion(&driverVersion);
  auto devices = Napi::Array::New(info.Env());
  for (int ordinal = 0; ordinal < count; ordinal++) {
    int handle;
    char name[256] = {};
    size_t memoryBytes;
    cu.cuDeviceGet(&handle, ordinal);
    cu.cuDeviceGetName(name, sizeof name - 1, handle);
    cu.cuDeviceTotalMem_v2(&memoryBytes, handle);
    auto device = Napi::Object::New(info.Env());
    device["handle"] = handle;
    device["name"] = std::string(name);
    device["memoryBytes"] = double(memoryBytes);
    device["driverVersion"] = driverVersion;
    devices[devices.Length()] = device;
  }
  return devices;
}

Napi::Value attribute(Info info) {
  int value;
  api().cuDeviceGetAttribute(&value, info[1].ToNumber(), info[0].ToNumber());
  return Napi::Number::New(info.Env(), value);
}

Napi::Value statusName(Info info) {
  const char* name = nullptr;
  api().cuGetErrorName.unchecked(info[0].ToNumber(), &name);
  return name ? Napi::String::New(info.Env(), name) : info.Env().Undefined();
}

Napi::Object init(Napi::Env, Napi::Object exports) {
  exportFunction(exports, "devices", listDevices);
  exportFunction(exports, "attribute", attribute);
  exportFunction(exports, "statusName", statusName);
  QueueBinding<makeDriver>::exportFrom(exports);
  return exports;
}

}  // namespace
}  // namespace cuda

using cuda::init;
NODE_API_MODULE(addon, init)
