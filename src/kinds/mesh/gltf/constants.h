// Numbers that the glTF 2.0 specification assigns.
#pragma once

#include <cstdint>

namespace galley::mesh::gltf {

inline constexpr std::uint32_t kByte = 5120;
inline constexpr std::uint32_t kUnsignedByte = 5121;
inline constexpr std::uint32_t kShort = 5122;
inline constexpr std::uint32_t kUnsignedShort = 5123;
inline constexpr std::uint32_t kUnsignedInt = 5125;
inline constexpr std::uint32_t kFloat = 5126;

inline constexpr std::uint32_t kArrayBuffer = 34962;
inline constexpr std::uint32_t kElementArrayBuffer = 34963;

inline constexpr std::uint32_t kTriangles = 4;
inline constexpr std::uint32_t kTriangleStrip = 5;
inline constexpr std::uint32_t kTriangleFan = 6;

inline constexpr std::uint32_t kGlbMagic = 0x46546c67;
inline constexpr std::uint32_t kJsonChunk = 0x4e4f534a;
inline constexpr std::uint32_t kBinaryChunk = 0x004e4942;

struct GlbHeader {
  std::uint32_t magic = 0;
  std::uint32_t version = 0;
  std::uint32_t length = 0;
};

struct GlbChunk {
  std::uint32_t length = 0;
  std::uint32_t type = 0;
};

}  // namespace galley::mesh::gltf
