// Code that a driver runs untouched: `NativeKernel` in core's backend.ts.
#pragma once

#include <cstring>
#include <map>
#include <mutex>

#include "driver.h"

namespace lockstep {

struct NativeModule {
  std::string target, language, code, entry;
  std::vector<std::string> options, entries;
  bool isChecked;
};

struct NativeArgument {
  struct Piece {
    uint32_t word, offset, bytes;
  };
  enum class Kind { Buffer, Shared, Value } kind;
  std::string name;
  // Empty unless it is, or points to, a scalar of known type.
  std::string scalar;
  uint32_t word, buffer;
  // Of a value, or of an element of shared memory.
  uint32_t bytes;
  std::vector<Piece> pieces;

  uint32_t wordIn(const Launch& launch) const { return static_cast<const uint32_t*>(launch.words)[word]; }

  void gather(const Launch& launch, uint8_t* into) const {
    std::memset(into, 0, bytes);
    for (const Piece& piece : pieces) {
      std::memcpy(into + piece.offset, static_cast<const uint32_t*>(launch.words) + piece.word, piece.bytes);
    }
  }
};

struct NativeSource {
  // The best first.
  std::vector<NativeModule> modules;
  std::vector<NativeArgument> arguments;

  // Calls `attempt` on each module until one does not throw. `nameOf` spells a status.
  template <class Attempt, class NameOf>
  void loadFirst(Attempt attempt, NameOf nameOf) const {
    std::string log;
    for (const NativeModule& module : modules) {
      log += "- " + module.target + ": ";
      try {
        return attempt(module);
      } catch (const Failure& failure) {
        log += failure.code ? failure.call + (" failed with " + nameOf(failure.code)) : failure.call;
        log += "\n" + failure.log + (failure.log.empty() || failure.log.back() == '\n' ? "" : "\n");
      }
    }
    throw Failure{"load", 0, log};
  }
};

// The words begin with the numbers of threads, which fill whole groups.
inline Dim3 groupSizeOf(const Launch& launch) {
  const auto* threads = static_cast<const uint32_t*>(launch.words);
  return {threads[0] / launch.groups[0], threads[1] / launch.groups[1], threads[2] / launch.groups[2]};
}

// A module is built once for all its kernels, which must see the same global variables.
template <class Built>
class ModuleCache {
 public:
  template <class Build>
  Built& get(const NativeModule& module, Build build) {
    std::lock_guard lock(mutex_);
    auto& entry = entries_[{module.code, module.options, module.entries}];
    if (!entry) entry = build();
    return *entry;
  }

  void clear() { entries_.clear(); }

 private:
  using Strings = std::vector<std::string>;
  std::mutex mutex_;
  std::map<std::tuple<std::string, Strings, Strings>, std::unique_ptr<Built>> entries_;
};

}  // namespace lockstep
