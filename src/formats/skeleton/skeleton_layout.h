// The cooked skeleton: a header, the joints, the weights, then the text of their names.
#pragma once

#include "formats/format_tag.h"
#include "galley/space.h"

namespace galley::skeleton_layout {

inline constexpr FormatTag kTag = {{'G', 'S', 'K', 'L'}, 1};
inline constexpr std::uint32_t kNoParent = 0xffffffff;

struct Name {
  std::uint32_t offset = 0;  ///< From the start of the file.
  std::uint32_t size = 0;
};

struct Joint {
  Name name;
  std::uint32_t parent = kNoParent;
  JointTransform rest;
};

struct Weight {
  Name name;
  float rest = 0;
};

struct Header {
  FormatTag tag = kTag;
  std::uint32_t file_size = 0;
  std::uint32_t joint_count = 0;
  std::uint32_t weight_count = 0;
  Space space;
};

static_assert(sizeof(Header) == 24 && sizeof(Joint) == 52 && sizeof(Weight) == 12);

constexpr std::uint64_t JointOffset(std::uint64_t index) {
  return sizeof(Header) + index * sizeof(Joint);
}

constexpr std::uint64_t WeightOffset(std::uint64_t joint_count, std::uint64_t index) {
  return JointOffset(joint_count) + index * sizeof(Weight);
}

}  // namespace galley::skeleton_layout
