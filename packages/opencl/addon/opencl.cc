// Binds OpenCL to the shared queue. src/addon.ts types the exports.
#include <lockstep/binding.h>

#include "api.h"
#include "signals.h"

namespace opencl {
namespace {

using namespace lockstep;

Handle handleOf(Memory memory) { return reinterpret_cast<Handle>(static_cast<uintptr_t>(memory)); }

struct Stream {
  Handle device = nullptr;
  Handle context = nullptr;
  Handle queue = nullptr;
  // A new buffer may get the handle of a released one, so a release makes kernels forget their arguments.
  uint64_t releases = 0;
};

class Kernel final : public Program {
 public:
  Kernel(const Stream& stream, Dim3 groupSize)
      : stream_(stream), groupSize_{groupSize[0], groupSize[1], groupSize[2]} {}

  ~Kernel() override {
    if (kernel_) cl.clReleaseKernel.unchecked(kernel_);
    if (program_) cl.clReleaseProgram.unchecked(program_);
  }

  void build(const Source& source, const std::string& options) {
    [[maybe_unused]] const SignalGuard guard;
    isFromSource_ = source.binary.empty();
    const char* bytes = (isFromSource_ ? source.text : source.binary).c_str();
    const size_t size = source.binary.size();
    program_ = isFromSource_
                   ? cl.clCreateProgramWithSource.create(stream_.context, 1, &bytes, nullptr)
                   : cl.clCreateProgramWithBinary.create(stream_.context, 1, &stream_.device, &size, &bytes, nullptr);
    if (const Status status = cl.clBuildProgram.unchecked(program_, 1, &stream_.device, options.c_str(), {}, {})) {
      const std::string log = query(cl.clGetProgramBuildInfo, CL_PROGRAM_BUILD_LOG, program_, stream_.device);
      throw Failure{cl.clBuildProgram.name, status, log.c_str()};
    }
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
      if (cl.clGetKernelWorkGroupInfo.unchecked(kernel_, stream_.device, name, sizeof bytes, &bytes, {}) != 0) return;
      description.figures.emplace_back(figure, double(bytes));
    };
    add("sharedBytes", CL_KERNEL_LOCAL_MEM_SIZE);
    add("localBytes", CL_KERNEL_PRIVATE_MEM_SIZE);
    return description;
  }

  void launch(const Launch& launch) override {
    if (std::exchange(releases_, stream_.releases) != stream_.releases) arguments_.clear();
    arguments_.resize(2 * launch.buffers.size() + 1);
    uint32_t index = 0;
    for (const Place& buffer : launch.buffers) {
      const Handle handle = handleOf(buffer.memory);
      setArgument(index++, &handle, sizeof handle);
      setArgument(index++, &buffer.offset, sizeof buffer.offset);
    }
    setArgument(index, launch.words, launch.wordBytes);

    size_t threads[3];
    for (int axis = 0; axis < 3; axis++) threads[axis] = groupSize_[axis] * launch.groups[axis];
    const auto& enqueue = cl.clEnqueueNDRangeKernel;
    if (const Status status = enqueue.unchecked(stream_.queue, kernel_, 3, {}, threads, groupSize_, 0, {}, {})) {
      // Asked only now, because NVIDIA's driver understates the limit and runs larger groups.
      size_t limit = 0;
      cl.clGetKernelWorkGroupInfo.unchecked(kernel_, stream_.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                            nullptr);
      throw Failure{enqueue.name, status, {}, double(limit)};
    }
  }

 private:
  void setArgument(uint32_t index, const void* value, size_t size) {
    const std::string_view bytes(static_cast<const char*>(value), size);
    if (arguments_[index] == bytes) return;
    arguments_[index].clear();
    cl.clSetKernelArg(kernel_, index, size, value);
    arguments_[index] = bytes;
  }

  const Api& cl = api();
  const Stream& stream_;
  const size_t groupSize_[3];
  bool isFromSource_ = true;
  Handle program_ = nullptr;
  Handle kernel_ = nullptr;
  std::vector<std::string> arguments_;
  uint64_t releases_ = 0;
};

class OpenClDriver final : public Driver {
 public:
  OpenClDriver(Handle platform, Handle device, std::string buildOptions)
      : platform_(platform), stream_{device}, buildOptions_(std::move(buildOptions)) {}

  void open() override {
    [[maybe_unused]] const SignalGuard guard;
    const intptr_t properties[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<intptr_t>(platform_), 0};
    stream_.context = cl.clCreateContext.create(properties, 1, &stream_.device, nullptr, nullptr);
    stream_.queue = cl.clCreateCommandQueue.create(stream_.context, stream_.device, 0);
  }

  void close() override {
    forgetMark();
    for (const auto& [buffer, mapped] : pinned_) {
      if (mapped) cl.clEnqueueUnmapMemObject.unchecked(stream_.queue, buffer, mapped, 0, {}, {});
      cl.clFinish.unchecked(stream_.queue);
      cl.clReleaseMemObject.unchecked(buffer);
    }
    if (stream_.queue) cl.clReleaseCommandQueue.unchecked(stream_.queue);
    if (stream_.context) cl.clReleaseContext.unchecked(stream_.context);
  }

  Memory allocate(size_t size) override {
    const Handle buffer = cl.clCreateBuffer.create(stream_.context, CL_MEM_READ_WRITE, size, nullptr);
    const Memory memory = reinterpret_cast<uintptr_t>(buffer);
    try {
      // Drivers find the memory on first use, and only then admit that there is none.
      clear({memory, 0}, kPatternBytes);
    } catch (const Failure&) {
      release(memory);
      throw;
    }
    return memory;
  }

  void release(Memory memory) override {
    cl.clReleaseMemObject.unchecked(handleOf(memory));
    stream_.releases++;
  }

  uint8_t* pin(size_t size) override {
    const Flags flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
    const Handle buffer = cl.clCreateBuffer.create(stream_.context, flags, size, nullptr);
    void*& mapped = pinned_.emplace_back(buffer, nullptr).second;
    mapped = cl.clEnqueueMapBuffer.create(stream_.queue, buffer, true, CL_MAP_READ_WRITE, 0, size, 0, nullptr, nullptr);
    return static_cast<uint8_t*>(mapped);
  }

  void write(Place target, const void* bytes, size_t size) override {
    cl.clEnqueueWriteBuffer(stream_.queue, handleOf(target.memory), false, target.offset, size, bytes, 0, {}, {});
  }

  void read(void* into, Place source, size_t size) override {
    cl.clEnqueueReadBuffer(stream_.queue, handleOf(source.memory), false, source.offset, size, into, 0, {}, {});
  }

  void copy(Place target, Place source, size_t size) override {
    cl.clEnqueueCopyBuffer(stream_.queue, handleOf(source.memory), handleOf(target.memory), source.offset,
                           target.offset, size, 0, {}, {});
  }

  // A fill stores one pattern at a time, so only the unaligned ends are filled by the byte.
  void clear(Place target, size_t size) override {
    static constexpr uint8_t zeros[kPatternBytes] = {};
    const size_t head = std::min<size_t>(size, (kPatternBytes - target.offset % kPatternBytes) % kPatternBytes);
    const size_t tail = (size - head) % kPatternBytes;
    const auto fill = [&](size_t pattern, size_t start, size_t length) {
      if (length == 0) return;
      cl.clEnqueueFillBuffer(stream_.queue, handleOf(target.memory), zeros, pattern, target.offset + start, length, 0,
                             {}, {});
    };
    fill(1, 0, head);
    fill(kPatternBytes, head, size - head - tail);
    fill(1, size - tail, tail);
  }

  std::unique_ptr<Program> compile(const Source& source, Dim3 groupSize, uint32_t) override {
    auto kernel = std::make_unique<Kernel>(stream_, groupSize);
    kernel->build(source, buildOptions_);
    return kernel;
  }

  void flush() override { cl.clFlush(stream_.queue); }

  void mark() override {
    forgetMark();
    cl.clEnqueueMarkerWithWaitList(stream_.queue, 0, {}, &mark_);
    flush();
  }

  bool passedMark() override {
    Status status = 0;
    cl.clGetEventInfo(mark_, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, {});
    if (status > CL_COMPLETE) return false;
    if (status < CL_COMPLETE) throw Failure{"a command on the device", status};
    // Returns at once. An event's status alone does not promise that the host sees what was read.
    cl.clFinish(stream_.queue);
    return true;
  }

 private:
  static constexpr size_t kPatternBytes = 16;

  void forgetMark() {
    if (mark_) cl.clReleaseEvent.unchecked(std::exchange(mark_, nullptr));
  }

  const Api& cl = api();
  const Handle platform_;
  Stream stream_;
  const std::string buildOptions_;
  Handle mark_ = nullptr;
  std::vector<std::pair<Handle, void*>> pinned_;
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
