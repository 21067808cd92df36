// A thread that makes every driver call for one stream, so that JavaScript never waits on a driver.
#pragma once

#include <deque>
#include <functional>

#include "executor.h"
#include "exit.h"

namespace lockstep {

// The public methods are for the JavaScript thread.
class Queue {
 public:
  Staging staging;

  // `spin` is how long the thread polls a busy device before it starts to nap.
  static std::shared_ptr<Queue> start(std::shared_ptr<Device> device, Duration spin, bool isUrgent) {
    std::shared_ptr<Queue> queue(new Queue(std::move(device), spin));
    queue->thread_ = std::thread([queue, isUrgent] {
      const DriverThread counted;
      queue->serve(isUrgent);
      // Destructors must not call the driver for what was left unreleased.
      if (!queue->isClosed_) new std::shared_ptr<Queue>(queue);
      queue->ended_ = true;
    });
    return queue;
  }

  const std::shared_ptr<Device>& device() const { return executor_.device; }
  Progress& progress() { return executor_.progress; }

  // `command` starts with its own length.
  void submit(const double* command, std::optional<Block> payload) {
    {
      std::lock_guard lock(inboxMutex_);
      inbox_.commands.insert(inbox_.commands.end(), command, command + size_t(*command));
      if (payload) inbox_.payloads.push_back(std::move(*payload));
      submitted_++;
    }
    doorbell_.ring();

    // Keeps pace with a driver that is slower than JavaScript, but not with a device that is.
    if (submitted_ % 16 == 0 && submitted_ - executed_ > kMaxBacklog) {
      const uint64_t goal = executed_ + 16;
      waitBriefly([&] { return executed_ >= goal; }, 100us);
    }
  }

  // The status of the Allocate just submitted, or 0 if the thread cannot get to it at once.
  int allocationStatus() {
    const auto done = [&] { return executed_ == submitted_; };
    waitBriefly([&] { return done() || executor_.waiting; }, 10ms);
    return done() ? executor_.allocationStatus.load() : 0;
  }

  std::optional<Reply> takeReply(Duration patience) {
    const auto ready = [this] { return replyCount_ > 0; };
    if (!ready() && (patience == patience.zero() || !pollUntil(ready, kIdleSpin, patience))) return std::nullopt;
    std::lock_guard lock(outboxMutex_);
    Reply reply = std::move(outbox_.front());
    outbox_.pop_front();
    replyCount_--;
    return reply;
  }

  // Calls `wake` once, on either thread, as soon as there is a reply.
  void whenReplied(std::function<void()> wake) {
    std::lock_guard lock(outboxMutex_);
    wake_ = std::move(wake);
    if (!outbox_.empty()) wakeOnce();
  }

  // Drops the commands not yet started and lets the thread end by itself. At exit, releasing would only take time.
  void abandon(bool release) {
    whenReplied([] {});
    releaseWhenAbandoned_ = release;
    executor_.abandoned = true;
    doorbell_.ring();
    if (pollUntil([&] { return ended_.load(); }, 50us, 200ms)) return thread_.join();
    thread_.detach();
    DriverThread::guardExit();
  }

 private:
  static constexpr uint64_t kMaxBacklog = 4096;
  static constexpr size_t kMaxKeptFields = 1 << 18;
  static constexpr Duration kIdleSpin = 100us;

  struct Batch {
    std::vector<double> commands;
    std::deque<Block> payloads;
  };

  Queue(std::shared_ptr<Device> device, Duration spin) : executor_(std::move(device), staging, spin) {}

  // After one wait in vain, there are no more until the thread has moved.
  template <class Ready>
  void waitBriefly(Ready ready, Duration limit) {
    if (executed_ != stalledAt_ && !pollUntil(ready, 100us, limit)) stalledAt_ = executed_;
  }

  void wakeOnce() {
    if (wake_) std::exchange(wake_, nullptr)();
  }

  void serve(bool isUrgent) {
    executor_.open(isUrgent);
    Batch batch;
    while (awaitCommands()) {
      {
        std::lock_guard lock(inboxMutex_);
        std::swap(batch, inbox_);
      }
      if (isUrgent) Naps::forbidFor(500us);
      if ((isClosed_ = !execute(batch))) return;
      if (batch.commands.capacity() > kMaxKeptFields) batch = {};
      batch.commands.clear();
    }
    isClosed_ = releaseWhenAbandoned_;
    isClosed_ ? executor_.close() : executor_.settle();
  }

  // False once abandoned.
  bool awaitCommands() {
    const auto wanted = [&] { return submitted_ != executed_ || executor_.abandoned; };
    const bool busy = spinUntil(wanted, kIdleSpin);
    if (const auto now = Clock::now(); !busy || now - flushedAt_ > kIdleSpin) {
      executor_.flush();
      flushedAt_ = now;
    }
    if (!busy) {
      if (executor_.holdsRetiredMemory()) executor_.settleUnless(wanted);
      doorbell_.sleepUntil(wanted);
    }
    return !executor_.abandoned;
  }

  // False once closed.
  bool execute(Batch& batch) {
    for (size_t at = 0; at < batch.commands.size() && !executor_.abandoned;) {
      Fields fields{&batch.commands[at]};
      at += fields.integer();
      const auto opcode = static_cast<Opcode>(fields.integer());
      const double ticket = *fields.next++;
      Block payload;
      if (opcode == Opcode::Write || opcode == Opcode::CreateGraph) {
        payload = std::move(batch.payloads.front());
        batch.payloads.pop_front();
      }
      auto reply = executor_.run(opcode, ticket, fields, std::move(payload));
      executed_++;
      if (reply) {
        std::lock_guard lock(outboxMutex_);
        outbox_.push_back(std::move(*reply));
        replyCount_++;
        wakeOnce();
      }
      if (opcode == Opcode::Close) return false;
    }
    return true;
  }

  Executor executor_;
  std::thread thread_;
  Doorbell doorbell_;
  Clock::time_point flushedAt_;

  BriefMutex inboxMutex_;
  Batch inbox_;
  std::atomic<uint64_t> submitted_{0};
  std::atomic<uint64_t> executed_{0};
  uint64_t stalledAt_ = UINT64_MAX;

  BriefMutex outboxMutex_;
  std::deque<Reply> outbox_;
  std::atomic<size_t> replyCount_{0};
  std::function<void()> wake_;

  std::atomic<bool> releaseWhenAbandoned_{false};
  bool isClosed_ = false;
  std::atomic<bool> ended_{false};
};

}  // namespace lockstep
