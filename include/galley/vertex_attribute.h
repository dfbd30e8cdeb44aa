// Describes the vertices of a cooked mesh. Later versions may add values to these enums, but never renumber
// them.
#pragma once

#include <array>
#include <cstdint>

#include "galley/bytes.h"

namespace galley {

/// What an attribute means.
enum class VertexSemantic : std::uint8_t {
  kPosition,
  kNormal,
  kTangent,  ///< The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
  kUv0,      ///< Texture coordinates, whose origin is the top left.
  kUv1,
  kColor,    ///< Linear RGBA.
  kJoints,   ///< Indices for `MeshView::Binding`, with the heaviest weight first.
  kWeights,  ///< The joints' weights. Together with any `kWeights1` they add up to one.
  kJoints1,  ///< The fifth to eighth joints, if the mesh has that many for a vertex.
  kWeights1,
};

/// How an attribute is stored. Vulkan and Metal have all of these formats, and Direct3D has all but
/// `kSnorm10x3`.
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
  kSnorm10x3,  ///< Ten bits each for X, Y and Z, with X lowest, and two bits for W at the top.
};

enum class VertexEncoding : std::uint16_t {
  kPlain,

  /// X and Y hold a direction that is folded onto a square. To unfold it, set Z to `1 - |x| - |y|`. If Z is
  /// negative, move each of X and Y towards zero by `-z`. Then normalise. W is used as it is stored.
  kOctahedral,
};

/// Says where one attribute lies in a vertex. Its value is what a GPU reads there, times `scale`, plus
/// `bias`.
struct VertexAttribute {
  VertexSemantic semantic = VertexSemantic::kPosition;
  VertexFormat format = VertexFormat::kFloat32x3;
  VertexEncoding encoding = VertexEncoding::kPlain;
  std::uint16_t stream = 0;  ///< The vertex buffer that holds the attribute.
  std::uint16_t offset = 0;  ///< In bytes, from the start of a vertex.
  std::array<float, 4> scale{1, 1, 1, 1};
  std::array<float, 4> bias{};

  /// Returns the attribute's value, with its scale, bias and encoding undone, for work on the CPU. `vertex`
  /// must start with one whole decoded vertex of this attribute's stream.
  std::array<float, 4> Read(ByteSpan vertex) const;
};

}  // namespace galley
