// A memcpy on several threads: one core moves only a fraction of what the bus to a GPU carries.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "wait.h"

namespace lockstep {

class ParallelCopy {
 public:
  ~ParallelCopy() {
    stopping_ = true;
    doorbell_.ring();
    for (auto& helper : helpers_) helper.join();
  }

  // Helpers touch the memory only until this returns, so it may belong to JavaScript.
  void operator()(uint8_t* target, const uint8_t* source, size_t size) {
    if (size < 4 * kSliceBytes) {
      std::memcpy(target, source, size);
      return;
    }
    static const size_t threads = std::min(kMaxThreads, std::thread::hardware_concurrency() / 2);
    while (helpers_.size() + 1 < threads) helpers_.emplace_back([this] { help(); });

    target_ = target;
    source_ = source;
    size_ = size;
    const size_t slices = (size + kSliceBytes - 1) / kSliceBytes;
    unfinished_ = slices;
    unclaimed_ = slices;
    doorbell_.ring();
    copySlices();
    pollUntil([this] { return unfinished_ == 0; }, kSpin);
  }

 private:
  static constexpr size_t kSliceBytes = 256 << 10;
  static constexpr unsigned kMaxThreads = 8;
  static constexpr Duration kSpin = 500us;

  void help() {
    const auto wanted = [this] { return unclaimed_ > 0 || stopping_; };
    while (!stopping_) {
      copySlices();
      if (!spinUntil(wanted, kSpin)) doorbell_.sleepUntil(wanted);
    }
  }

  void copySlices() {
    for (size_t left = unclaimed_; left > 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      const size_t start = (left - 1) * kSliceBytes;
      std::memcpy(target_ + start, source_ + start, std::min(kSliceBytes, size_ - start));
      unfinished_--;
    }
  }

  uint8_t* target_ = nullptr;
  const uint8_t* source_ = nullptr;
  size_t size_ = 0;
  std::atomic<size_t> unclaimed_{0};
  std::atomic<size_t> unfinished_{0};
  std::atomic<bool> stopping_{false};
  Doorbell doorbell_;
  std::vector<std::thread> helpers_;
};

}  // namespace lockstep
