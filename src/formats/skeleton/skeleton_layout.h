// The cooked skeleton: a header, the joints, the weights, then the text of their names.
// From version 2 on, the place of the table of custom properties comes between the weights and the names.
#pragma once

#include "formats/format_tag.h"
#include "formats/property_layout.h"
#include "galley/space.h"

namespace galley::skeleton_layout {

inline constexpr FormatTag kTag = {{'G', 'S', 'K', 'L'}, 2};

/// A skeleton with no custom properties is written in this version, so that its bytes stay as they were.
inline constexpr std::uint32_t kVersionWithoutProperties = 1;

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

/// Returns where the weights end, which is where a file of version 2 has its `property_layout::Table`.
constexpr std::uint64_t PropertiesOffset(const Header& header) {
  return WeightOffset(header.joint_count, header.weight_count);
}

constexpr std::uint64_t NamesOffset(const Header& header) {
  const bool has_properties = header.tag.version != kVersionWithoutProperties;
  return PropertiesOffset(header) + (has_properties ? sizeof(property_layout::Table) : 0);
}

}  // namespace galley::skeleton_layout
