// Binds the CUDA driver to the shared queue. src/addon.ts types the exports.
#include <lockstep/binding.h>

#include "api.h"
#include "native.h"
#include "tensor-maps.h"

namespace cuda {
namespace {

using namespace lockstep;

Pointer addressOf(Place place) { return place.memory + place.offset; }

class Kernel final : public Program {
 public:
  const std::vector<TensorMap> tensorMaps;

  explicit Kernel(const Source& source)
      : tensorMaps(source.tensorMaps), groupSize_(source.groupSize), dynamicSharedBytes_(source.dynamicSharedBytes) {}

  ~Kernel() override {
    if (module_) cu.cuModuleUnload.unchecked(module_);
  }

  void load(const Source& source) {
    module_ = loadModule(source.text);
    cu.cuModuleGetFunction(&function_, module_, "lockstep_kernel");
    if (dynamicSharedBytes_) {
      cu.cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, dynamicSharedBytes_);
    }
  }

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

  KernelNode node(Dim3 groups, void** parameters) const {
    return {function_, groups, groupSize_, dynamicSharedBytes_, parameters, nullptr};
  }

 private:
  const Api& cu = api();
  const Dim3 groupSize_;
  const uint32_t dynamicSharedBytes_;
  Handle module_ = nullptr;
  Handle function_ = nullptr;
};

// A generated kernel takes the buffers' addresses and the words as one parameter, and any tensor maps as another.
class Parameter {
 public:
  // Valid until the next call.
  KernelNode pack(const Launch& launch) {
    if (launch.program->isNative()) return static_cast<NativeKernel*>(launch.program)->pack(launch, native_);
    const size_t buffers = launch.buffers.size();
    words_.resize(buffers + (launch.wordBytes + 7) / 8);
    std::transform(launch.buffers.begin(), launch.buffers.end(), words_.begin(), addressOf);
    std::memcpy(words_.data() + buffers, launch.words, launch.wordBytes);
    const Kernel& kernel = *static_cast<Kernel*>(launch.program);
    tensorMaps_.clear();
    for (const TensorMap& map : kernel.tensorMaps) tensorMaps_.push_back(encode(map, launch));
    addresses_ = {words_.data(), tensorMaps_.data()};
    return kernel.node(launch.groups, addresses_.data());
  }

 private:
  std::vector<uint64_t> words_;
  std::vector<EncodedTensorMap> tensorMaps_;
  std::array<void*, 2> addresses_;
  NativeKernel::Scratch native_;
};

// A chain: each node follows the one before.
class CudaGraph final : public Graph {
 public:
  CudaGraph(Handle context, Handle stream) : context_(context), stream_(stream) { cu.cuGraphCreate(&graph_, 0); }

  ~CudaGraph() override {
    if (executable_) cu.cuGraphExecDestroy.unchecked(executable_);
    cu.cuGraphDestroy.unchecked(graph_);
  }

  void copy(Place target, Place source, size_t size) override {
    add(cu.cuGraphAddMemcpyNode, CopyNode{addressOf(source), addressOf(target), size, 1, 1}, context_);
  }

  void clear(Place target, size_t size) override {
    add(cu.cuGraphAddMemsetNode, MemsetNode{addressOf(target), 0, 0, 1, size, 1}, context_);
  }

  void launch(const Launch& launch) override { add(cu.cuGraphAddKernelNode, parameter_.pack(launch)); }

  void instantiate() override { cu.cuGraphInstantiate_v2(&executable_, graph_, nullptr, nullptr, 0); }

  void update(size_t place, const Launch& launch) override {
    const KernelNode node = parameter_.pack(launch);
    cu.cuGraphExecKernelNodeSetParams(executable_, nodes_[place], &node);
  }

  void run() override { cu.cuGraphLaunch(executable_, stream_); }

 private:
  template <class Adder, class Node, class... Context>
  void add(const Adder& adder, const Node& node, Context... context) {
    Handle added;
    adder(&added, graph_, nodes_.empty() ? nullptr : &nodes_.back(), nodes_.empty() ? 0 : 1, &node, context...);
    nodes_.push_back(added);
  }

  const Api& cu = api();
  const Handle context_, stream_;
  Handle graph_ = nullptr, executable_ = nullptr;
  std::vector<Handle> nodes_;
  Parameter parameter_;
};

// The driver gives only the float difference between two events, so each is timed from the one read before it.
class EventClock {
 public:
  // Takes over an event that has happened.
  double read(Handle event) {
    std::lock_guard lock(mutex_);
    float elapsed = 0;
    if (last_) cu.cuEventElapsedTime(&elapsed, last_, event);
    reset(event);
    return time_ += elapsed;
  }

  void reset(Handle event = nullptr) {
    if (last_) cu.cuEventDestroy_v2.unchecked(last_);
    last_ = event;
  }

 private:
  const Api& cu = api();
  std::mutex mutex_;
  Handle last_ = nullptr;
  double time_ = 0;
};

class CudaStream final : public Stream {
 public:
  CudaStream(Handle context, EventClock& clock, bool isUrgent) : context_(context), clock_(clock) {
    int least, greatest;
    cu.cuCtxSetCurrent(context);
    cu.cuCtxGetStreamPriorityRange(&least, &greatest);
    cu.cuStreamCreateWithPriority(&stream_, CU_STREAM_NON_BLOCKING, isUrgent ? greatest : least);
  }

  ~CudaStream() override {
    for (Handle event : stamps_) cu.cuEventDestroy_v2.unchecked(event);
    for (void* memory : pinned_) cu.cuMemFreeHost.unchecked(memory);
    cu.cuStreamDestroy_v2.unchecked(stream_);
  }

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
    cu.cuMemcpyAsync(addressOf(target), addressOf(source), size, stream_);
  }

  void clear(Place target, size_t size) override { cu.cuMemsetD8Async(addressOf(target), 0, size, stream_); }

  void launch(const Launch& launch) override {
    const auto [function, groups, size, sharedBytes, parameters, extra] = parameter_.pack(launch);
    cu.cuLaunchKernel(function, groups[0], groups[1], groups[2], size[0], size[1], size[2], sharedBytes, stream_,
                      parameters, extra);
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

  void stamp() override {
    Handle event;
    cu.cuEventCreate(&event, 0);
    cu.cuEventRecord(stamps_.emplace_back(event), stream_);
  }

  std::vector<double> takeStamps() override {
    std::vector<double> times;
    for (Handle event : std::exchange(stamps_, {})) times.push_back(clock_.read(event));
    return times;
  }

  std::unique_ptr<Graph> createGraph() override { return std::make_unique<CudaGraph>(context_, stream_); }

 private:
  const Api& cu = api();
  const Handle context_;
  EventClock& clock_;
  Handle stream_ = nullptr;
  Parameter parameter_;
  std::vector<void*> pinned_;
  std::vector<Handle> stamps_;
};

class CudaDriver final : public Driver {
 public:
  explicit CudaDriver(int device) : device_(device) {}

  // The primary context is shared with other libraries in the process, so it is neither configured nor reset.
  void open() override { cu.cuDevicePrimaryCtxRetain(&context_, device_); }

  void close() override {
    clock_.reset();
    modules_.clear();
    if (context_) cu.cuDevicePrimaryCtxRelease_v2.unchecked(device_);
  }

  std::unique_ptr<Stream> openStream(bool isUrgent) override {
    return std::make_unique<CudaStream>(context_, clock_, isUrgent);
  }

  Memory allocate(size_t size) override {
    Pointer pointer;
    cu.cuMemAlloc_v2(&pointer, size);
    return pointer;
  }

  void release(Memory memory) override { cu.cuMemFree_v2.unchecked(memory); }

  std::unique_ptr<Program> compile(const Source& source) override {
    if (source.native) return std::make_unique<NativeKernel>(*source.native, device_, modules_);
    auto kernel = std::make_unique<Kernel>(source);
    kernel->load(source);
    return kernel;
  }

  // Memory that the system refuses to lock is still copied, only more slowly.
  void lock(Memory host, size_t size) override { cu.cuMemHostRegister_v2.unchecked(pointerTo(host), size, 0); }
  void unlock(Memory host) override { cu.cuMemHostUnregister.unchecked(pointerTo(host)); }

  // A wild address would end all use of CUDA in the process.
  void checkForeign(Memory memory, size_t size) override {
    for (const Pointer byte : {memory, memory + std::max<size_t>(size, 1) - 1}) {
      Pointer seen;
      if (const Status status = cu.cuPointerGetAttribute.unchecked(&seen, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, byte)) {
        throw Failure{"finding the memory of a wrapped pointer", status};
      }
    }
  }

 private:
  static void* pointerTo(Memory host) { return reinterpret_cast<void*>(static_cast<uintptr_t>(host)); }

  const Api& cu = api();
  const int device_;
  Handle context_ = nullptr;
  EventClock clock_;
  ModuleCache<Module> modules_;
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

class Compilation final : public Napi::AsyncWorker {
 public:
  static Napi::Value start(Info info) {
    auto* compilation = new Compilation(info);
    compilation->Queue();
    return compilation->result_.Promise();
  }

 private:
  explicit Compilation(Info info) : AsyncWorker(info.Env()), result_(info.Env()), architecture_(bytesOf(info[1])) {
    module_.code = bytesOf(info[0]);
    module_.options = listOf(info[2], bytesOf);
  }

  void Execute() override {
    try {
      compiled_ = compileCuda(module_, architecture_);
    } catch (const Failure& failure) {
      SetError(failure.call + ("\n" + failure.log));
    }
  }

  void OnOK() override {
    auto object = Napi::Object::New(Env());
    object["ptx"] = compiled_.ptx;
    object["cubin"] = Napi::Buffer<char>::Copy(Env(), compiled_.cubin.data(), compiled_.cubin.size());
    result_.Resolve(object);
  }

  void OnError(const Napi::Error& error) override { result_.Reject(error.Value()); }

  const Napi::Promise::Deferred result_;
  const std::string architecture_;
  NativeModule module_{};
  CompiledCuda compiled_;
};

Napi::Object init(Napi::Env, Napi::Object exports) {
  exportFunction(exports, "devices", listDevices);
  exportFunction(exports, "attribute", attribute);
  exportFunction(exports, "statusName", statusName);
  exportFunction(exports, "compileCuda", Compilation::start);
  QueueBinding<makeDriver>::exportFrom(exports);
  return exports;
}

}  // namespace
}  // namespace cuda

using cuda::init;
NODE_API_MODULE(addon, init)
