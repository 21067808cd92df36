// The JavaScript face of a queue: `NativeQueue` in src/addon.ts.
#pragma once

#include <napi.h>

#include "native.h"
#include "parallel-copy.h"
#include "queue.h"

namespace lockstep {

inline Napi::Object toJs(Napi::Env env, const Failure& failure) {
  auto object = Napi::Object::New(env);
  object["call"] = failure.call;
  object["code"] = failure.code;
  object["log"] = failure.log;
  object["amount"] = failure.amount;
  return object;
}

inline Napi::Object toJs(Napi::Env env, const Description& description) {
  auto figures = Napi::Object::New(env);
  for (const auto& [name, value] : description.figures) figures[name] = value;
  auto object = Napi::Object::New(env);
  object["figures"] = figures;
  object["binary"] = Napi::Buffer<char>::Copy(env, description.binary.data(), description.binary.size());
  return object;
}

template <class Read>
auto listOf(Napi::Value list, Read read) {
  std::vector<decltype(read(list))> items;
  const auto array = list.As<Napi::Array>();
  for (uint32_t i = 0; list.IsArray() && i < array.Length(); i++) items.push_back(read(array.Get(i)));
  return items;
}

// The bytes of a string or a Uint8Array, or none.
inline std::string bytesOf(Napi::Value value) {
  if (value.IsString()) return value.As<Napi::String>();
  if (!value.IsTypedArray()) return {};
  const auto bytes = value.As<Napi::Uint8Array>();
  return {bytes.Data(), bytes.Data() + bytes.ElementLength()};
}

inline NativeSource nativeSourceOf(Napi::Object kernel) {
  const auto field = [](Napi::Value object, const char* name) { return object.As<Napi::Object>().Get(name); };
  const auto text = [&](Napi::Value object, const char* name) { return bytesOf(field(object, name)); };
  const auto count = [&](Napi::Value object, const char* name) { return field(object, name).ToNumber().Uint32Value(); };
  const auto module = [&](Napi::Value m) {
    return NativeModule{text(m, "target"), text(m, "language"), text(m, "code"), text(m, "entry"),
                        listOf(field(m, "options"), bytesOf), listOf(field(m, "entries"), bytesOf),
                        field(m, "isChecked").ToBoolean()};
  };
  const auto piece = [&](Napi::Value p) {
    return NativeArgument::Piece{count(p, "word"), count(p, "offset"), count(p, "bytes")};
  };
  const auto argument = [&](Napi::Value a) {
    using Kind = NativeArgument::Kind;
    const Kind kind = text(a, "kind") == "buffer" ? Kind::Buffer : text(a, "kind") == "shared" ? Kind::Shared : Kind::Value;
    return NativeArgument{kind, text(a, "name"), text(a, "scalar"), count(a, "word"), count(a, "buffer"),
                          count(a, kind == Kind::Shared ? "elementBytes" : "bytes"), listOf(field(a, "pieces"), piece)};
  };
  return {listOf(kernel.Get("modules"), module), listOf(kernel.Get("arguments"), argument)};
}

inline TensorMap tensorMapOf(Napi::Value map) {
  const auto field = [&](const char* name) { return map.As<Napi::Object>().Get(name); };
  const auto number = [](Napi::Value value) { return value.ToNumber().Uint32Value(); };
  const auto count = [&](Napi::Value value) -> TensorMap::Count {
    if (!value.IsObject()) return {std::nullopt, number(value)};
    return {number(value.As<Napi::Object>().Get("word")), number(value.As<Napi::Object>().Get("factor"))};
  };
  return {number(field("buffer")),       number(field("dataType")),       number(field("elementBytes")),
          count(field("offset")),        listOf(field("sizes"), count), listOf(field("strides"), count),
          listOf(field("box"), number)};
}

inline Patch patchOf(Napi::Value patch) {
  return {bytesOf(patch.As<Napi::Object>().Get("from")), bytesOf(patch.As<Napi::Object>().Get("to"))};
}

// Exports a function whose refused driver calls reach JavaScript as errors with a `failure` property.
template <class Function>
void exportFunction(Napi::Object exports, const char* name, Function function) {
  exports[name] = Napi::Function::New(exports.Env(), [function](const Napi::CallbackInfo& info) -> Napi::Value {
    try {
      return function(info);
    } catch (const Failure& failure) {
      auto error = Napi::Error::New(info.Env(), failure.call);
      error.Set("failure", toJs(info.Env(), failure));
      throw error;
    }
  });
}

using DriverFactory = std::unique_ptr<Driver> (*)(Napi::Object device);

template <DriverFactory makeDriver>
class QueueBinding : public Napi::ObjectWrap<QueueBinding<makeDriver>> {
 public:
  static void exportFrom(Napi::Object exports) {
    keepAddonLoaded();
    using Self = QueueBinding;
    exports["chunkBytes"] = double(Staging::kChunkBytes);
    exports["Queue"] = Self::DefineClass(exports.Env(), "Queue", {
        Self::InstanceMethod("submit", &Self::submit),
        Self::InstanceMethod("progress", &Self::progress),
        Self::InstanceMethod("declareAllocation", &Self::declareAllocation),
        Self::InstanceMethod("declarePinned", &Self::declarePinned),
        Self::InstanceMethod("declareProgram", &Self::declareProgram),
        Self::InstanceMethod("declareNative", &Self::declareNative),
        Self::InstanceMethod("addressOf", &Self::addressOf),
        Self::InstanceMethod("addPressure", &Self::addPressure),
        Self::InstanceMethod("allocationStatus", &Self::allocationStatus),
        Self::InstanceMethod("takeReply", &Self::takeReply),
        Self::InstanceMethod("wakeOnReply", &Self::wakeOnReply),
        Self::InstanceMethod("abandon", &Self::abandon),
    });
  }

  explicit QueueBinding(const Napi::CallbackInfo& info) : Napi::ObjectWrap<QueueBinding>(info) {
    auto command = info[2].As<Napi::Float64Array>();
    commandArray_ = Napi::Persistent(command);
    command_ = command.Data();
    const std::chrono::microseconds spin(info[1].As<Napi::Number>().Int64Value());
    const auto device = info[4].IsObject() ? QueueBinding::Unwrap(info[4].As<Napi::Object>())->queue().device()
                                           : std::make_shared<Device>(makeDriver(info[0].As<Napi::Object>()));
    link_->queue = Queue::start(device, spin, info[5].ToBoolean());
    // The finalizer also runs when a worker is terminated, and the function must not be called after it.
    wake_ = Wake::New(info.Env(), info[3].As<Napi::Function>(), "lockstep", 0, 1, static_cast<void*>(nullptr),
                      [link = link_](Napi::Env, void*, void*) { link->abandon(true); });
    wake_.Unref(info.Env());
  }

 private:
  static void callWake(Napi::Env env, Napi::Function wake, void*, void*) {
    if (env) wake.Call({});
  }
  using Wake = Napi::TypedThreadSafeFunction<void, void, callWake>;

  // Shared with the finalizer, which may run before or after this object's destructor.
  struct Link {
    std::shared_ptr<Queue> queue;

    void abandon(bool release) {
      if (queue) std::exchange(queue, nullptr)->abandon(release);
    }
  };

  Queue& queue() {
    if (!link_->queue) throw Napi::Error::New(this->Env(), "the device was closed, as the process is exiting");
    return *link_->queue;
  }

  static size_t sizeOf(Napi::Value number) { return size_t(number.As<Napi::Number>().Int64Value()); }

  Napi::Value progress(const Napi::CallbackInfo& info) {
    return Napi::Number::New(info.Env(), handleOf(&queue().progress()));
  }

  Napi::Value declareAllocation(const Napi::CallbackInfo& info) {
    bool isExact;
    const Memory foreign = info[1].IsBigInt() ? info[1].As<Napi::BigInt>().Uint64Value(&isExact) : 0;
    const auto kind = foreign ? Allocation::Kind::Foreign : Allocation::Kind::Owned;
    return Napi::Number::New(info.Env(), handleOf(&queue().device()->declareAllocation(kind, sizeOf(info[0]), foreign)));
  }

  Napi::Value declarePinned(const Napi::CallbackInfo& info) {
    // Pages are locked whole, so none may be shared with other memory.
    constexpr size_t kPageBytes = 64 << 10;
    const auto roundUp = [](size_t bytes) { return (bytes + kPageBytes - 1) / kPageBytes * kPageBytes; };
    const Napi::Env env = info.Env();
    const size_t size = sizeOf(info[0]);
    using Host = std::shared_ptr<void>;
    const Host host(std::calloc(roundUp(size) + kPageBytes, 1), std::free);
    if (!host) return env.Undefined();
    const uintptr_t address = roundUp(reinterpret_cast<uintptr_t>(host.get()));
    auto pinned = Napi::Object::New(env);
    try {
      pinned["buffer"] = Napi::ArrayBuffer::New(env, reinterpret_cast<void*>(address), size, [host](Napi::Env, void*) {});
    } catch (const Napi::Error&) {
      // Electron allows no arrays in outside memory.
      return env.Undefined();
    }
    Allocation& allocation = queue().device()->declareAllocation(Allocation::Kind::Host, roundUp(size), address);
    allocation.host = host;
    pinned["id"] = handleOf(&allocation);
    return pinned;
  }

  Napi::Value declareProgram(const Napi::CallbackInfo& info) {
    const auto binary = info[1].As<Napi::Uint8Array>();
    const auto count = [&](size_t i) { return uint32_t(sizeOf(info[i])); };
    Source source{info[0].As<Napi::String>(), {binary.Data(), binary.Data() + binary.ElementLength()},
                  {count(2), count(3), count(4)}, count(5), listOf(info[6], tensorMapOf), listOf(info[7], patchOf)};
    return Napi::Number::New(info.Env(), handleOf(&queue().device()->declareProgram(std::move(source))));
  }

  Napi::Value declareNative(const Napi::CallbackInfo& info) {
    Source source{};
    source.native = std::make_shared<NativeSource>(nativeSourceOf(info[0].As<Napi::Object>()));
    return Napi::Number::New(info.Env(), handleOf(&queue().device()->declareProgram(std::move(source))));
  }

  Napi::Value addressOf(const Napi::CallbackInfo& info) {
    queue();
    const auto& allocation = objectAt<Allocation>(info[0].As<Napi::Number>());
    return Napi::BigInt::New(info.Env(), uint64_t(allocation.isMade() ? allocation.memory : 0));
  }

  void addPressure(const Napi::CallbackInfo& info) {
    Napi::MemoryManagement::AdjustExternalMemory(info.Env(), info[0].As<Napi::Number>().Int64Value());
  }

  void submit(const Napi::CallbackInfo& info) {
    Queue* queue = link_->queue.get();
    if (!queue) return;
    if (info.Length() == 0) return queue->submit(command_, std::nullopt);
    const auto bytes = info[0].As<Napi::Uint8Array>();
    const size_t size = bytes.ElementLength();
    const bool isWrite = static_cast<Opcode>(int(command_[1])) == Opcode::Write;
    Block block = isWrite ? queue->staging.take(size) : Block::onHeap(size);
    if (block.bytes) (*copy_)(block.bytes.get(), bytes.Data(), size);
    queue->submit(command_, std::move(block));
  }

  Napi::Value allocationStatus(const Napi::CallbackInfo& info) {
    return Napi::Number::New(info.Env(), link_->queue ? link_->queue->allocationStatus() : 0);
  }

  Napi::Value takeReply(const Napi::CallbackInfo& info) {
    const Napi::Env env = info.Env();
    const std::chrono::microseconds patience(info[1].As<Napi::Number>().Int64Value());
    const auto reply = link_->queue ? link_->queue->takeReply(patience) : std::nullopt;
    if (!reply) return env.Undefined();
    if (std::exchange(referenced_, false)) wake_.Unref(env);

    if (reply->description) return toJs(env, *reply->description);
    if (const Block& block = reply->block; block.bytes) {
      auto into = info[0].As<Napi::Uint8Array>();
      // A detached or shrunk array has lost its length.
      if (into.ElementLength() == block.size) (*copy_)(into.Data(), block.bytes.get(), block.size);
    }
    if (reply->reports.empty()) return env.Null();
    auto reports = Napi::Array::New(env);
    for (const Report& report : reply->reports) {
      Napi::Object object = toJs(env, report.failure);
      if (report.ticket) object["ticket"] = *report.ticket;
      if (report.program) object["program"] = *report.program;
      reports[reports.Length()] = object;
    }
    return reports;
  }

  void wakeOnReply(const Napi::CallbackInfo& info) {
    if (!link_->queue) return;
    if (!std::exchange(referenced_, true)) wake_.Ref(info.Env());
    link_->queue->whenReplied([wake = wake_] { wake.NonBlockingCall(); });
  }

  void abandon(const Napi::CallbackInfo& info) {
    if (!link_->queue) return;
    link_->abandon(info[0].ToBoolean());
    wake_.Release();
    copy_.reset();
  }

  const std::shared_ptr<Link> link_ = std::make_shared<Link>();
  Napi::Reference<Napi::Float64Array> commandArray_;
  const double* command_;
  Wake wake_;
  bool referenced_ = false;
  std::optional<ParallelCopy> copy_{std::in_place};
};

}  // namespace lockstep
