// What queues need from a driver. Every method runs on a queue's thread, so any of them may block. They throw a
// `Failure`, but for those that let go of something.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "library.h"

namespace lockstep {

// A refused call. TypeScript turns it into an error: see `NativeFailure` in src/addon.ts.
struct Failure {
  const char* call;
  int code = 0;
  std::string log = {};
  double amount = 0;
};

// A function of the driver, found by name.
template <class Signature>
struct Entry;

template <class Result, class... Params>
struct Entry<Result(Params...)> {
  const char* name;
  Result(DRIVER_CALL* unchecked)(Params...);

  Entry(const Library& library, const char* symbol)
      : name(symbol), unchecked(reinterpret_cast<decltype(unchecked)>(library.find(symbol))) {}

  void check(int status) const {
    if (status != 0) throw Failure{name, status};
  }

  // For a function that returns its status.
  void operator()(Params... args) const { check(unchecked(args...)); }

  // For a function that returns an object, and its status through a last parameter.
  template <class... Args>
  Result create(Args... args) const {
    int status = 0;
    const Result result = unchecked(args..., &status);
    check(status);
    return result;
  }
};

using Dim3 = std::array<uint32_t, 3>;
// A device pointer, or the driver's handle for an allocation.
using Memory = uint64_t;

struct Place {
  Memory memory;
  uint64_t offset;
};

class Program;

struct Launch {
  Program* program;
  Dim3 groups;
  std::vector<Place> buffers;
  const void* words;
  size_t wordBytes;
};

// What a driver says about a compiled kernel: `Description` in src/addon.ts.
struct Description {
  // Only those that it knows, by their names in core's `KernelResources`.
  std::vector<std::pair<const char*, double>> figures;
  std::string binary;
};

// `TensorMap` in src/addon.ts.
struct TensorMap {
  struct Count {
    // Which of the launch's words the factor multiplies, if any.
    std::optional<uint32_t> word;
    uint32_t factor;
  };
  uint32_t buffer, dataType, elementBytes;
  Count offset;
  std::vector<Count> sizes, strides;
  std::vector<uint32_t> box;
};

// `Patch` in src/addon.ts.
struct Patch {
  std::string from, to;
};

struct NativeSource;

struct Source {
  std::string text;
  // What an earlier `Program::binary` gave for the same text, or empty.
  std::string binary;
  Dim3 groupSize;
  uint32_t dynamicSharedBytes;
  std::vector<TensorMap> tensorMaps;
  std::vector<Patch> patches;
  // If present, the other fields are unused.
  std::shared_ptr<const NativeSource> native = {};
};

class Program {
 public:
  virtual ~Program() = default;
  virtual bool isNative() const { return false; }
  virtual Description resources() = 0;
  // Empty if the driver gives none, or if the program was itself made from one.
  virtual std::string binary() { return {}; }
};

// Takes the commands that need no host memory, in order.
class Commands {
 public:
  virtual ~Commands() = default;
  virtual void copy(Place target, Place source, size_t size) = 0;
  virtual void clear(Place target, size_t size) = 0;
  virtual void launch(const Launch& launch) = 0;
};

// Gathers commands, to run them many times on the stream that made it. Those runs may outlive it.
class Graph : public Commands {
 public:
  // Follows the last command.
  virtual void instantiate() = 0;
  // Replaces the words of the launch at this place among the commands, for later runs.
  virtual void update(size_t place, const Launch& launch) = 0;
  virtual void run() = 0;
};

// One in-order stream, used by one thread. It is idle when it is destroyed.
class Stream : public Commands {
 public:
  // Page-locked host memory that lasts as long as the stream.
  virtual uint8_t* pin(size_t size) = 0;
  // The host memory stays valid until the stream has passed a later mark.
  virtual void write(Place target, const void* bytes, size_t size) = 0;
  virtual void read(void* into, Place source, size_t size) = 0;

  // Starts the commands that the driver is holding back.
  virtual void flush() = 0;
  // Marks the present end of the stream. No command is enqueued between this and `passedMark`.
  virtual void mark() = 0;
  virtual bool passedMark() = 0;

  // Notes the device's time when the stream gets here.
  virtual void stamp() = 0;
  // On an idle stream: the stamps since the last call, in milliseconds.
  virtual std::vector<double> takeStamps() = 0;

  // Only for a driver whose `Dialect` has graphs.
  virtual std::unique_ptr<Graph> createGraph() { return nullptr; }
};

// One device, used by the threads of all its streams at once.
class Driver {
 public:
  virtual ~Driver() = default;
  virtual void open() = 0;
  // Follows the release of all memory, programs and streams, and an `open` that may have failed midway.
  virtual void close() = 0;
  // The first call of each thread after `open`.
  virtual std::unique_ptr<Stream> openStream(bool isUrgent) = 0;

  virtual Memory allocate(size_t size) = 0;
  // No enqueued command still uses the memory.
  virtual void release(Memory memory) = 0;
  virtual std::unique_ptr<Program> compile(const Source& source) = 0;

  // Only for a driver whose `Dialect` has pointers. Whole pages of locked host memory can be copied like the device's.
  virtual void lock(Memory, size_t) {}
  virtual void unlock(Memory) {}
  // Throws unless the device can reach all these bytes.
  virtual void checkForeign(Memory, size_t) {}
};

}  // namespace lockstep
