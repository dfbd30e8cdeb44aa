// How a cooked mesh describes its vertices. Later versions add to these enums, and never renumber them.
#pragma once

#include <array>
#include <cstdint>

#include "galley/bytes.h"

namespace galley {

enum class VertexSemantic : std::uint8_t {
  kPosition,
  kNormal,
  kTangent,  ///< The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
  kUv0,      ///< The origin is top left.
  kUv1,
  kColor,    ///< Linear RGBA.
  kJoints,   ///< Indices of the mesh's bindings, heaviest first.
  kWeights,  ///< With any kWeights1, they add up to one.
  kJoints1,
  kWeights1,
};

/// Each is a vertex format of Vulkan and Metal, and all but kSnorm10x3 of Direct3D.
enum class VertexFormat : std::uint8_t {
  kFloat32x2,
  kFloat32x3,
  kFloat32x4,
  kFloat16x2,
  kFloat16x4,
  kUint8x4,
  kUint16x2,
  kUint16x4,
  kUnorm8x4,
  kUnorm16x2,
  kUnorm16x4,
  kSnorm8x4,
  kSnorm16x2,
  kSnorm16x4,
  kSnorm10x3,  ///< X in the low bits, and two bits of W at the top.
};

enum class VertexEncoding : std::uint16_t {
  kPlain,

  /// X and Y are a direction folded onto a square: Z is `1 - |x| - |y|`, and where that is negative each of X
  /// and Y moves towards zero by as much. Then it is normalised. W is as stored.
  kOctahedral,
};

/// Where one attribute lies in a vertex. Its value is what a GPU reads there, times `scale`, plus `bias`.
struct VertexAttribute {
  VertexSemantic semantic = VertexSemantic::kPosition;
  VertexFormat format = VertexFormat::kFloat32x3;
  VertexEncoding encoding = VertexEncoding::kPlain;
  std::uint16_t stream = 0;
  std::uint16_t offset = 0;
  std::array<float, 4> scale{1, 1, 1, 1};
  std::array<float, 4> bias{};

  /// The value, for work on the CPU. `vertex` starts at one whole decoded vertex of this attribute's stream.
  std::array<float, 4> Read(ByteSpan vertex) const;
};

}  // namespace galley
