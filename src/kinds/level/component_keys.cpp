#include "kinds/level/component_keys.h"

#include <fmt/core.h>

#include "geometry/trs.h"

namespace galley::level {
namespace {

std::string NoSuchLightKey(LightType type, std::string_view key) {
  return fmt::format("{} {} light has no {}", type == LightType::kArea ? "an" : "a",
                     kLightTypes.at(static_cast<std::size_t>(type)), key);
}

/// Returns the actor's transform with any scale of zero made one, so that its axes still have directions.
Affine AxesOf(JointTransform actor) {
  std::ranges::replace(actor.scale, 0.0F, 1.0F);
  return ToAffine(actor);
}

}  // namespace

void LightKeys::Check() const {
  if (!type)
    return Refuse("type", "a light needs a type", R"(add type = "sun", "point", "spot", "area" or "sky")");
  const auto allow = [&](std::string_view key, bool is_allowed) {
    if (!is_allowed && Has(key)) Refuse(key, NoSuchLightKey(*type, key), "remove it");
  };
  allow("radius", type != LightType::kSky && type != LightType::kArea);
  allow("range", type != LightType::kSky && type != LightType::kSun);
  allow("inner_angle", type == LightType::kSpot);
  allow("outer_angle", type == LightType::kSpot);
  if (inner_angle > outer_angle) Refuse("inner_angle", "inner_angle cannot be more than outer_angle");
}

LevelLight LightKeys::Light() const {
  const bool is_spot = type == LightType::kSpot;
  return {.type = type.value(),
          .is_baked = static_cast<std::uint16_t>(is_baked),
          .color = color,
          .intensity = intensity,
          .radius = radius,
          .range = range,
          .inner_angle = is_spot ? inner_angle : 0,
          .outer_angle = is_spot ? outer_angle : 0};
}

void FreeLightKeys::Check() const {
  if (!common.type) return;
  const LightType type = *common.type;
  if (type == LightType::kArea)
    Refuse("type", "an area light takes its place and its sides from an actor", "make it an actor's light");
  if (Has("direction") && type != LightType::kSun && type != LightType::kSpot)
    Refuse("direction", NoSuchLightKey(type, "direction"), "remove it");
  if (Has("position") && type != LightType::kPoint && type != LightType::kSpot)
    Refuse("position", NoSuchLightKey(type, "position"), "remove it");
  if (direction == Float3{}) Refuse("direction", "direction cannot be all zeros");
}

LevelLight FreeLightKeys::Light() const {
  LevelLight light = common.Light();
  light.position = position;
  light.direction = direction;
  return light;
}

void ActorLightKeys::Check() const {
  if (common.type && common.type != LightType::kArea && Has("size"))
    Refuse("size", NoSuchLightKey(*common.type, "size"), "remove it");
}

LevelLight ActorLightKeys::Light(const JointTransform& actor) const {
  LevelLight light = common.Light();
  light.direction = {0, 0, -1};
  if (light.type == LightType::kArea) {
    light.width = {size[0], 0, 0};
    light.height = {0, size[1], 0};
  }
  return MovedBy(light, AxesOf(actor));
}

void CameraKeys::Check() const {
  const std::string_view unused = projection == Projection::kPerspective ? "height" : "fov";
  if (Has(unused))
    Refuse(unused, fmt::format("a camera of this type has no {}", unused), "remove it, or change the type");
}

LevelCamera CameraKeys::Camera(const JointTransform& actor) const {
  const Affine axes = AxesOf(actor);
  const bool is_perspective = projection == Projection::kPerspective;
  return {.projection = projection,
          .direction = Narrow(Normalized(axes.z * -1)),
          .up = Narrow(Normalized(axes.y)),
          .fov = is_perspective ? fov : 0,
          .height = is_perspective ? 0 : height,
          .aspect = aspect,
          .clip_start = clip_start,
          .clip_end = clip_end};
}

}  // namespace galley::level
