// Waking a sleeping thread takes longer than a small kernel runs, so every wait starts with a short spin.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#ifdef _MSC_VER
#include <windows.h>
#endif

namespace lockstep {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;

inline void relaxCore() {
#if defined(_MSC_VER)
  YieldProcessor();
#elif defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Urgent commands, such as a write that tells a running kernel to stop, are about to end other threads' waits.
class Naps {
 public:
  static void take(Duration length) {
    Naps& naps = all();
    std::unique_lock lock(naps.mutex_);
    naps.disturbed_.wait_for(lock, length, [&] { return Clock::now() < naps.wakefulUntil_; });
  }

  static void forbidFor(Duration length) {
    Naps& naps = all();
    std::lock_guard lock(naps.mutex_);
    naps.wakefulUntil_ = Clock::now() + length;
    naps.disturbed_.notify_all();
  }

 private:
  // Never destroyed: threads may still nap while the process exits.
  static Naps& all() {
    static Naps& naps = *new Naps;
    return naps;
  }

  std::mutex mutex_;
  std::condition_variable disturbed_;
  Clock::time_point wakefulUntil_;
};

// Polls for at most `limit`. After `spin` it naps between polls, for a small share of the time waited so far.
template <class Ready>
bool pollUntil(Ready ready, Duration spin, Duration limit = Duration::max()) {
  if (ready()) return true;
  const auto start = Clock::now();
  while (!ready()) {
    const Duration waited = Clock::now() - start;
    if (waited >= limit) return false;
    if (waited < spin) {
      relaxCore();
    } else {
      Naps::take(std::clamp<Duration>(waited / 64, 10us, 1ms));
    }
  }
  return true;
}

template <class Ready>
bool spinUntil(Ready ready, Duration limit) {
  return pollUntil(ready, limit, limit);
}

// For short holds. A thread that polls for work finds the lock still held by the one that brought it, and must not sleep.
class BriefMutex {
 public:
  void lock() {
    if (!spinUntil([this] { return mutex_.try_lock(); }, 20us)) mutex_.lock();
  }

  void unlock() { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

// Lets threads sleep until a condition on atomics holds. Ringing costs one load while nobody sleeps.
class Doorbell {
 public:
  template <class Ready>
  void sleepUntil(Ready ready) {
    std::unique_lock lock(mutex_);
    sleepers_++;
    rung_.wait(lock, ready);
    sleepers_--;
  }

  void ring() {
    if (sleepers_ == 0) return;
    { std::lock_guard waitForSleeper(mutex_); }
    rung_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable rung_;
  std::atomic<int> sleepers_{0};
};

}  // namespace lockstep
