// Reads a cooked level, prefab or tile in place. The manual is docs/levels.md.
#pragma once

#include <array>
#include <compare>

#include "galley/config_view.h"
#include "galley/space.h"

namespace galley {

/// The UUID that an actor has in its `.level` file.
struct ActorId {
  std::array<std::uint8_t, 16> bytes{};

  /// Reads the text form of a UUID. Returns nothing if `text` is not one.
  static std::optional<ActorId> Parse(std::string_view text);
  std::string ToString() const;

  /// Returns the id that bakes give to this actor of a prefab in one placement of that prefab. `placed_by` is
  /// the id that bakes give to the actor which places it. For nested prefabs, apply this from the outside in.
  ActorId Within(ActorId placed_by) const;

  friend auto operator<=>(const ActorId&, const ActorId&) = default;
};

enum class Projection : std::uint32_t { kPerspective, kOrthographic };

/// A camera, in the level's space.
struct LevelCamera {
  Projection projection = Projection::kPerspective;
  std::array<float, 3> direction{0, 0, -1};  ///< Where it looks. This and `up` are of unit length.
  std::array<float, 3> up{0, 1, 0};
  float fov = 0;     ///< The vertical field of view of a perspective camera, in degrees.
  float height = 0;  ///< The height of what an orthographic camera sees, in metres.
  float aspect = 0;  ///< The picture's width over its height. Zero leaves that to the game.

  /// The distances at which it starts and stops seeing, in metres. A `clip_end` of zero means no limit.
  float clip_start = 0;
  float clip_end = 0;
};

/// One object in a level. Its name and properties point into the level's bytes.
struct Actor {
  ActorId id;
  std::string_view name;
  JointTransform transform;

  /// The reference slot of the mesh or the prefab that the actor places. It has at most one of the two. A
  /// prefab is a level.
  std::optional<std::uint32_t> mesh;
  std::optional<std::uint32_t> prefab;

  bool is_static = true;  ///< The actor never moves, so it may be in the BVH and the lightmap.
  ConfigValue properties;

  // Each of these holds for an actor of a prefab only if it also holds for the actor that places the prefab.
  bool is_visible = true;
  bool collides = true;
  bool casts_shadow = true;
  bool shapes_navigation = true;  ///< The navmesh runs over and around the actor.

  /// The reference slot of the actor's own collision shapes. They take the place of any that its mesh has.
  std::optional<std::uint32_t> collision;
  std::optional<std::uint32_t> light;  ///< The index of the actor's light, for `LevelView::LightAt`.
  std::optional<LevelCamera> camera;
};

enum class LightType : std::uint16_t { kSun, kPoint, kSky, kSpot, kArea };

struct LevelLight {
  LightType type = LightType::kPoint;
  std::uint16_t is_baked = 1;           ///< 1 if the light is baked into the lightmap, and otherwise 0.
  std::array<float, 3> color{1, 1, 1};  ///< In linear RGB.

  /// For a sun, the irradiance on a surface that faces it. For a point, spot or area light, that irradiance
  /// at one metre along `direction`, as if the light had no size. For a sky, its radiance.
  float intensity = 1;
  std::array<float, 3> position{};

  /// The direction in which a sun, a spot or an area light shines. It is of unit length.
  std::array<float, 3> direction{0, -1, 0};

  /// The size of the light, which softens shadows: in metres for a point or a spot, and in degrees for a sun.
  float radius = 0;

  float range = 0;  ///< The distance at which the light has faded out. Zero means no limit.

  /// A spot is at full strength within `inner_angle` of its direction, and dark beyond `outer_angle`. Both
  /// are in degrees.
  float inner_angle = 0;
  float outer_angle = 0;

  /// The two sides of an area light's rectangle, whose middle is `position`. Its light falls off with the
  /// cosine of the angle from `direction`.
  std::array<float, 3> width{};
  std::array<float, 3> height{};
};

/// The assets that can be baked from a level. bake_views.h reads them.
enum class LevelBake : std::uint8_t { kNavMesh, kBvh, kLightmap, kTileGrid };

/// A view does not own its bytes, which must outlive it and all that it returns. It is safe on any thread,
/// and only a failure to open allocates. An index must be below the matching count, which is asserted unless
/// galley is built with NDEBUG.
class LevelView {
 public:
  static constexpr std::string_view kKind = "level";

  /// Checks every actor, light and property, and fails if the bytes are damaged.
  static Result<LevelView> Open(ByteSpan bytes);

  Space GetSpace() const;

  /// Actors are sorted by id, so `FindActor` is a binary search. In a level that is divided into tiles, the
  /// actors that went into a tile belong to that tile, and are not listed here.
  std::uint32_t ActorCount() const;
  Actor ActorAt(std::uint32_t index) const;
  std::optional<Actor> FindActor(ActorId id) const;

  std::uint32_t LightCount() const;
  LevelLight LightAt(std::uint32_t index) const;

  /// Returns the properties of the level as a whole.
  ConfigValue Properties() const { return properties_[0U]; }

  /// Returns the reference slot of a bake, or nothing if the level does not have that bake.
  std::optional<std::uint32_t> BakeSlot(LevelBake bake) const;

 private:
  LevelView(ByteSpan bytes, ConfigValue properties) : bytes_(bytes), properties_(properties) {}

  ByteSpan bytes_;
  ConfigValue properties_;
};

}  // namespace galley
