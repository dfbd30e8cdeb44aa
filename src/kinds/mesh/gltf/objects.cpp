#include "kinds/mesh/gltf/objects.h"

#include <charconv>
#include <numbers>

#include "kinds/placements/spellings.h"

namespace galley::mesh::gltf {
namespace {

constexpr float kDegreesPerRadian = 180 / std::numbers::pi_v<float>;

std::optional<LightType> LightTypeNamed(std::string_view name) {
  const auto index = std::ranges::find(placements::kLightTypes, name) - placements::kLightTypes.begin();
  return index < std::ssize(placements::kLightTypes) ? std::optional(static_cast<LightType>(index))
                                                     : std::nullopt;
}

placements::Camera ReadCamera(const Json& json) {
  const bool is_orthographic = json["type"].Text() == "orthographic";
  const Json lens = json[is_orthographic ? "orthographic" : "perspective"];
  placements::Camera camera{.clip_start = lens["znear"].Number(0.1F), .clip_end = lens["zfar"].Number(0)};
  if (is_orthographic) {
    camera.projection = Projection::kOrthographic;
    camera.height = 2 * std::abs(lens["ymag"].Number(1));
    camera.aspect = camera.height > 0 ? 2 * std::abs(lens["xmag"].Number(0)) / camera.height : 0;
  } else {
    camera.fov = lens["yfov"].Number(1) * kDegreesPerRadian;
    camera.aspect = lens["aspectRatio"].Number(0);
  }
  return camera;
}

/// Its members are in a level's own units.
placements::Light ReadBlenderLight(const Json& json) {
  return {LightTypeNamed(json["type"].Text()).value_or(LightType::kPoint),
          json["color"].Numbers<3>({1, 1, 1}),
          json["intensity"].Number(1),
          json["radius"].Number(0),
          json["range"].Number(0),
          json["inner_angle"].Number(0),
          json["outer_angle"].Number(45),
          json["size"].Numbers<2>({1, 1})};
}

/// Returns the version of Blender's exporter, such as 304 for 3.4, if that wrote the file.
std::optional<int> BlenderExporterOf(const Json& root) {
  constexpr std::string_view kName = "Khronos glTF Blender I/O v";
  const Json generator = root.Unrecorded()["asset"]["generator"];
  const std::string_view text = generator.Type() == JsonType::kText ? generator.Text() : "";
  if (!text.starts_with(kName)) return std::nullopt;
  std::uint8_t major = 0;
  std::uint8_t minor = 0;
  const char* end = text.data() + text.size();
  if (const char* dot = std::from_chars(text.data() + kName.size(), end, major).ptr; dot != end)
    std::from_chars(dot + 1, end, minor);
  return major * 100 + minor;
}

}  // namespace

ObjectReader::ObjectReader(const Json& root)
    : lights_(root["extensions"]["KHR_lights_punctual"]["lights"].Items()),
      cameras_(root["cameras"].Items()) {
  // Blender's lights are to come out as they do from a .blend. From 3.4 its exporter turns watts into lumens,
  // and before that it wrote a lamp's watts as they were.
  constexpr float kLumensPerWatt = 683;
  if (const std::optional<int> version = BlenderExporterOf(root)) {
    sun_unit_ = *version >= 304 ? 1 / kLumensPerWatt : 1;
    lamp_unit_ = *version >= 304 ? 1 / kLumensPerWatt : std::numbers::inv_pi_v<float> / 4;
  }
}

placements::Light ObjectReader::ReadPunctualLight(const Json& json) const {
  const std::string_view type = json["type"].Text();
  const bool is_sun = type == "directional";
  const Json spot = json["spot"];
  return {.type = is_sun           ? LightType::kSun
                  : type == "spot" ? LightType::kSpot
                                   : LightType::kPoint,
          .color = json["color"].Numbers<3>({1, 1, 1}),
          .intensity = json["intensity"].Number(1) * (is_sun ? sun_unit_ : lamp_unit_),
          .range = json["range"].Number(0),
          .inner_angle = spot["innerConeAngle"].Number(0) * kDegreesPerRadian,
          .outer_angle = spot["outerConeAngle"].Number(std::numbers::pi_v<float> / 4) * kDegreesPerRadian};
}

NodeObject ObjectReader::Read(const Json& node) const {
  const Json own = node["extensions"][kBlenderObject];
  NodeObject object{.mesh_name = std::string(own["mesh"].Text()),
                    .alters_mesh = own["alters_mesh"].Flag(),
                    .casts_shadow = !own["casts_no_shadow"].Flag(),
                    .collection = std::string(own["collection"].Text()),
                    .is_instanced = own["is_instanced"].Flag()};
  if (const auto camera = node["camera"].IndexInto("cameras", cameras_.size()))
    object.camera = ReadCamera(cameras_[*camera]);
  if (const auto light =
          node["extensions"]["KHR_lights_punctual"]["light"].IndexInto("lights", lights_.size()))
    object.light = ReadPunctualLight(lights_[*light]);
  if (const Json light = own["light"]) object.light = ReadBlenderLight(light);
  return object;
}

}  // namespace galley::mesh::gltf
