// What the queues of one device share. JavaScript declares an allocation or a program, which takes no driver call, and
// the first queue to need it makes it: so no queue waits for another that is stuck behind a kernel.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "driver.h"
#include "wait.h"

namespace lockstep {

// JavaScript names these objects by their addresses, which a double holds exactly.
template <class T>
double handleOf(T* object) {
  return static_cast<double>(reinterpret_cast<uintptr_t>(object));
}

template <class T>
T& objectAt(double handle) {
  return *reinterpret_cast<T*>(static_cast<uintptr_t>(handle));
}

// Something made once, by any thread. If that failed, the reason fails every command that needs it.
class Once {
 public:
  bool isMade() const { return tried_ && !failure_; }

  template <class Make>
  void ensure(Make make) {
    if (!tried_) {
      std::lock_guard lock(mutex_);
      try {
        if (!tried_) make();
      } catch (const Failure& failure) {
        failure_ = failure;
      }
      tried_ = true;
    }
    if (failure_) throw *failure_;
  }

 private:
  std::mutex mutex_;
  std::atomic<bool> tried_{false};
  std::optional<Failure> failure_;
};

struct Allocation : Once {
  enum class Kind { Owned, Foreign, Host };

  Allocation(Kind kind, size_t size, Memory memory = 0) : kind(kind), size(size), memory(memory) {}

  const Kind kind;
  const size_t size;
  Memory memory;
  // Shared with the array that JavaScript sees, so that neither detaching it nor closing the device frees it early.
  std::shared_ptr<void> host;
};

struct Compiled : Once {
  double id;
  Source source;
  std::unique_ptr<Program> program;
};

// The number of marks that a queue has passed.
using Progress = std::atomic<uint64_t>;

class Device {
 public:
  const std::unique_ptr<Driver> driver;
  Once opened;

  explicit Device(std::unique_ptr<Driver> driver) : driver(std::move(driver)) {}

  template <class... Args>
  Allocation& declareAllocation(Args... args) {
    auto allocation = std::make_unique<Allocation>(args...);
    std::lock_guard lock(mutex_);
    return *(allocations_[allocation.get()] = std::move(allocation));
  }

  // Programs are numbered in order from 0.
  Compiled& declareProgram(Source source) {
    std::lock_guard lock(mutex_);
    Compiled& compiled = programs_.emplace_back();
    compiled.id = double(programs_.size() - 1);
    compiled.source = std::move(source);
    return compiled;
  }

  // No command still uses it.
  void release(Allocation& allocation) {
    giveBack(allocation);
    std::lock_guard lock(mutex_);
    allocations_.erase(&allocation);
  }

  Progress& addQueue() {
    std::lock_guard lock(mutex_);
    queues_++;
    return progress_.emplace_back(0);
  }

  // The last queue to leave releases everything.
  void removeQueue() {
    std::lock_guard lock(mutex_);
    if (--queues_ > 0) return;
    for (const auto& entry : allocations_) giveBack(*entry.second);
    allocations_.clear();
    programs_.clear();
    driver->close();
  }

 private:
  void giveBack(const Allocation& allocation) {
    if (!allocation.isMade()) return;
    if (allocation.kind == Allocation::Kind::Owned) driver->release(allocation.memory);
    if (allocation.kind == Allocation::Kind::Host) driver->unlock(allocation.memory);
  }

  std::mutex mutex_;
  size_t queues_ = 0;
  std::unordered_map<Allocation*, std::unique_ptr<Allocation>> allocations_;
  std::deque<Compiled> programs_;
  std::deque<Progress> progress_;
};

}  // namespace lockstep
