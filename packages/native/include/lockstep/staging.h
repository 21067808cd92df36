// Host memory that the addon owns. Transfers pass through it, since a typed array can be detached at any time.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "wait.h"

namespace lockstep {

class Staging;

struct BlockDeleter {
  Staging* pool = nullptr;
  void operator()(uint8_t* bytes) const;
};

struct Block {
  // Null where the host had no memory.
  std::unique_ptr<uint8_t, BlockDeleter> bytes;
  size_t size = 0;

  static Block onHeap(size_t size) { return {{static_cast<uint8_t*>(std::malloc(size)), {}}, size}; }
  bool pinned() const { return bytes.get_deleter().pool != nullptr; }
};

// A few pinned chunks: the device drains one while the host fills the next.
class Staging {
 public:
  static constexpr size_t kChunkBytes = 16 << 20;
  static constexpr size_t kChunks = 3;
  // Smaller transfers gain nothing from pinned memory.
  static constexpr size_t kLargeBytes = 1 << 20;

  void give(uint8_t* chunk) {
    std::lock_guard lock(mutex_);
    idle_.push_back(chunk);
    idleCount_ = idle_.size();
    flowing_ = true;
  }

  // Waits about as long as a few chunks take to cross the bus. Chunks held for longer are stuck behind a kernel or a
  // busy event loop, and the heap stands in until one comes back.
  Block take(size_t size) {
    if (size < kLargeBytes || !flowing_) return Block::onHeap(size);
    pollUntil([this] { return idleCount_ > 0; }, 500us, 5ms);
    std::lock_guard lock(mutex_);
    if (idle_.empty()) {
      flowing_ = false;
      return Block::onHeap(size);
    }
    Block block{{idle_.back(), {this}}, size};
    idle_.pop_back();
    idleCount_ = idle_.size();
    return block;
  }

 private:
  BriefMutex mutex_;
  std::vector<uint8_t*> idle_;
  std::atomic<size_t> idleCount_{0};
  std::atomic<bool> flowing_{false};
};

inline void BlockDeleter::operator()(uint8_t* bytes) const { pool ? pool->give(bytes) : std::free(bytes); }

}  // namespace lockstep
