#include "view/app/frame_inputs.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "galley/environment_view.h"

namespace galley::view {
namespace {

constexpr float kFieldOfView = glm::radians(35.0F);
constexpr float kNearestClip = 1e-3F;  ///< In metres, for a camera that asks for zero.
constexpr float kShareOfScreen = 0.95F;
constexpr std::size_t kMostLights = 16;
constexpr float kPlainBackground = 0.05F;

std::vector<float> NumbersOf(const auto& value) {
  return {glm::value_ptr(value), glm::value_ptr(value) + sizeof(value) / sizeof(float)};
}

/// From the camera's space, in which it looks down -Z.
glm::mat4 TurnOf(const Switches& switches) {
  return glm::rotate(glm::rotate(glm::mat4(1), glm::radians(switches.yaw_degrees), {0, 1, 0}),
                     glm::radians(-switches.pitch_degrees), {1, 0, 0});
}

PlacedCamera OrbitingCamera(const Framing& framing, const Switches& switches) {
  const float distance = framing.distance / switches.zoom;
  const glm::mat4 turn = TurnOf(switches);
  return {
      {.fov = glm::degrees(kFieldOfView), .clip_start = distance / 100},
      framing.middle + glm::make_vec3(switches.pan.data()) * framing.distance + glm::vec3(turn[2]) * distance,
      turn};
}

/// Vulkan's Y points down. Depth runs from 1 at the near plane to 0 at the far one, which may be at infinity.
/// Nothing is further from the camera than `reach`.
glm::mat4 ProjectionOf(const LevelCamera& lens, float aspect, float zoom, float reach) {
  const bool is_perspective = lens.projection == Projection::kPerspective;
  const float half_height = (is_perspective ? std::tan(glm::radians(lens.fov) / 2) : lens.height / 2) / zoom;
  glm::mat4 projection(0);
  projection[0][0] = 1 / (half_height * aspect);
  projection[1][1] = -1 / half_height;
  if (is_perspective) {
    const float start = lens.clip_start > 0 ? lens.clip_start : kNearestClip;
    projection[2][3] = -1;
    projection[2][2] = lens.clip_end > start ? start / (lens.clip_end - start) : 0;
    projection[3][2] = start * (1 + projection[2][2]);
  } else {
    const float end = lens.clip_end > lens.clip_start ? std::min(lens.clip_end, lens.clip_start + reach)
                                                      : lens.clip_start + reach;
    projection[3][3] = 1;
    projection[2][2] = 1 / (end - lens.clip_start);
    projection[3][2] = end * projection[2][2];
  }
  return projection;
}

void AddCamera(const Snapshot& snapshot, const Switches& switches, float aspect, FrameInputs& inputs) {
  const Framing& framing = snapshot.framing;
  const PlacedCamera camera = snapshot.camera.value_or(OrbitingCamera(framing, switches));
  inputs.camera = camera.position;
  const float reach =
      1 + glm::distance(camera.position, framing.low) + glm::distance(framing.low, framing.high);
  const glm::mat4 view_projection =
      ProjectionOf(camera.lens, aspect, snapshot.camera ? switches.zoom : 1, reach) *
      glm::translate(glm::transpose(camera.turn), -camera.position);
  inputs.named.numbers["view_projection"] = NumbersOf(view_projection);
  inputs.named.numbers["inverse_view_projection"] = NumbersOf(glm::inverse(view_projection));
  // Shaders take their lines of sight from this point, and an orthographic camera's are parallel.
  const float setback = camera.lens.projection == Projection::kPerspective ? 0 : 1000 * reach;
  inputs.named.numbers["camera"] = NumbersOf(camera.position + glm::vec3(camera.turn[2]) * setback);
}

/// Appends what spots and area lights have, and other lights lack.
void AddBeam(const LevelLight& light, NamedInputs& named) {
  const auto append = [&](const char* name, const std::array<float, 3>& vector, float last) {
    named.numbers[name].insert(named.numbers[name].end(), {vector[0], vector[1], vector[2], last});
  };
  append("light_aims", light.direction,
         light.type == LightType::kSpot   ? 1.0F
         : light.type == LightType::kArea ? 2.0F
                                          : 0.0F);
  append("light_widths", light.width, std::cos(glm::radians(light.inner_angle)));
  append("light_heights", light.height, std::cos(glm::radians(light.outer_angle)));
}

/// Suns come first, then the lights that are nearest to the camera.
void AddLights(const Snapshot& snapshot, FrameInputs& inputs) {
  std::vector<LevelLight> lights = snapshot.lights;
  std::ranges::stable_sort(lights, {}, [&](const LevelLight& light) {
    return light.type == LightType::kSun
               ? -1
               : glm::distance(glm::make_vec3(light.position.data()), inputs.camera);
  });
  std::vector<float>& places = inputs.named.numbers["light_places"];
  std::vector<float>& colors = inputs.named.numbers["light_colors"];
  glm::vec3 sky(0);
  for (const LevelLight& light : lights) {
    const glm::vec3 color = glm::make_vec3(light.color.data()) * light.intensity;
    if (light.type == LightType::kSky) sky += color;
    if (light.type == LightType::kSky || places.size() == 4 * kMostLights) continue;
    const glm::vec4 place = light.type == LightType::kSun
                                ? glm::vec4(-glm::make_vec3(light.direction.data()), -1)
                                : glm::vec4(glm::make_vec3(light.position.data()), light.range);
    places.insert(places.end(), {place.x, place.y, place.z, place.w});
    colors.insert(colors.end(), {color.r, color.g, color.b, static_cast<float>(light.is_baked)});
    AddBeam(light, inputs.named);
  }
  inputs.named.numbers["light_count"] = {static_cast<float>(places.size()) / 4};
  inputs.named.numbers["sky"] = NumbersOf(sky);
  if (sky != glm::vec3(0)) inputs.background = {sky.r, sky.g, sky.b};
}

void AddEnvironment(const Snapshot& snapshot, NamedInputs& named) {
  const Result<EnvironmentView> environment = snapshot.environment.As<EnvironmentView>();
  if (!environment) return;
  named.textures["environment"] = {snapshot.environment, {}, false};
  // A level that has lights of its own is shown by those.
  named.numbers["environment_scale"] = {snapshot.lights.empty() || snapshot.is_environment_chosen ? 1.0F
                                                                                                  : 0.0F};
  named.numbers["environment_last_mip"] = {
      static_cast<float>(environment->Specular().MipCount() - 1 - environment->Specular().FirstMip())};
  for (const auto& [r, g, b] : environment->IrradianceHarmonics())
    named.numbers["harmonics"].insert(named.numbers["harmonics"].end(), {r, g, b, 0});
}

}  // namespace

Framing FrameAll(std::span<const glm::vec3> points, const Options& options) {
  if (points.empty()) return {};
  glm::vec3 low = points.front();
  glm::vec3 high = low;
  for (const glm::vec3& point : points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  Framing framing{(low + high) / 2.0F, std::numeric_limits<float>::epsilon(), low, high};
  const float tangent = std::tan(kFieldOfView / 2) * kShareOfScreen;
  const float aspect = static_cast<float>(options.width) / static_cast<float>(options.height);
  const glm::mat3 to_camera = glm::transpose(TurnOf(options.switches));
  for (const glm::vec3& point : points) {
    const glm::vec3 seen = to_camera * (point - framing.middle);
    framing.distance =
        std::max(framing.distance, seen.z + std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / tangent);
  }
  if (!options.target.empty()) framing.middle = glm::make_vec3(options.target.data());
  return framing;
}

void Pan(Switches& switches, glm::vec2 drag) {
  const glm::vec3 shift = glm::mat3(TurnOf(switches)) * glm::vec3(-drag.x, drag.y, 0) *
                          (2 * std::tan(kFieldOfView / 2) / switches.zoom);
  switches.pan = {switches.pan[0] + shift.x, switches.pan[1] + shift.y, switches.pan[2] + shift.z};
}

FrameInputs InputsOf(const Snapshot& snapshot, const Switches& switches, VkExtent2D size) {
  FrameInputs inputs{.background = {kPlainBackground, kPlainBackground, kPlainBackground}};
  AddCamera(snapshot, switches, static_cast<float>(size.width) / static_cast<float>(size.height), inputs);
  AddLights(snapshot, inputs);
  AddEnvironment(snapshot, inputs.named);
  for (float& channel : inputs.background) channel *= switches.exposure;
  inputs.named.numbers["exposure"] = {switches.exposure};
  inputs.named.numbers["time"] = {switches.seconds};
  if (snapshot.lightmap.IsReady())
    inputs.named.textures["lightmap"] = {snapshot.lightmap, {TextureWrap::kClamp, TextureWrap::kClamp}};
  return inputs;
}

bool HasDirectLights(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.lights,
                             [](const LevelLight& light) { return light.type != LightType::kSky; });
}

}  // namespace galley::view
