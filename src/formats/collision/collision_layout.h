// Cooked collision is a header and the tables that it points to, each aligned to 4 bytes.
#pragma once

#include "formats/record_table.h"
#include "galley/collision_view.h"

namespace galley::collision_layout {

inline constexpr std::uint32_t kNoPart = 0xffffffff;

/// See `CollisionShape`.
struct Shape {
  ShapeType type = ShapeType::kBox;
  std::uint8_t is_trigger = 0;
  std::uint16_t surface = 0;
  std::uint32_t part = kNoPart;
  ByteTable name;
  Bounds bounds;
  std::array<float, 3> center{};
  std::array<float, 4> rotation{0, 0, 0, 1};
  std::array<float, 3> half_extents{};
  float radius = 0;
  float half_height = 0;
  RecordTable<std::array<float, 3>> vertices;
  RecordTable<std::uint32_t> indices;
  RecordTable<HullPlane> planes;
  RecordTable<std::uint16_t> triangle_surfaces;
};

struct Header {
  FormatTag tag = {{'G', 'C', 'O', 'L'}, 1};
  std::uint32_t file_size = 0;
  Space space;
  Bounds bounds;
  RecordTable<Shape> shapes;
  RecordTable<ByteTable> surface_names;
};
static_assert(sizeof(Header) == 56 && sizeof(Shape) == 120 && sizeof(HullPlane) == 16);

}  // namespace galley::collision_layout
