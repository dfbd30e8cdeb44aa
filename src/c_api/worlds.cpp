// Configs and levels.
#include "c_api/convert.h"
#include "galley/level_view.h"

using namespace galley;
using namespace galley::c_api;

namespace {

static_assert(AreNumberedAlike(ConfigType::kTable, GALLEY_TABLE));
static_assert(AreNumberedAlike(LightType::kArea, GALLEY_AREA));
static_assert(AreNumberedAlike(Projection::kOrthographic, GALLEY_ORTHOGRAPHIC));

galley_value ToValue(const ConfigValue& value) {
  galley_value plain{static_cast<galley_value_type>(value.Type()),
                     value.Count(),
                     value.Integer().value_or(value.ReferenceSlot().value_or(value.Bool() == true ? 1 : 0)),
                     value.Number().value_or(0),
                     ToC(value.Text().value_or("")),
                     ToC(value.Key())};
  StoreView(value, plain.inner);
  return plain;
}

}  // namespace

galley_status galley_config_open(const galley_data* data, galley_value* root) {
  const Result<ConfigView> view = ConfigView::Open(FromC(*data).Head());
  *root = ToValue(view ? view->Root() : ConfigValue());
  return view ? GALLEY_OK : Failed(view.GetError());
}

galley_value galley_value_at(galley_value array_or_table, uint32_t index) {
  return ToValue(LoadView<ConfigValue>(array_or_table.inner)[index]);
}

galley_value galley_value_find(galley_value table, const char* key) {
  return ToValue(LoadView<ConfigValue>(table.inner)[std::string_view(key)]);
}

galley_status galley_level_open(const galley_data* data, galley_level* level) {
  return Opened(LevelView::Open(FromC(*data).Head()), level, [&](const LevelView& view) {
    *level = {view.ActorCount(), view.LightCount(), ToValue(view.Properties())};
  });
}

galley_status galley_level_actor(const galley_level* level, uint32_t index, galley_actor* actor) {
  if (index >= level->actor_count) return NoSuch("actor", index, level->actor_count);
  const Actor found = LoadView<LevelView>(level->inner.words).ActorAt(index);
  *actor = {std::bit_cast<galley_id>(found.id),
            ToC(found.name),
            std::bit_cast<galley_transform>(found.transform),
            ToC(found.mesh),
            ToC(found.prefab),
            found.is_static,
            ToValue(found.properties)};
  return GALLEY_OK;
}

galley_status galley_level_light(const galley_level* level, uint32_t index, galley_light* light) {
  if (index >= level->light_count) return NoSuch("light", index, level->light_count);
  const LevelLight found = LoadView<LevelView>(level->inner.words).LightAt(index);
  *light = {.type = static_cast<galley_light_type>(found.type),
            .is_baked = found.is_baked != 0,
            .intensity = found.intensity,
            .radius = found.radius,
            .range = found.range};
  CopyBits(found.color, light->color);
  CopyBits(found.position, light->position);
  CopyBits(found.direction, light->direction);
  return GALLEY_OK;
}

galley_status galley_level_actor_details(const galley_level* level, uint32_t index,
                                         galley_actor_details* details) {
  if (index >= level->actor_count) return NoSuch("actor", index, level->actor_count);
  const Actor found = LoadView<LevelView>(level->inner.words).ActorAt(index);
  *details = {found.is_visible,     found.collides,   found.casts_shadow,      found.shapes_navigation,
              ToC(found.collision), ToC(found.light), found.camera.has_value()};
  return GALLEY_OK;
}

galley_status galley_level_light_details(const galley_level* level, uint32_t index,
                                         galley_light_details* details) {
  if (index >= level->light_count) return NoSuch("light", index, level->light_count);
  const LevelLight found = LoadView<LevelView>(level->inner.words).LightAt(index);
  *details = {.inner_angle = found.inner_angle, .outer_angle = found.outer_angle};
  CopyBits(found.width, details->width);
  CopyBits(found.height, details->height);
  return GALLEY_OK;
}

galley_status galley_level_camera(const galley_level* level, uint32_t actor, galley_camera* camera) {
  if (actor >= level->actor_count) return NoSuch("actor", actor, level->actor_count);
  const std::optional<LevelCamera> found = LoadView<LevelView>(level->inner.words).ActorAt(actor).camera;
  if (!found) return Failed(NotFound("the actor has no camera"));
  *camera = {.projection = static_cast<galley_projection>(found->projection),
             .fov = found->fov,
             .height = found->height,
             .aspect = found->aspect,
             .clip_start = found->clip_start,
             .clip_end = found->clip_end};
  CopyBits(found->direction, camera->direction);
  CopyBits(found->up, camera->up);
  return GALLEY_OK;
}
