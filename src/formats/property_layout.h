// The table of custom properties, which cooked meshes and skeletons share.
#pragma once

#include <array>
#include <cstdint>

#include "formats/record_table.h"
#include "galley/custom_properties.h"

namespace galley::property_layout {

/// The owner of the properties that belong to no one part or joint.
inline constexpr std::uint32_t kWholeModel = 0xffffffff;

struct Property {
  ByteTable name;
  ByteTable text;
  std::array<float, 4> numbers{};
  ParameterType type = ParameterType::kNumbers;
  std::uint8_t count = 0;
  std::array<std::uint8_t, 2> reserved{};
  std::uint32_t owner = kWholeModel;  ///< The index of a part or a joint.
};

static_assert(sizeof(Property) == 40);

/// It is sorted by owner, and then by name.
using Table = RecordTable<Property>;

/// Checks a table in a file that has `owner_count` parts or joints.
bool IsValid(ByteSpan file, const Table& table, std::uint32_t owner_count);

}  // namespace galley::property_layout
