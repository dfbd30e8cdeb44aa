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
      !header.lights.AllAre(bytes, [](const auto& light) { return light.type <= LightType::kSky; }))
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
  return {actor.id,
          AsText(actor.name.In(bytes_)),
          actor.transform,
          SlotIfAny(actor.mesh),
          SlotIfAny(actor.prefab),
          actor.is_static != 0,
          properties_[index + 1]};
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
  return LevelHeaderOf(bytes_).lights.At(bytes_, index);
}

std::optional<std::uint32_t> LevelView::BakeSlot(LevelBake bake) const {
  assert(bake <= LevelBake::kTileGrid);
  return SlotIfAny(LevelHeaderOf(bytes_).bakes[static_cast<std::size_t>(bake)]);
}

}  // namespace galley
