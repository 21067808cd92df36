// Runs commands against a driver, on the queue's thread. src/commands.ts gives the layout of each.
#pragma once

#include <cstring>
#include <optional>
#include <utility>

#include "driver.h"
#include "staging.h"

namespace lockstep {

enum class Opcode { Allocate, Free, Write, Read, Copy, Clear, Compile, Launch, Finish, Close, Describe };

// Reads a command's fields in order.
struct Fields {
  const double* next;

  uint64_t integer() { return static_cast<uint64_t>(*next++); }
  Dim3 dim3() { return {uint32_t(integer()), uint32_t(integer()), uint32_t(integer())}; }
};

struct Report {
  Failure failure;
  // Absent when the device is lost.
  std::optional<double> ticket;
  std::optional<double> program;
};

// What JavaScript gets back, one for each Read, Finish, Close and Describe.
struct Reply {
  Block block;
  std::vector<Report> reports;
  std::optional<Description> description = {};
};

class Executor {
 public:
  // Whether the thread is waiting for the device, and so will not get to a new command soon.
  std::atomic<bool> waiting{false};
  // The driver's status for the latest Allocate.
  std::atomic<int> allocationStatus{0};

  Executor(std::unique_ptr<Driver> driver, Staging& staging, Duration spin)
      : driver_(std::move(driver)), staging_(staging), spin_(spin) {}

  void open() {
    orLoseDevice([&] { driver_->open(); });
  }

  std::optional<Reply> run(Opcode opcode, double ticket, Fields fields, Block payload) {
    if (opcode == Opcode::Finish) return finish();
    if (opcode == Opcode::Describe) return Reply{{}, {}, describe(fields)};
    if (opcode == Opcode::Close) {
      close();
      return Reply{};
    }
    Reply reply;
    program_.reset();
    if (opcode == Opcode::Allocate) allocationStatus = 0;
    try {
      if (opcode == Opcode::Free) {
        retire(fields);
      } else if (!lost_) {
        dispatch(opcode, fields, payload, reply);
      }
    } catch (const Failure& failure) {
      reports_.push_back({failure, ticket, program_});
    }
    // Some drivers queue without limit, at far more bytes a command than we do.
    if (unsettled_ >= kMaxUnsettled) settle();
    return opcode == Opcode::Read ? std::optional(std::move(reply)) : std::nullopt;
  }

  void flush() {
    if (unsettled_) orLoseDevice([&] { driver_->flush(); });
  }

  bool holdsRetiredMemory() const { return retiredBytes_ > 0; }

  // Waits until the device is idle, then releases what was kept for its sake. Polling, unlike the drivers' own waits,
  // neither burns a core through a long kernel nor holds their locks.
  template <class Interrupted>
  void settleUnless(Interrupted interrupted) {
    bool passed = !unsettled_;
    if (!passed) {
      waiting = true;
      orLoseDevice([&] {
        driver_->mark();
        pollUntil([&] { return (passed = driver_->passedMark()) || interrupted(); }, spin_);
      });
      waiting = false;
    }
    if (!passed && !lost_) return;
    unsettled_ = 0;
    for (const Memory memory : retiredMemory_) driver_->release(memory);
    retiredMemory_.clear();
    retiredBlocks_.clear();
    retiredBytes_ = 0;
  }

  void settle() {
    settleUnless([] { return false; });
  }

  void close() {
    for (Allocation& allocation : allocations_) retire(allocation);
    settle();
    programs_.clear();
    driver_->close();
  }

 private:
  static constexpr size_t kMaxUnsettled = 4096;
  static constexpr size_t kMaxRetiredBytes = 256 << 20;

  // One that could not be made keeps the reason, and fails every command that names it.
  struct Allocation {
    Memory memory = 0;
    size_t size = 0;
    std::optional<Failure> failure;
  };
  struct Compiled {
    std::unique_ptr<Program> program;
    std::optional<Failure> failure;
  };

  template <class Action>
  void orLoseDevice(Action action) {
    try {
      if (!lost_) action();
    } catch (const Failure& failure) {
      lost_ = failure;
    }
  }

  void dispatch(Opcode opcode, Fields& fields, Block& payload, Reply& reply) {
    switch (opcode) {
      case Opcode::Allocate: return allocate(fields);
      case Opcode::Write: return write(fields, std::move(payload));
      case Opcode::Read: return read(fields, reply);
      case Opcode::Copy: return copy(fields);
      case Opcode::Clear: return clear(fields);
      case Opcode::Compile: return compile(fields, payload);
      default: return launch(fields);
    }
  }

  // The driver, for a call that puts work on its stream.
  Driver& stream() {
    unsettled_++;
    return *driver_;
  }

  Place place(Fields& fields) {
    const Allocation& allocation = allocations_[fields.integer()];
    if (allocation.failure) throw *allocation.failure;
    return {allocation.memory, fields.integer()};
  }

  static void requireBytes(const Block& block) {
    if (!block.bytes) throw Failure{"malloc", 0, {}, double(block.size)};
  }

  void allocate(Fields& fields) {
    const size_t id = fields.integer();
    if (id >= allocations_.size()) allocations_.resize(id + 1);
    Allocation& allocation = allocations_[id];
    allocation.size = fields.integer();
    if (retiredBytes_ >= kMaxRetiredBytes) settle();
    for (;;) {
      try {
        allocation.memory = stream().allocate(allocation.size);
        break;
      } catch (Failure& failure) {
        if (!retiredMemory_.empty()) {
          settle();
          continue;
        }
        failure.amount = double(allocation.size);
        allocation.failure = failure;
        allocationStatus = failure.code;
        break;
      }
    }
  }

  void retire(Fields& fields) {
    const size_t id = fields.integer();
    if (id < allocations_.size()) retire(allocations_[id]);
  }

  void retire(Allocation& allocation) {
    if (allocation.memory) {
      retiredMemory_.push_back(allocation.memory);
      retiredBytes_ += allocation.size;
    }
    allocation = {};
  }

  // Pinning takes milliseconds, so it waits for the first transfer that would gain. Null if refused.
  uint8_t* tryPin(size_t size) {
    try {
      return stream().pin(size);
    } catch (const Failure&) {
      return nullptr;
    }
  }

  void pinStaging() {
    if (std::exchange(triedStaging_, true)) return;
    uint8_t* memory = tryPin(Staging::kChunks * Staging::kChunkBytes);
    for (size_t i = 0; memory && i < Staging::kChunks; i++) staging_.give(memory + i * Staging::kChunkBytes);
  }

  uint8_t* bounceBuffer() {
    if (!bounce_) bounce_ = tryPin(Staging::kLargeBytes);
    return *bounce_;
  }

  void write(Fields& fields, Block block) {
    const Place target = place(fields);
    requireBytes(block);
    const bool large = block.size >= Staging::kLargeBytes;
    if (large && !block.pinned()) {
      settle();
      pinStaging();
    }
    stream().write(target, block.bytes.get(), block.size);
    retiredBytes_ += block.size;
    retiredBlocks_.push_back(std::move(block));
    if (large || retiredBytes_ >= kMaxRetiredBytes) settle();
  }

  void read(Fields& fields, Reply& reply) {
    const Place source = place(fields);
    const size_t size = fields.integer();
    // A copy to pinned memory queues behind earlier work, so a small read takes one wait. Before a copy to the heap, a
    // driver would spin through that work; and a chunk should not be held during it.
    uint8_t* bounce = size < Staging::kLargeBytes ? bounceBuffer() : nullptr;
    if (!bounce) settle();
    if (size >= Staging::kLargeBytes) pinStaging();
    Block block = staging_.take(size);
    requireBytes(block);
    stream().read(bounce ? bounce : block.bytes.get(), source, size);
    settle();
    if (lost_) return;
    if (bounce) std::memcpy(block.bytes.get(), bounce, size);
    reply.block = std::move(block);
  }

  void copy(Fields& fields) {
    const Place target = place(fields);
    const Place source = place(fields);
    stream().copy(target, source, fields.integer());
  }

  void clear(Fields& fields) {
    const Place target = place(fields);
    stream().clear(target, fields.integer());
  }

  void compile(Fields& fields, const Block& source) {
    Compiled& compiled = programs_.emplace_back();
    const Dim3 groupSize = fields.dim3();
    try {
      requireBytes(source);
      const auto dynamicSharedBytes = uint32_t(fields.integer());
      const char* text = reinterpret_cast<const char*>(source.bytes.get());
      const char* binary = text + fields.integer();
      Source parts{{text, binary}, {binary, text + source.size}, fields.integer() != 0};
      try {
        compiled.program = driver_->compile(parts, groupSize, dynamicSharedBytes);
      } catch (const Failure&) {
        // A driver may refuse the binary of an older one that gave the same version.
        if (std::exchange(parts.binary, {}).empty()) throw;
        compiled.program = driver_->compile(parts, groupSize, dynamicSharedBytes);
      }
    } catch (const Failure& failure) {
      compiled.failure = failure;
    }
  }

  // Says nothing of a program that did not compile, whose launches give the reason.
  Description describe(Fields& fields) {
    const size_t id = fields.integer();
    if (lost_ || !programs_[id].program) return {};
    Program& program = *programs_[id].program;
    return fields.integer() ? Description{{}, program.binary()} : program.resources();
  }

  void launch(Fields& fields) {
    const size_t id = fields.integer();
    launch_.groups = fields.dim3();
    launch_.buffers.resize(fields.integer());
    for (Place& buffer : launch_.buffers) buffer = place(fields);
    launch_.wordBytes = fields.integer() * 4;
    launch_.words = fields.next;

    program_ = double(id);
    const Compiled& compiled = programs_[id];
    if (compiled.failure) throw *compiled.failure;
    unsettled_++;
    compiled.program->launch(launch_);
  }

  Reply finish() {
    settle();
    Reply reply{{}, std::exchange(reports_, {})};
    if (lost_) reply.reports = {{*lost_, std::nullopt, std::nullopt}};
    return reply;
  }

  const std::unique_ptr<Driver> driver_;
  Staging& staging_;
  const Duration spin_;

  std::vector<Allocation> allocations_;
  std::vector<Compiled> programs_;
  Launch launch_{};
  std::optional<double> program_;
  std::vector<Report> reports_;
  std::optional<Failure> lost_;
  bool triedStaging_ = false;
  std::optional<uint8_t*> bounce_;

  // Commands since the device was last seen idle, and what they may still be using.
  size_t unsettled_ = 0;
  std::vector<Memory> retiredMemory_;
  std::vector<Block> retiredBlocks_;
  size_t retiredBytes_ = 0;
};

}  // namespace lockstep
