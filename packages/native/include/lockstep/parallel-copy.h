// A memcpy on several threads: one core moves only a fraction of what the bus to a GPU carries.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "wait.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#define LOCKSTEP_STREAMING_STORES
#endif

namespace lockstep {

// Stores past the cache where it can, which spares reading the target before it is overwritten.
inline void streamBytes(uint8_t* target, const uint8_t* source, size_t size) {
  size_t done = 0;
#ifdef LOCKSTEP_STREAMING_STORES
  constexpr size_t kLineBytes = 64;
  done = std::min(size, (kLineBytes - reinterpret_cast<uintptr_t>(target) % kLineBytes) % kLineBytes);
  std::memcpy(target, source, done);
  for (; done + kLineBytes <= size; done += kLineBytes) {
    const auto* from = reinterpret_cast<const __m128i*>(source + done);
    auto* to = reinterpret_cast<__m128i*>(target + done);
    for (int i = 0; i < 4; i++) _mm_stream_si128(to + i, _mm_loadu_si128(from + i));
  }
  _mm_sfence();
#endif
  std::memcpy(target + done, source + done, size - done);
}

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
    static const size_t threads = std::min(kMaxThreads, std::thread::hardware_concurrency() * 3 / 4);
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
  static constexpr unsigned kMaxThreads = 12;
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
      streamBytes(target_ + start, source_ + start, std::min(kSliceBytes, size_ - start));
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
