// Runs commands against a driver, on a queue's thread. src/commands.ts gives the layout of each.
#pragma once

#include <cstring>
#include <optional>
#include <utility>

#include "device.h"
#include "staging.h"

namespace lockstep {

enum class Opcode {
  Allocate, Free, Write, Read, Copy, Clear, Compile, Launch, Finish, Close, Describe,
  Signal, Wait, Stamp, Stamps, CreateGraph, UpdateGraph, RunGraph, FreeGraph,
};

// Reads a command's fields in order.
struct Fields {
  const double* next;

  uint64_t integer() { return static_cast<uint64_t>(*next++); }
  template <class T>
  T& object() {
    return objectAt<T>(*next++);
  }
  Dim3 dim3() { return {uint32_t(integer()), uint32_t(integer()), uint32_t(integer())}; }
};

struct Report {
  Failure failure;
  // Absent when the device is lost.
  std::optional<double> ticket;
  std::optional<double> program;
};

// What JavaScript gets back, one for each Read, Finish, Close, Describe and Stamps.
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
  std::atomic<bool> abandoned{false};
  const std::shared_ptr<Device> device;
  Progress& progress;

  Executor(std::shared_ptr<Device> shared, Staging& staging, Duration spin)
      : device(std::move(shared)), progress(device->addQueue()), staging_(staging), spin_(spin) {}

  void open(bool isUrgent) {
    orLoseDevice([&] {
      device->opened.ensure([&] { device->driver->open(); });
      stream_ = device->driver->openStream(isUrgent);
    });
  }

  std::optional<Reply> run(Opcode opcode, double ticket, Fields fields, Block payload) {
    switch (opcode) {
      case Opcode::Finish: return finish();
      case Opcode::Describe: return Reply{{}, {}, describe(fields)};
      case Opcode::Stamps: return stamps();
      case Opcode::Close: close(); return Reply{};
      case Opcode::Free: retire(fields.object<Allocation>()); return std::nullopt;
      case Opcode::Signal: settle(); progress++; return std::nullopt;
      default: break;
    }
    Reply reply;
    program_.reset();
    try {
      if (!lost_) dispatch(opcode, fields, payload, reply);
    } catch (const Failure& failure) {
      // What could not be made fails the commands that use it instead.
      if (opcode == Opcode::Allocate) allocationStatus = failure.code;
      const bool makes = opcode == Opcode::Allocate || opcode == Opcode::Compile || opcode == Opcode::CreateGraph;
      if (!makes) reports_.push_back({failure, ticket, program_});
    }
    // Some drivers queue without limit, at far more bytes a command than we do.
    if (unsettled_ >= kMaxUnsettled) settle();
    return opcode == Opcode::Read ? std::optional(std::move(reply)) : std::nullopt;
  }

  void flush() {
    if (unsettled_) orLoseDevice([&] { stream_->flush(); });
  }

  bool holdsRetiredMemory() const { return retiredBytes_ > 0; }

  // Waits until the stream is idle, then releases what was kept for its sake. Polling, unlike the drivers' own waits,
  // neither burns a core through a long kernel nor holds their locks.
  template <class Interrupted>
  void settleUnless(Interrupted interrupted) {
    bool passed = !unsettled_;
    if (!passed) {
      waiting = true;
      orLoseDevice([&] {
        stream_->mark();
        pollUntil([&] { return (passed = stream_->passedMark()) || interrupted(); }, spin_);
      });
      waiting = false;
    }
    if (!passed && !lost_) return;
    unsettled_ = 0;
    for (Allocation* allocation : retiredMemory_) device->release(*allocation);
    retiredMemory_.clear();
    retiredBlocks_.clear();
    retiredBytes_ = 0;
  }

  void settle() {
    settleUnless([] { return false; });
  }

  void close() {
    settle();
    graphs_.clear();
    stream_.reset();
    device->removeQueue();
  }

 private:
  static constexpr size_t kMaxUnsettled = 4096;
  static constexpr size_t kMaxRetiredBytes = 256 << 20;

  struct Recorded : Once {
    std::unique_ptr<Graph> graph;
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
      case Opcode::Allocate: allocationStatus = 0; return make(fields.object<Allocation>());
      case Opcode::Compile: return make(fields.object<Compiled>());
      case Opcode::Write: return write(fields, std::move(payload));
      case Opcode::Read: return read(fields, reply);
      case Opcode::Wait: return wait(fields);
      case Opcode::Stamp: return orLoseDevice([&] { stream().stamp(); });
      case Opcode::CreateGraph: return createGraph(fields, payload);
      case Opcode::UpdateGraph: return updateGraph(fields);
      case Opcode::RunGraph: unsettled_++; return graph(fields).run();
      case Opcode::FreeGraph: return void(graphs_.erase(fields.integer()));
      default:
        enqueue(opcode, fields, *stream_);
        unsettled_++;
    }
  }

  void enqueue(Opcode opcode, Fields& fields, Commands& commands) {
    if (opcode == Opcode::Launch) return commands.launch(launch(fields));
    const Place target = place(fields);
    if (opcode == Opcode::Clear) return commands.clear(target, fields.integer());
    const Place source = place(fields);
    commands.copy(target, source, fields.integer());
  }

  // The stream, for a call that puts work on it.
  Stream& stream() {
    unsettled_++;
    return *stream_;
  }

  Place place(Fields& fields) {
    Allocation& allocation = fields.object<Allocation>();
    make(allocation);
    return {allocation.memory, fields.integer()};
  }

  const Launch& launch(Fields& fields) {
    Compiled& compiled = fields.object<Compiled>();
    launch_.groups = fields.dim3();
    launch_.buffers.resize(fields.integer());
    for (Place& buffer : launch_.buffers) buffer = place(fields);
    launch_.wordBytes = fields.integer() * 4;
    launch_.words = fields.next;
    program_ = compiled.id;
    make(compiled);
    launch_.program = compiled.program.get();
    return launch_;
  }

  static void requireBytes(const Block& block) {
    if (!block.bytes) throw Failure{"malloc", 0, {}, double(block.size)};
  }

  void make(Allocation& allocation) {
    allocation.ensure([&] {
      if (allocation.kind == Allocation::Kind::Host) return device->driver->lock(allocation.memory, allocation.size);
      if (allocation.kind == Allocation::Kind::Foreign) {
        return device->driver->checkForeign(allocation.memory, allocation.size);
      }
      if (retiredBytes_ >= kMaxRetiredBytes) settle();
      while (!allocation.memory) {
        try {
          allocation.memory = device->driver->allocate(allocation.size);
        } catch (Failure& failure) {
          failure.amount = double(allocation.size);
          if (retiredMemory_.empty()) throw;
          settle();
        }
      }
    });
  }

  void make(Compiled& compiled) {
    compiled.ensure([&] {
      Source source = std::move(compiled.source);
      try {
        compiled.program = device->driver->compile(source);
      } catch (const Failure&) {
        // A driver may refuse the binary of an older one that gave the same version.
        if (std::exchange(source.binary, {}).empty()) throw;
        compiled.program = device->driver->compile(source);
      }
    });
  }

  void retire(Allocation& allocation) {
    retiredMemory_.push_back(&allocation);
    retiredBytes_ += std::max<size_t>(allocation.size, 1);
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

  void wait(Fields& fields) {
    const Progress& other = fields.object<Progress>();
    const uint64_t goal = fields.integer();
    flush();
    waiting = true;
    pollUntil([&] { return other >= goal || abandoned; }, spin_);
    waiting = false;
  }

  void createGraph(Fields& fields, const Block& commands) {
    Recorded& recorded = graphs_[fields.integer()];
    recorded.ensure([&] {
      requireBytes(commands);
      recorded.graph = stream_->createGraph();
      const auto* next = reinterpret_cast<const double*>(commands.bytes.get());
      for (const double* end = next + commands.size / sizeof(double); next < end; next += size_t(*next)) {
        Fields command{next + 3};
        enqueue(static_cast<Opcode>(int(next[1])), command, *recorded.graph);
      }
      recorded.graph->instantiate();
    });
  }

  Graph& graph(Fields& fields) {
    Recorded& recorded = graphs_[fields.integer()];
    recorded.ensure([] {});
    return *recorded.graph;
  }

  void updateGraph(Fields& fields) {
    Graph& target = graph(fields);
    const size_t at = fields.integer();
    // The graph's words would no longer be the ones that JavaScript takes them to be.
    orLoseDevice([&] { target.update(at, launch(fields)); });
  }

  // Says nothing of a program that did not compile, whose launches give the reason.
  Description describe(Fields& fields) {
    const Compiled& compiled = fields.object<Compiled>();
    if (lost_ || !compiled.isMade()) return {};
    return fields.integer() ? Description{{}, compiled.program->binary()} : compiled.program->resources();
  }

  Reply stamps() {
    settle();
    std::vector<double> times;
    orLoseDevice([&] { times = stream_->takeStamps(); });
    Reply reply{Block::onHeap(times.size() * sizeof(double)), {}};
    if (reply.block.bytes) std::memcpy(reply.block.bytes.get(), times.data(), reply.block.size);
    return reply;
  }

  Reply finish() {
    settle();
    Reply reply{{}, std::exchange(reports_, {})};
    if (lost_) reply.reports = {{*lost_, std::nullopt, std::nullopt}};
    return reply;
  }

  std::unique_ptr<Stream> stream_;
  Staging& staging_;
  const Duration spin_;

  std::unordered_map<uint64_t, Recorded> graphs_;
  Launch launch_{};
  std::optional<double> program_;
  std::vector<Report> reports_;
  std::optional<Failure> lost_;
  bool triedStaging_ = false;
  std::optional<uint8_t*> bounce_;

  // Commands since the stream was last seen idle, and what they may still be using.
  size_t unsettled_ = 0;
  std::vector<Allocation*> retiredMemory_;
  std::vector<Block> retiredBlocks_;
  size_t retiredBytes_ = 0;
};

}  // namespace lockstep
