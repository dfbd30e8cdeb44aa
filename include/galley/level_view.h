// A cooked level, prefab or tile, read in place. docs/levels.md is its manual.
#pragma once

#include <array>
#include <compare>

#include "galley/config_view.h"
#include "galley/space.h"

namespace galley {

/// The UUID that an actor has in its file.
struct ActorId {
  std::array<std::uint8_t, 16> bytes{};

  static std::optional<ActorId> Parse(std::string_view text);
  std::string ToString() const;

  /// What bakes call an actor of a prefab, where `placed_by` is what they call the actor that places the
  /// prefab.
  ActorId Within(ActorId placed_by) const;

  friend auto operator<=>(const ActorId&, const ActorId&) = default;
};

struct Actor {
  ActorId id;
  std::string_view name;
  JointTransform transform;

  /// Reference slots. It has at most one of the two, and a prefab is a level.
  std::optional<std::uint32_t> mesh;
  std::optional<std::uint32_t> prefab;

  bool is_static = true;  ///< Only such actors are in bakes.
  ConfigValue properties;
};

enum class LightType : std::uint16_t { kSun, kPoint, kSky };

struct LevelLight {
  LightType type = LightType::kPoint;
  std::uint16_t is_baked = 1;
  std::array<float, 3> color{1, 1, 1};  ///< Linear.

  /// A sun's irradiance on a surface that faces it; a point's at one metre; a sky's radiance.
  float intensity = 1;
  std::array<float, 3> position{};
  std::array<float, 3> direction{0, -1, 0};  ///< In which a sun's light travels. Of unit length.
  float radius = 0;                          ///< Softens shadows: a point's in metres, a sun's in degrees.
  float range = 0;                           ///< Where a point's light has faded out. Zero for nowhere.
};

enum class LevelBake : std::uint8_t { kNavMesh, kBvh, kLightmap, kTileGrid };

/// The bytes must outlive the view and all that it returns. Any thread; only a failure allocates.
/// An index must be below the matching count.
class LevelView {
 public:
  static constexpr std::string_view kKind = "level";

  static Result<LevelView> Open(ByteSpan bytes);

  Space GetSpace() const;

  /// In order of id. Those that a level has put in tiles are not among its own.
  std::uint32_t ActorCount() const;
  Actor ActorAt(std::uint32_t index) const;
  std::optional<Actor> FindActor(ActorId id) const;

  std::uint32_t LightCount() const;
  LevelLight LightAt(std::uint32_t index) const;

  ConfigValue Properties() const { return properties_[0U]; }

  /// The reference slot of that bake, if the level has it.
  std::optional<std::uint32_t> BakeSlot(LevelBake bake) const;

 private:
  LevelView(ByteSpan bytes, ConfigValue properties) : bytes_(bytes), properties_(properties) {}

  ByteSpan bytes_;
  ConfigValue properties_;
};

}  // namespace galley
