#include "view/app/collision.h"

#include <algorithm>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

namespace galley::view {
namespace {

using ShapeColor = std::array<std::uint8_t, 4>;

constexpr std::array<ShapeColor, 5> kShapeColors = {
    {{0, 255, 40, 255}, {255, 20, 160, 255}, {0, 200, 255, 255}, {255, 50, 0, 255}, {90, 40, 255, 255}}};
constexpr ShapeColor kTriggerColor = {255, 230, 0, 255};

/// A sphere or a capsule has this many sides around its axis, and each half of it this many bands.
constexpr int kRoundSides = 24;
constexpr int kRoundBands = 6;

class ShapePainter {
 public:
  ShapePainter(const CollisionShape& shape, ShapeColor color, CollisionDrawing& drawing)
      : shape_(shape),
        color_(color),
        drawing_(drawing),
        turn_(shape.rotation[3], shape.rotation[0], shape.rotation[1], shape.rotation[2]) {}

  void Paint() {
    if (shape_.type == ShapeType::kBox) {
      PaintBox();
    } else if (shape_.type == ShapeType::kSphere || shape_.type == ShapeType::kCapsule) {
      PaintCapsule();
    } else {
      PaintTriangles();
    }
  }

 private:
  void Add(std::vector<OverlayVertex>& vertices, std::initializer_list<glm::vec3> points) const {
    for (const glm::vec3& point : points)
      vertices.push_back({glm::make_vec3(shape_.center.data()) + turn_ * point, color_});
  }

  void PaintBox() {
    for (int axis = 0; axis < 3; ++axis) {
      const auto corner = [&](float along, float across, float up) {
        glm::vec3 signs;
        signs[axis] = along;
        signs[(axis + 1) % 3] = across;
        signs[(axis + 2) % 3] = up;
        return signs * glm::make_vec3(shape_.half_extents.data());
      };
      for (const float side : {-1.0F, 1.0F}) {
        Add(drawing_.faces, {corner(side, -1, -1), corner(side, 1, -1), corner(side, 1, 1),
                             corner(side, -1, -1), corner(side, 1, 1), corner(side, -1, 1)});
        Add(drawing_.edges,
            {corner(-1, side, -1), corner(1, side, -1), corner(-1, side, 1), corner(1, side, 1)});
      }
    }
  }

  /// Rings run from the bottom to the top. Those numbered kRoundBands and one more are the two ends'
  /// equators.
  glm::vec3 PointOfCapsule(int ring, int side) const {
    const bool is_upper = ring > kRoundBands;
    const float latitude =
        glm::half_pi<float>() * static_cast<float>(ring - kRoundBands - (is_upper ? 1 : 0)) / kRoundBands;
    const float longitude = glm::two_pi<float>() * static_cast<float>(side) / kRoundSides;
    const glm::vec3 way(std::cos(latitude) * std::cos(longitude), std::sin(latitude),
                        std::cos(latitude) * std::sin(longitude));
    return way * shape_.radius + glm::vec3(0, is_upper ? shape_.half_height : -shape_.half_height, 0);
  }

  void PaintCapsule() {
    for (int ring = 0; ring <= 2 * kRoundBands; ++ring) {
      for (int side = 0; side < kRoundSides; ++side) {
        const glm::vec3 corner = PointOfCapsule(ring, side);
        const glm::vec3 beside = PointOfCapsule(ring, side + 1);
        const glm::vec3 above = PointOfCapsule(ring + 1, side);
        Add(drawing_.faces, {corner, beside, above, above, beside, PointOfCapsule(ring + 1, side + 1)});
        if (side % (kRoundSides / 4) == 0) Add(drawing_.edges, {corner, above});
        if (ring == kRoundBands || ring == kRoundBands + 1) Add(drawing_.edges, {corner, beside});
      }
    }
  }

  /// A hull shows only the edges between its faces, and a mesh shows every edge.
  void PaintTriangles() {
    const auto at = [&](std::uint32_t vertex) { return glm::make_vec3(shape_.vertices[vertex].data()); };
    std::map<std::pair<std::uint32_t, std::uint32_t>, glm::vec3> normal_beside_edge;
    for (std::size_t first = 0; first < shape_.indices.size(); first += 3) {
      const std::span<const std::uint32_t> corners = shape_.indices.subspan(first, 3);
      Add(drawing_.faces, {at(corners[0]), at(corners[1]), at(corners[2])});
      const glm::vec3 normal =
          glm::normalize(glm::cross(at(corners[1]) - at(corners[0]), at(corners[2]) - at(corners[0])));
      for (std::size_t i = 0; i < 3; ++i) {
        const auto [edge, is_new] =
            normal_beside_edge.emplace(std::minmax(corners[i], corners[(i + 1) % 3]), normal);
        if (!is_new && shape_.type == ShapeType::kHull && glm::dot(edge->second, normal) > 0.99999F)
          normal_beside_edge.erase(edge);
      }
    }
    for (const auto& [ends, normal] : normal_beside_edge)
      Add(drawing_.edges, {at(ends.first), at(ends.second)});
  }

  const CollisionShape& shape_;
  ShapeColor color_;
  CollisionDrawing& drawing_;
  glm::quat turn_;
};

}  // namespace

CollisionDrawing DrawingOf(const CollisionView& collision) {
  CollisionDrawing drawing;
  for (std::uint32_t index = 0; index < collision.ShapeCount(); ++index) {
    const CollisionShape shape = collision.Shape(index);
    ShapePainter(shape, shape.is_trigger ? kTriggerColor : kShapeColors.at(index % kShapeColors.size()),
                 drawing)
        .Paint();
  }
  return drawing;
}

}  // namespace galley::view
