// Encodes the tensor maps that a kernel takes as its second parameter.
#pragma once

#include "api.h"

namespace cuda {

struct alignas(64) EncodedTensorMap {
  uint64_t opaque[16];
};

inline EncodedTensorMap encode(const lockstep::TensorMap& map, const lockstep::Launch& launch) {
  // Found on first use, since drivers before CUDA 12 lack it.
  static const Entry<Status(EncodedTensorMap*, int, uint32_t, Pointer, const uint64_t*, const uint64_t*,
                            const uint32_t*, const uint32_t*, int, int, int, int)>
      cuTensorMapEncodeTiled{api().library, "cuTensorMapEncodeTiled"};
  constexpr int INTERLEAVE_NONE = 0, SWIZZLE_128B = 3, L2_PROMOTION_128B = 2, FILL_WITH_ZEROS = 0;
  constexpr uint32_t EVERY_ELEMENT[] = {1, 1, 1};

  const auto read = [&](lockstep::TensorMap::Count count) -> uint64_t {
    return count.factor * (count.word ? static_cast<const uint32_t*>(launch.words)[*count.word] : 1u);
  };
  const uint64_t sizes[] = {read(map.sizes[0]), read(map.sizes[1]), read(map.sizes[2])};
  const uint64_t strides[] = {read(map.strides[0]) * map.elementBytes, read(map.strides[1]) * map.elementBytes};
  const lockstep::Place buffer = launch.buffers[map.buffer];
  const Pointer start = buffer.memory + buffer.offset + read(map.offset) * map.elementBytes;
  EncodedTensorMap encoded;
  cuTensorMapEncodeTiled(&encoded, map.dataType, 3, start, sizes, strides, map.box.data(), EVERY_ELEMENT,
                         INTERLEAVE_NONE, SWIZZLE_128B, L2_PROMOTION_128B, FILL_WITH_ZEROS);
  return encoded;
}

}  // namespace cuda
