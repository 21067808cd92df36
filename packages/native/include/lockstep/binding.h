// The JavaScript face of a queue: `NativeQueue` in src/addon.ts.
#pragma once

#include <napi.h>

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
    link_->queue = Queue::start(makeDriver(info[0].As<Napi::Object>()), spin);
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
    const auto reply = link_->queue ? link_->queue->takeReply() : std::nullopt;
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
