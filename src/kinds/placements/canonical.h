// Where a model's objects stand, as its import found them. `galley place --scene` writes actors from this,
// and a level's cook compares its actors with it. No game reads it. Everything is in canonical space.
#pragma once

#include "galley/level_view.h"
#include "geometry/vectors.h"
#include "kinds/material/canonical.h"

namespace galley::placements {

inline constexpr std::string_view kPlacementsKind = "placements";

/// The name of a model's sub-asset that has its objects, and of a level's that checks its actors.
inline constexpr std::string_view kSceneName = "scene";

/// The help of a diagnostic about a level that is behind its scene.
inline constexpr std::string_view kPlaceAgain =
    "run `galley place` with this file alone, to place its scene again";

/// A light that shines along its object's -Z. See `LevelLight` for the units.
struct Light {
  LightType type = LightType::kPoint;
  Float3 color{1, 1, 1};
  float intensity = 1;
  float radius = 0;
  float range = 0;
  float inner_angle = 0;
  float outer_angle = 45;
  Float2 size{1, 1};
};

/// A camera that looks along its object's -Z. See `LevelCamera` for the units.
struct Camera {
  Projection projection = Projection::kPerspective;
  float fov = 60;
  float height = 2;
  float aspect = 0;
  float clip_start = 0.1F;
  float clip_end = 0;
};

/// What an object places. The values are in the order of `kBodyKeys`.
enum class BodyKind : std::uint8_t { kMesh, kCollision, kPrefab };

/// The key by which an actor names each kind of body.
inline constexpr std::array<std::string_view, 3> kBodyKeys = {"mesh", "collision", "prefab"};

struct Body {
  BodyKind kind = BodyKind::kMesh;
  std::string name;  ///< The name of a sub-asset of the model, or for a prefab of a collection.

  friend auto operator<=>(const Body&, const Body&) = default;
};

struct Object {
  std::string name;  ///< It may be empty or shared.
  std::string key;   ///< The name, with an ordinal if another object of its collection has that too.
  JointTransform transform;
  std::optional<Body> body;
  bool is_static = true;
  bool casts_shadow = true;
  std::optional<Light> light;
  std::optional<Camera> camera;
  std::vector<CanonicalParameter> properties;
};

struct Collection {
  std::string name;  ///< It is empty for the scene itself.
  std::vector<Object> objects;
};

/// The product of an asset of this kind. A model's has collections, and a level's has the level's text.
struct Placements {
  /// The scene comes first. The others are what Blender's collection instances place.
  std::vector<Collection> collections;

  /// The asset's references are the models of the text's [[scenes]], in the same order.
  std::string level_text;

  /// Returns the objects of a collection. One that the model lacks has none.
  std::span<const Object> ObjectsOf(std::string_view collection) const {
    const auto found = std::ranges::find(collections, collection, &Collection::name);
    return found != collections.end() ? found->objects : std::span<const Object>();
  }
};

void Fields(auto& visit, Is<Light> auto& light) {
  visit(light.type, light.color, light.intensity, light.radius, light.range, light.inner_angle,
        light.outer_angle, light.size);
}

void Fields(auto& visit, Is<Body> auto& body) {
  visit(body.kind, body.name);
}

void Fields(auto& visit, Is<Object> auto& object) {
  visit(object.name, object.key, object.transform, object.body, object.is_static, object.casts_shadow,
        object.light, object.camera, object.properties);
}

void Fields(auto& visit, Is<Collection> auto& collection) {
  visit(collection.name, collection.objects);
}

void Fields(auto& visit, Is<Placements> auto& placements) {
  visit(placements.collections, placements.level_text);
}

}  // namespace galley::placements
