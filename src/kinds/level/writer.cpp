#include "kinds/level/writer.h"

#include "geometry/engine_space.h"
#include "kinds/skeleton/cooked.h"

namespace galley::level {
namespace {

struct LevelRecords {
  std::vector<level_layout::Actor> actors;  ///< They have no names yet.
  std::vector<level_layout::ActorAdditions> actor_additions;
  std::vector<level_layout::Light> lights;
  std::vector<level_layout::LightAdditions> light_additions;
  std::vector<LevelCamera> cameras;
  bool needs_additions = false;
};

Float3 Turned(const Float3& vector, const Affine& axes) {
  return Narrow(axes.Direction(Widen(vector)));
}

void AddActorRecords(const CanonicalActor& actor, const Affine& axes, LevelRecords& records) {
  const ActorFlags& flags = actor.flags;
  records.actors.push_back(
      {actor.id, {}, WithAxes(actor.transform, axes), actor.mesh, actor.prefab, flags.is_static ? 1U : 0U});
  level_layout::ActorAdditions added{flags.is_visible,        flags.collides,  flags.casts_shadow,
                                     flags.shapes_navigation, actor.collision, actor.light.value_or(kNoSlot)};
  if (actor.camera) {
    added.camera = static_cast<std::uint32_t>(records.cameras.size());
    LevelCamera& camera = records.cameras.emplace_back(*actor.camera);
    camera.direction = Turned(camera.direction, axes);
    camera.up = Turned(camera.up, axes);
  }
  records.needs_additions =
      records.needs_additions || added != level_layout::ActorAdditions::Implied(records.actors.back());
  records.actor_additions.push_back(added);
}

void AddLightRecords(const LevelLight& light, const Affine& axes, LevelRecords& records) {
  records.lights.push_back({light.type, light.is_baked, light.color, light.intensity,
                            Turned(light.position, axes), Turned(light.direction, axes), light.radius,
                            light.range});
  records.light_additions.push_back(
      {light.inner_angle, light.outer_angle, Turned(light.width, axes), Turned(light.height, axes)});
  records.needs_additions = records.needs_additions || light.type > LightType::kSky;
}

}  // namespace

Result<Bytes> WriteLevel(const CanonicalLevel& level, const Space& space) {
  const Affine axes = ToSpace(space);
  LevelRecords records;
  for (const CanonicalActor& actor : level.actors) AddActorRecords(actor, axes, records);
  for (const LevelLight& light : level.lights) AddLightRecords(light, axes, records);

  level_layout::Header header{.space = space, .bakes = level.bakes};
  ByteWriter file;
  file.Write(header);
  if (records.needs_additions) {
    file.Write(level_layout::Additions());
    const level_layout::Additions additions{AppendTable(file, records.actor_additions),
                                            AppendTable(file, records.light_additions),
                                            AppendTable(file, records.cameras)};
    file.Overwrite(sizeof(header), additions);
  } else {
    header.tag.version = level_layout::kVersionWithoutAdditions;
  }
  for (std::size_t i = 0; i < records.actors.size(); ++i)
    records.actors[i].name = AppendText(file, level.actors[i].name);
  header.actors = AppendTable(file, records.actors);
  header.lights = AppendTable(file, records.lights);
  header.properties = AppendTable(file, level.properties);
  return FinishFile(file, header);
}

}  // namespace galley::level
