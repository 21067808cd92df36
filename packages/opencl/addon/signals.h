// PoCL and its LLVM replace the process's signal handlers, which breaks `process.on('SIGTERM')` and the traps of
// WebAssembly. Lockstep's kernels need none of them: they never divide by zero.
#pragma once

#ifndef _WIN32
#include <dlfcn.h>
#include <signal.h>

// From the libuv inside Node.
extern "C" int uv_signal_stop(void* handle);
#endif

namespace opencl {

// Undoes, at the end of its scope, every handler that a driver installed during it.
class SignalGuard {
#ifndef _WIN32
 public:
  SignalGuard() {
    for (int number = 1; number < kSignals; number++) sigaction(number, nullptr, &saved_[number]);
  }

  ~SignalGuard() {
    for (int number = 1; number < kSignals; number++) {
      struct sigaction now;
      if (sigaction(number, nullptr, &now) != 0 || now.sa_handler == saved_[number].sa_handler) continue;
      if (isForeign(now)) sigaction(number, &saved_[number], nullptr);
    }
  }

 private:
  static constexpr int kSignals = 32;

  // JavaScript may add or remove a listener meanwhile, on another thread; libuv makes those changes.
  static bool isForeign(const struct sigaction& action) {
    Dl_info handler, libuv;
    return dladdr(reinterpret_cast<void*>(action.sa_handler), &handler) &&
           dladdr(reinterpret_cast<void*>(&uv_signal_stop), &libuv) && handler.dli_fbase != libuv.dli_fbase;
  }

  struct sigaction saved_[kSignals] = {};
#endif
};

}  // namespace opencl
