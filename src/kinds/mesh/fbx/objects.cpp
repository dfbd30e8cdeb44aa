#include "kinds/mesh/fbx/objects.h"

#include <numbers>

namespace galley::mesh::fbx {
namespace {

/// FBX 6 has the settings of a light or a camera on its node, and FBX 7 on an attribute of that.
const Properties& SettingsOf(const Object& model) {
  const std::vector<const Object*> attributes = model.Sources("NodeAttribute");
  return attributes.empty() ? model.properties : attributes.front()->properties;
}

float Bounded(double number) {
  return number > 0 ? static_cast<float>(std::min(number, 1e30)) : 0;
}

placements::Light LightOf(const Properties& settings, const Document& document) {
  constexpr std::array kTypes = {LightType::kPoint, LightType::kSun, LightType::kSpot, LightType::kArea};
  const std::int64_t type = settings.Integer("LightType", 0);
  const Vector color = settings.Triple("Color", {1, 1, 1});
  // The cone's angles are from one side to the other.
  placements::Light light{
      .type = type >= 0 && type < std::ssize(kTypes) ? kTypes.at(static_cast<std::size_t>(type))
                                                     : LightType::kPoint,
      .color = {Bounded(color.x), Bounded(color.y), Bounded(color.z)},
      .intensity = Bounded(settings.Real("Intensity", 100) / 100),
      .range = settings.Integer("EnableFarAttenuation", 0) != 0
                   ? Bounded(settings.Real("FarAttenuationEnd", 0))
                   : 0,
      .inner_angle = Bounded(settings.Real("InnerAngle", settings.Real("HotSpot", 0)) / 2),
      .outer_angle = Bounded(settings.Real("OuterAngle", settings.Real("Cone angle", 45)) / 2)};
  // Blender writes a lamp's power in watts.
  if (document.GetWriter() == Writer::kBlender && light.type != LightType::kSun)
    light.intensity *= std::numbers::inv_pi_v<float> / (light.type == LightType::kArea ? 1 : 4);
  return light;
}

placements::Camera CameraOf(const Properties& settings, const Document& document) {
  constexpr double kMillimetresPerInch = 25.4;
  constexpr std::int64_t kBothAngles = 0;
  constexpr std::int64_t kVerticalAngle = 2;
  const double aspect = settings.Real("AspectWidth", 0) / std::max(settings.Real("AspectHeight", 1), 1e-9);
  placements::Camera camera{.aspect = Bounded(aspect),
                            .clip_start = Bounded(settings.Real("NearPlane", 10)),
                            .clip_end = Bounded(settings.Real("FarPlane", 4000))};
  // Blender fits the film's width, and its orthographic scale, to the longer side of the picture.
  const double to_height = document.IsFromBlender() ? 1 / std::max(aspect, 1.0) : 1;
  if (settings.Integer("CameraProjectionType", 0) == 1) {
    camera.projection = Projection::kOrthographic;
    camera.height = Bounded(settings.Real("OrthoZoom", 1) * to_height);
    return camera;
  }
  const std::int64_t mode = settings.Integer("ApertureMode", kVerticalAngle);
  const double film = settings.Real(document.IsFromBlender() ? "FilmWidth" : "FilmHeight", 0.612) * to_height;
  const Vector edge = Normalized(Vector{settings.Real("FocalLength", 35), film * kMillimetresPerInch / 2, 0});
  camera.fov = Bounded(mode == kBothAngles      ? settings.Real("FieldOfViewY", 40)
                       : mode == kVerticalAngle ? settings.Real("FieldOfView", 25)
                                                : ArcCosine(edge.x) * 360 * std::numbers::inv_pi);
  return camera;
}

}  // namespace

NodeObject ObjectOf(const Object& model, const Document& document) {
  NodeObject object;
  if (const std::vector<const Object*> meshes = model.Sources("Geometry", "Mesh"); !meshes.empty())
    object.mesh_name = meshes.front()->name;
  // MotionBuilder's own views are no part of the scene.
  if (model.name.starts_with("Producer ")) return object;
  if (model.subtype == "Light") {
    object.light = LightOf(SettingsOf(model), document);
    object.aim = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};  // A light shines along its -Y.
  } else if (model.subtype == "Camera") {
    object.camera = CameraOf(SettingsOf(model), document);
    object.aim = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}};  // A camera looks along its +X.
  }
  return object;
}

std::optional<Affine> MeshSpaceOf(const Document& document, std::span<const Node> nodes,
                                  const Affine& space) {
  if (document.GetWriter() != Writer::kBlender) return std::nullopt;
  // The file does not say whether the exporter's Apply Transform has turned and scaled the meshes, so the
  // roots vote. More objects stand exactly upright than lie exactly on their backs, and most are nearer their
  // modelled size than a hundredth of it.
  constexpr double kUpright = 0.999;
  const double unit = Length(space.x);
  int z_is_up = 0;
  int is_in_metres = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].parent || (nodes[i].object->subtype != "Mesh" && nodes[i].object->subtype != "Null"))
      continue;
    const Affine world =
        space * ToAffine(Evaluate(nodes, i, [&](std::size_t each) { return nodes[each].rest; }).parts);
    z_is_up += (Normalized(world.z).y > kUpright ? 1 : 0) - (Normalized(world.y).y > kUpright ? 1 : 0);
    const double size = Length(world.x);
    is_in_metres += (size * size > unit) == (unit < 1) ? 1 : -1;
  }
  // Roots that still carry the exporter's scale also carry its turn.
  const bool is_turned_by_roots = z_is_up >= 0 || (unit < 1 && is_in_metres > 0);
  const Affine turn =
      is_turned_by_roots ? Affine{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : space * Affine::Scaling(1 / unit);
  return turn * Affine::Scaling(is_in_metres > 0 ? 1 : unit);
}

}  // namespace galley::mesh::fbx
