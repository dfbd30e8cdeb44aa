// Decodes version 1 of the attribute codec of KHR_meshopt_compression, which meshoptimizer 0.18 lacks.
//
// A stream is a header byte, blocks of up to 256 elements, and a tail. The tail holds the element that the
// first is predicted from, and a byte for each four bytes of an element that says how those are predicted. A
// block holds the differences from each element to the next, one byte position after another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "galley/bytes.h"

namespace galley::mesh::gltf {

/// The first byte of such a stream.
inline constexpr std::uint8_t kVertexCodec1 = 0xa1;

/// Fills `out` with elements of `stride` bytes, which must be a multiple of 4 and at most 256. Returns false
/// unless `packed` holds exactly that many.
[[nodiscard]] bool DecodeVertexCodec1(ByteSpan packed, std::size_t stride, std::span<std::uint8_t> out);

}  // namespace galley::mesh::gltf
