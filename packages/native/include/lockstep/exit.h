// A process may exit while a driver is compiling or running a kernel. The driver's exit handlers would then free its
// state under its own threads, or wait for the kernel, so they are skipped where the C library allows it.
#pragma once

#include <atomic>
#include <cstdio>
#include <cstdlib>

// From the libuv inside Node.
extern "C" int uv_tty_reset_mode();

namespace lockstep {

// Counts the threads that have work in a driver, across all workers.
class DriverThread {
 public:
  DriverThread() { count_++; }
  ~DriverThread() { count_--; }

  // Handlers run in reverse order of registration, so this is called as late as possible.
  static void guardExit() {
#ifdef __GLIBC__
    on_exit(
        [](int status, void*) {
          if (count_ == 0) return;
          uv_tty_reset_mode();
          std::fflush(nullptr);
          std::_Exit(status);
        },
        nullptr);
#endif
  }

 private:
  static inline std::atomic<int> count_{0};
};

}  // namespace lockstep
