// Binds OpenCL to the shared queue. src/addon.ts types the exports.
#include <lockstep/binding.h>

#include "api.h"
#include "native.h"
#include "signals.h"

namespace opencl {
namespace {

using namespace lockstep;

Handle bufferOf(Memory memory) { return reinterpret_cast<Handle>(static_cast<uintptr_t>(memory)); }

struct Context {
  Handle device = nullptr;
  Handle context = nullptr;
  // A new buffer may get the handle of a released one, so a release makes kernels forget their arguments.
  std::atomic<uint64_t> releases{0};
  mutable std::atomic<uint64_t> timeOrigin{0};
};

class Kernel final : public Program {
 public:
  Kernel(const Context& shared, Dim3 groupSize)
      : shared_(shared), groupSize_{groupSize[0], groupSize[1], groupSize[2]} {}

  ~Kernel() override {
    if (kernel_) cl.clReleaseKernel.unchecked(kernel_);
    if (program_) cl.clReleaseProgram.unchecked(program_);
  }

  void build(const Source& source, const std::string& options) {
    [[maybe_unused]] const SignalGuard guard;
    isFromSource_ = source.binary.empty();
    if (isFromSource_) {
      const char* text = source.text.c_str();
      program_ = cl.clCreateProgramWithSource.create(shared_.context, 1, &text, nullptr);
      buildProgram(program_, shared_.device, options);
    }
    if (!isFromSource_) buildBinary(source.binary, options);
    else if (!source.patches.empty()) buildBinary(patched(binary(), source.patches), options);
    kernel_ = cl.clCreateKernel.create(program_, "entry");
  }

  std::string binary() override {
    [[maybe_unused]] const SignalGuard guard;
    const auto& get = cl.clGetProgramInfo.unchecked;
    size_t size = 0;
    if (!isFromSource_ || get(program_, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, {}) != 0) return {};
    std::string bytes(size, '\0');
    char* into = bytes.data();
    return get(program_, CL_PROGRAM_BINARIES, sizeof into, &into, {}) == 0 ? bytes : std::string();
  }

  Description resources() override {
    Description description;
    const auto add = [&](const char* figure, Name name) {
      uint64_t bytes = 0;
      if (cl.clGetKernelWorkGroupInfo.unchecked(kernel_, shared_.device, name, sizeof bytes, &bytes, {}) != 0) return;
      description.figures.emplace_back(figure, double(bytes));
    };
    add("sharedBytes", CL_KERNEL_LOCAL_MEM_SIZE);
    add("localBytes", CL_KERNEL_PRIVATE_MEM_SIZE);
    return description;
  }

  void launch(Handle queue, const Launch& launch) {
    std::lock_guard lock(mutex_);
    if (const uint64_t releases = shared_.releases; std::exchange(releases_, releases) != releases) arguments_.clear();
    arguments_.resize(2 * launch.buffers.size() + 1);
    uint32_t index = 0;
    for (const Place& buffer : launch.buffers) {
      const Handle handle = bufferOf(buffer.memory);
      setArgument(index++, &handle, sizeof handle);
      setArgument(index++, &buffer.offset, sizeof buffer.offset);
    }
    setArgument(index, launch.words, launch.wordBytes);

    size_t threads[3];
    for (int axis = 0; axis < 3; axis++) threads[axis] = groupSize_[axis] * launch.groups[axis];
    const auto& enqueue = cl.clEnqueueNDRangeKernel;
    if (const Status status = enqueue.unchecked(queue, kernel_, 3, {}, threads, groupSize_, 0, {}, {})) {
      // Asked only now, because NVIDIA's driver understates the limit and runs larger groups.
      size_t limit = 0;
      cl.clGetKernelWorkGroupInfo.unchecked(kernel_, shared_.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                            nullptr);
      throw Failure{enqueue.name, status, {}, double(limit)};
    }
  }

 private:
  static std::string patched(std::string text, const std::vector<Patch>& patches) {
    constexpr int BUILD_PROGRAM_FAILURE = -11;
    for (const auto& [from, to] : patches) {
      if (text.find(from) == text.npos) throw Failure{"clBuildProgram", BUILD_PROGRAM_FAILURE, "its binary lacks " + from};
      for (size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
      }
    }
    return text;
  }

  void buildBinary(const std::string& binary, const std::string& options) {
    const char* bytes = binary.c_str();
    const size_t size = binary.size();
    if (program_) cl.clReleaseProgram.unchecked(std::exchange(program_, nullptr));
    program_ = cl.clCreateProgramWithBinary.create(shared_.context, 1, &shared_.device, &size, &bytes, nullptr);
    buildProgram(program_, shared_.device, options);
  }

  void setArgument(uint32_t index, const void* value, size_t size) {
    const std::string_view bytes(static_cast<const char*>(value), size);
    if (arguments_[index] == bytes) return;
    arguments_[index].clear();
    cl.clSetKernelArg(kernel_, index, size, value);
    arguments_[index] = bytes;
  }

  const Api& cl = api();
  const Context& shared_;
  // Arguments belong to the kernel object, whichever stream sets them.
  std::mutex mutex_;
  const size_t groupSize_[3];
  bool isFromSource_ = true;
  Handle program_ = nullptr;
  Handle kernel_ = nullptr;
  std::vector<std::string> arguments_;
  uint64_t releases_ = 0;
};

class OpenClStream final : public Stream {
 public:
  explicit OpenClStream(const Context& shared) : shared_(shared), queue_(createQueue(0)) {}

  ~OpenClStream() override {
    forgetMark();
    for (Handle event : stamps_) cl.clReleaseEvent.unchecked(event);
    for (const auto& [buffer, mapped] : pinned_) {
      if (mapped) cl.clEnqueueUnmapMemObject.unchecked(queue_, buffer, mapped, 0, {}, {});
      cl.clFinish.unchecked(queue_);
      cl.clReleaseMemObject.unchecked(buffer);
    }
    cl.clReleaseCommandQueue.unchecked(queue_);
  }

  void launch(const Launch& launch) override {
    if (launch.program->isNative()) return static_cast<NativeKernel*>(launch.program)->launch(queue_, launch);
    static_cast<Kernel*>(launch.program)->launch(queue_, launch);
  }

  uint8_t* pin(size_t size) override {
    const Flags flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
    const Handle buffer = cl.clCreateBuffer.create(shared_.context, flags, size, nullptr);
    void*& mapped = pinned_.emplace_back(buffer, nullptr).second;
    mapped = cl.clEnqueueMapBuffer.create(queue_, buffer, true, CL_MAP_READ_WRITE, 0, size, 0, nullptr, nullptr);
    return static_cast<uint8_t*>(mapped);
  }

  void write(Place target, const void* bytes, size_t size) override {
    cl.clEnqueueWriteBuffer(queue_, bufferOf(target.memory), false, target.offset, size, bytes, 0, {}, {});
  }

  void read(void* into, Place source, size_t size) override {
    cl.clEnqueueReadBuffer(queue_, bufferOf(source.memory), false, source.offset, size, into, 0, {}, {});
  }

  void copy(Place target, Place source, size_t size) override {
    cl.clEnqueueCopyBuffer(queue_, bufferOf(source.memory), bufferOf(target.memory), source.offset,
                           target.offset, size, 0, {}, {});
  }

  // A fill stores one pattern at a time, so only the unaligned ends are filled by the byte.
  void clear(Place target, size_t size) override {
    static constexpr uint8_t zeros[kPatternBytes] = {};
    const size_t head = std::min<size_t>(size, (kPatternBytes - target.offset % kPatternBytes) % kPatternBytes);
    const size_t tail = (size - head) % kPatternBytes;
    const auto fill = [&](size_t pattern, size_t start, size_t length) {
      if (length == 0) return;
      cl.clEnqueueFillBuffer(queue_, bufferOf(target.memory), zeros, pattern, target.offset + start, length, 0,
                             {}, {});
    };
    fill(1, 0, head);
    fill(kPatternBytes, head, size - head - tail);
    fill(1, size - tail, tail);
  }

  void flush() override { cl.clFlush(queue_); }

  void mark() override {
    forgetMark();
    cl.clEnqueueMarkerWithWaitList(queue_, 0, {}, &mark_);
    flush();
  }

  bool passedMark() override {
    Status status = 0;
    cl.clGetEventInfo(mark_, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, {});
    if (status > CL_COMPLETE) return false;
    if (status < CL_COMPLETE) throw Failure{"a command on the device", status};
    // Returns at once. An event's status alone does not promise that the host sees what was read.
    cl.clFinish(queue_);
    return true;
  }

  // A queue that keeps times is slower, so it takes over only when the first is asked for.
  void stamp() override {
    if (!std::exchange(keepsTimes_, true)) {
      cl.clFinish(queue_);
      cl.clReleaseCommandQueue(std::exchange(queue_, createQueue(CL_QUEUE_PROFILING_ENABLE)));
    }
    Handle event;
    cl.clEnqueueMarkerWithWaitList(queue_, 0, {}, &event);
    stamps_.push_back(event);
  }

  std::vector<double> takeStamps() override {
    std::vector<double> times;
    for (Handle event : std::exchange(stamps_, {})) {
      uint64_t now = 0, origin = 0;
      const Status status = cl.clGetEventProfilingInfo.unchecked(event, CL_PROFILING_COMMAND_END, sizeof now, &now, {});
      cl.clReleaseEvent.unchecked(event);
      // A double cannot hold the nanoseconds since 1970, which some drivers count.
      if (shared_.timeOrigin.compare_exchange_strong(origin, now)) origin = now;
      times.push_back(status == 0 ? double(int64_t(now - origin)) / 1e6 : std::numeric_limits<double>::quiet_NaN());
    }
    return times;
  }

 private:
  static constexpr size_t kPatternBytes = 16;

  Handle createQueue(Flags flags) {
    [[maybe_unused]] const SignalGuard guard;
    return cl.clCreateCommandQueue.create(shared_.context, shared_.device, flags);
  }

  void forgetMark() {
    if (mark_) cl.clReleaseEvent.unchecked(std::exchange(mark_, nullptr));
  }

  const Api& cl = api();
  const Context& shared_;
  Handle queue_;
  Handle mark_ = nullptr;
  bool keepsTimes_ = false;
  std::vector<Handle> stamps_;
  std::vector<std::pair<Handle, void*>> pinned_;
};

class OpenClDriver final : public Driver {
 public:
  OpenClDriver(Handle platform, Handle device, std::string buildOptions)
      : platform_(platform), shared_{device}, buildOptions_(std::move(buildOptions)) {}

  void open() override {
    [[maybe_unused]] const SignalGuard guard;
    const intptr_t properties[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<intptr_t>(platform_), 0};
    shared_.context = cl.clCreateContext.create(properties, 1, &shared_.device, nullptr, nullptr);
  }

  void close() override {
    programs_.clear();
    if (shared_.context) cl.clReleaseContext.unchecked(shared_.context);
  }

  // OpenCL 1.2 has no priorities.
  std::unique_ptr<Stream> openStream(bool) override { return std::make_unique<OpenClStream>(shared_); }

  Memory allocate(size_t size) override {
    const Handle buffer = cl.clCreateBuffer.create(shared_.context, CL_MEM_READ_WRITE, size, nullptr);
    const Memory memory = reinterpret_cast<uintptr_t>(buffer);
    if (size < kProbedBytes) return memory;
    try {
      // Drivers find the memory on first use, and only then admit that there is none. Any stream may use it next.
      OpenClStream probe(shared_);
      probe.clear({memory, 0}, 16);
      probe.mark();
      pollUntil([&] { return probe.passedMark(); }, 100us);
    } catch (const Failure&) {
      release(memory);
      throw;
    }
    return memory;
  }

  void release(Memory memory) override {
    shared_.releases++;
    cl.clReleaseMemObject.unchecked(bufferOf(memory));
  }

  std::unique_ptr<Program> compile(const Source& source) override {
    if (source.native) return std::make_unique<NativeKernel>(*source.native, shared_.context, shared_.device, programs_);
    auto kernel = std::make_unique<Kernel>(shared_, source.groupSize);
    kernel->build(source, buildOptions_);
    return kernel;
  }

 private:
  static constexpr size_t kProbedBytes = 32 << 20;

  const Api& cl = api();
  const Handle platform_;
  Context shared_;
  const std::string buildOptions_;
  ModuleCache<Owned> programs_;
};

Handle fromJs(Napi::Value handle) { return handle.As<Napi::External<void>>().Data(); }

std::unique_ptr<Driver> makeDriver(Napi::Object device) {
  return std::make_unique<OpenClDriver>(fromJs(device["platform"]), fromJs(device["device"]),
                                        device.Get("buildOptions").ToString());
}

// Drivers start up while they are listed, and not all of them can do so for two workers at once.
std::mutex startup;

template <class Lister, class... Subject>
Napi::Value list(Napi::Env env, const Lister& lister, Subject... subject) {
  std::lock_guard lock(startup);
  [[maybe_unused]] const SignalGuard guard;
  uint32_t count = 0;
  lister(subject..., 0, nullptr, &count);
  std::vector<Handle> handles(count);
  if (count) lister(subject..., count, handles.data(), nullptr);
  auto array = Napi::Array::New(env);
  for (const Handle handle : handles) array[array.Length()] = Napi::External<void>::New(env, handle);
  return array;
}

template <class Query>
Napi::Value answer(const Napi::CallbackInfo& info, const Query& entry) {
  const std::string bytes = query(entry, info[1].ToNumber().Uint32Value(), fromJs(info[0]));
  return Napi::Buffer<char>::Copy(info.Env(), bytes.data(), bytes.size());
}

Napi::Object init(Napi::Env, Napi::Object exports) {
  using Info = const Napi::CallbackInfo&;
  exportFunction(exports, "platforms", [](Info info) { return list(info.Env(), api().clGetPlatformIDs); });
  exportFunction(exports, "devices", [](Info info) {
    return list(info.Env(), api().clGetDeviceIDs, fromJs(info[0]), CL_DEVICE_TYPE_ALL);
  });
  exportFunction(exports, "platformInfo", [](Info info) { return answer(info, api().clGetPlatformInfo); });
  exportFunction(exports, "deviceInfo", [](Info info) { return answer(info, api().clGetDeviceInfo); });
  QueueBinding<makeDriver>::exportFrom(exports);
  return exports;
}

}  // namespace
}  // namespace opencl

using opencl::init;
NODE_API_MODULE(addon, init)
