#include "galley/level_view.h"

#include <cassert>

#include "base/hash.h"
#include "formats/level/level_layout.h"
#include "galley/asset_id.h"

namespace galley {
namespace {

level_layout::Header LevelHeaderOf(ByteSpan bytes) {
  return LoadAt<level_layout::Header>(bytes, 0);
}

bool HasAdditions(const level_layout::Header& header) {
  return header.tag.version > level_layout::kVersionWithoutAdditions;
}

/// Returns empty tables for a file of version 1.
level_layout::Additions LevelAdditionsOf(ByteSpan bytes) {
  return HasAdditions(LevelHeaderOf(bytes))
             ? LoadAt<level_layout::Additions>(bytes, sizeof(level_layout::Header))
             : level_layout::Additions();
}

bool AreAdditionsValid(ByteSpan bytes, const level_layout::Header& header) {
  if (bytes.size() < sizeof(header) + sizeof(level_layout::Additions)) return false;
  const level_layout::Additions added = LevelAdditionsOf(bytes);
  const auto is_valid_actor = [&](const level_layout::ActorAdditions& actor) {
    return (actor.light == level_layout::kNoSlot || actor.light < header.lights.count) &&
           (actor.camera == level_layout::kNoSlot || actor.camera < added.cameras.count);
  };
  const auto is_valid_camera = [](const LevelCamera& camera) {
    return camera.projection <= Projection::kOrthographic;
  };
  return added.actors.count == header.actors.count && added.lights.count == header.lights.count &&
         added.actors.AllAre(bytes, is_valid_actor) && added.lights.FitsIn(bytes) &&
         added.cameras.AllAre(bytes, is_valid_camera);
}

std::optional<std::uint32_t> SlotIfAny(std::uint32_t slot) {
  return slot == level_layout::kNoSlot ? std::nullopt : std::optional(slot);
}

}  // namespace

std::optional<ActorId> ActorId::Parse(std::string_view text) {
  const std::optional<AssetId> uuid = AssetId::Parse(text);
  return uuid ? std::optional(ActorId{uuid->bytes}) : std::nullopt;
}

std::string ActorId::ToString() const {
  return AssetId{bytes}.ToString();
}

ActorId ActorId::Within(ActorId placed_by) const {
  const std::array both = {placed_by, *this};
  return {Hash::Of(BytesOf(std::span<const ActorId>(both))).bytes};
}

Result<LevelView> LevelView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<level_layout::Header>(bytes, kKind));
  if (!header.space.IsValid() || !header.properties.FitsIn(bytes) ||
      !header.actors.AllAre(bytes, [&](const auto& actor) { return actor.name.FitsIn(bytes); }) ||
      !header.lights.AllAre(bytes, [](const auto& light) { return light.type <= LightType::kArea; }) ||
      (HasAdditions(header) && !AreAdditionsValid(bytes, header)))
    return DamagedFile(kKind);
  GALLEY_ASSIGN(const ConfigView properties, ConfigView::Open(header.properties.In(bytes)));
  return LevelView(bytes, properties.Root());
}

Space LevelView::GetSpace() const {
  return LevelHeaderOf(bytes_).space;
}

std::uint32_t LevelView::ActorCount() const {
  return LevelHeaderOf(bytes_).actors.count;
}

Actor LevelView::ActorAt(std::uint32_t index) const {
  const level_layout::Actor actor = LevelHeaderOf(bytes_).actors.At(bytes_, index);
  const level_layout::Additions additions = LevelAdditionsOf(bytes_);
  const level_layout::ActorAdditions added = additions.actors.count > 0
                                                 ? additions.actors.At(bytes_, index)
                                                 : level_layout::ActorAdditions::Implied(actor);
  return {actor.id,
          AsText(actor.name.In(bytes_)),
          actor.transform,
          SlotIfAny(actor.mesh),
          SlotIfAny(actor.prefab),
          actor.is_static != 0,
          properties_[index + 1],
          added.is_visible != 0,
          added.collides != 0,
          added.casts_shadow != 0,
          added.shapes_navigation != 0,
          SlotIfAny(added.collision),
          SlotIfAny(added.light),
          SlotIfAny(added.camera) ? std::optional(additions.cameras.At(bytes_, added.camera)) : std::nullopt};
}

std::optional<Actor> LevelView::FindActor(ActorId id) const {
  const std::uint32_t index = LevelHeaderOf(bytes_).actors.LowerBound(
      bytes_, [&](const level_layout::Actor& actor) { return actor.id < id; });
  return index < ActorCount() && ActorAt(index).id == id ? std::optional(ActorAt(index)) : std::nullopt;
}

std::uint32_t LevelView::LightCount() const {
  return LevelHeaderOf(bytes_).lights.count;
}

LevelLight LevelView::LightAt(std::uint32_t index) const {
  const level_layout::Light light = LevelHeaderOf(bytes_).lights.At(bytes_, index);
  const auto additions = LevelAdditionsOf(bytes_).lights;
  const auto added = additions.count > 0 ? additions.At(bytes_, index) : level_layout::LightAdditions();
  return {light.type,   light.is_baked, light.color,       light.intensity,   light.position, light.direction,
          light.radius, light.range,    added.inner_angle, added.outer_angle, added.width,    added.height};
}

std::optional<std::uint32_t> LevelView::BakeSlot(LevelBake bake) const {
  assert(bake <= LevelBake::kTileGrid);
  return SlotIfAny(LevelHeaderOf(bytes_).bakes[static_cast<std::size_t>(bake)]);
}

}  // namespace galley
