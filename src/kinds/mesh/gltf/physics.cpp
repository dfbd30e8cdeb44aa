#include "kinds/mesh/gltf/physics.h"

#include "geometry/euler.h"

namespace galley::mesh::gltf {
namespace {

using collision::Fit;

constexpr Omission kDynamics{Omission::Weight::kNote,
                             "only the shapes of physics are read, and these settings are left out",
                             "give the game custom properties for them"};
constexpr Omission kUnknownShapes{Omission::Weight::kWarning, "collision shapes of these types are left out",
                                  "use boxes, spheres, capsules, cylinders or meshes, each with a size"};

constexpr int kSidesOfRing = 16;

void AddRing(double radius, double y, std::vector<Float3>& points) {
  for (int side = 0; side < kSidesOfRing; ++side) {
    const Affine turn = ToAffine({.rotation = Narrow(FromEuler({0, 360.0 * side / kSidesOfRing, 0}))});
    points.push_back(Narrow(turn.x * radius + Vector{0, y, 0}));
  }
}

/// Adds half a sphere about a point of the Y axis. `up` is 1 or -1.
void AddDome(double radius, double y, double up, std::vector<Float3>& points) {
  constexpr double kSineOf60 = std::numbers::sqrt3 / 2;
  AddRing(radius, y, points);
  AddRing(radius * kSineOf60, y + up * radius / 2, points);
  AddRing(radius / 2, y + up * radius * kSineOf60, points);
  points.push_back(Narrow(Vector{0, y + up * radius, 0}));
}

NodeCollider BoxOfSize(Vector size, double y = 0) {
  NodeCollider box{.fit = Fit::kBox};
  for (const double x : {-0.5, 0.5}) {
    for (const double up : {-0.5, 0.5}) {
      for (const double z : {-0.5, 0.5})
        box.points.push_back(Narrow(Times({x, up, z}, size) + Vector{0, y, 0}));
    }
  }
  return box;
}

/// Returns nothing for a type that has no points of its own.
std::optional<NodeCollider> ImplicitShape(std::string_view type, const Json& sizes, bool is_omi) {
  if (type == "box") return BoxOfSize(Widen(sizes["size"].Numbers<3>({1, 1, 1})));
  if (type == "plane" && sizes["sizeX"] && sizes["sizeZ"]) {
    // A plane has no thickness, which physics engines cope with badly.
    constexpr double kThickness = 0.01;
    sizes["doubleSided"].PassOver();
    return BoxOfSize({sizes["sizeX"].Number(1), kThickness, sizes["sizeZ"].Number(1)}, -kThickness / 2);
  }
  const bool is_sphere = type == "sphere";
  const bool is_cylinder = type == "cylinder";
  if (!is_sphere && !is_cylinder && type != "capsule") return std::nullopt;
  const float radius = sizes["radius"].Number(is_omi || is_sphere ? 0.5F : 0.25F);
  const double top = sizes["radiusTop"].Number(radius);
  const double bottom = sizes["radiusBottom"].Number(radius);
  // A capsule with one radius is from a draft in which the height included the caps.
  const bool has_full_height = is_omi && !is_cylinder && sizes["radius"];
  const double height = is_sphere ? 0
                                  : sizes["height"].Number(!is_omi                          ? 0.5F
                                                           : is_cylinder || has_full_height ? 2
                                                                                            : 1);
  const double half = std::max(height / 2 - (has_full_height ? radius : 0), 0.0);
  NodeCollider shape{.fit = is_sphere                       ? Fit::kSphere
                            : !is_cylinder && top == bottom ? Fit::kCapsule
                                                            : Fit::kHull};
  if (!FitsFloat(half + std::abs(top) + std::abs(bottom))) return std::nullopt;
  if (is_cylinder) {
    AddRing(top, half, shape.points);
    AddRing(bottom, -half, shape.points);
  } else {
    AddDome(top, half, 1, shape.points);
    AddDome(bottom, -half, -1, shape.points);
  }
  return shape;
}

void ReportDynamics(const Json& owner, std::initializer_list<std::string_view> keys, ModelBuilder& model) {
  for (const std::string_view key : keys) {
    const Json member = owner[key];
    member.PassOver();
    if (member) model.Report(kDynamics, key);
  }
}

/// Returns the first of some members that is present.
Json EitherOf(const Json& owner, std::string_view key, std::string_view older_key) {
  return owner[key] ? owner[key] : owner[older_key];
}

}  // namespace

bool IsPhysicsExtension(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>({"KHR_physics_rigid_bodies", "KHR_implicit_shapes",
                                                           "KHR_collision_shapes", "OMI_physics_body",
                                                           "OMI_physics_shape", "OMI_collider"});
  return std::ranges::count(kNames, name) > 0;
}

PhysicsReader::PhysicsReader(const Json& root, ModelBuilder& model) : model_(model) {
  const Json extensions = root["extensions"];
  khronos_shapes_ = EitherOf(extensions, "KHR_implicit_shapes", "KHR_collision_shapes")["shapes"].Items();
  omi_shapes_ =
      EitherOf(EitherOf(extensions, "OMI_physics_shape", "OMI_collider"), "shapes", "colliders").Items();
  for (const std::string_view name : {"KHR_physics_rigid_bodies", "OMI_physics_body"})
    ReportDynamics(extensions[name], {"physicsMaterials", "collisionFilters", "physicsJoints"}, model);
}

void PhysicsReader::AddShape(const Json& index, Dialect dialect, bool is_trigger, bool is_hull,
                             NodePhysics& physics) const {
  const std::vector<Json>& shapes = dialect == Dialect::kOmi ? omi_shapes_ : khronos_shapes_;
  // OMI writes -1 for no shape.
  const std::optional<std::size_t> found =
      index.Number(0) < 0 ? std::nullopt : index.IndexInto("shapes", shapes.size());
  if (!found) return;
  const Json& json = shapes[*found];
  const std::string_view type = json["type"].Text();
  const Json sizes = json[type] && type != "mesh" ? json[type] : json;
  std::optional<NodeCollider> collider = ImplicitShape(type, sizes, dialect == Dialect::kOmi);
  const Json mesh = sizes["mesh"].Type() == JsonType::kObject ? sizes["mesh"]["mesh"] : sizes["mesh"];
  if (!collider && !mesh) {
    json.PassOver();
    return model_.Report(kUnknownShapes, type);
  }
  if (!collider) {
    is_hull = is_hull || type == "convex" || type == "hull";
    collider = {.fit = is_hull ? Fit::kHull : Fit::kMesh, .is_exact = !is_hull};
  }
  collider->is_trigger = is_trigger || json["isTrigger"].Flag();
  physics.shapes.push_back({*std::move(collider), mesh, json["node"]});
}

void PhysicsReader::AddGeometry(const Json& owner, bool is_trigger, NodePhysics& physics) const {
  ReportDynamics(owner, {"physicsMaterial", "collisionFilter"}, model_);
  // The nodes of a compound trigger each have a trigger of their own.
  owner["nodes"].PassOver();
  const Json geometry = owner["geometry"] ? owner["geometry"] : owner;
  const bool is_hull = geometry["convexHull"].Flag();
  AddShape(geometry["shape"], Dialect::kKhronos, is_trigger, is_hull, physics);
  if (!geometry["mesh"] && !geometry["node"]) return;
  physics.shapes.push_back(
      {{.fit = is_hull ? Fit::kHull : Fit::kMesh, .is_exact = !is_hull, .is_trigger = is_trigger},
       geometry["mesh"],
       geometry["node"]});
}

NodePhysics PhysicsReader::Read(const Json& node) const {
  const Json extensions = node["extensions"];
  NodePhysics physics;
  if (const Json body = extensions["KHR_physics_rigid_bodies"]) {
    physics.moves = static_cast<bool>(body["motion"]);
    AddGeometry(body["collider"], false, physics);
    AddGeometry(body["trigger"], true, physics);
    ReportDynamics(body, {"motion", "joint"}, model_);
  }
  if (const Json body = extensions["OMI_physics_body"]) {
    const std::string_view type = (body["motion"] ? body["motion"] : body)["type"].Text("static");
    physics.moves = type != "static" && type != "trigger";
    for (const bool is_trigger : {false, true}) {
      const Json owner = body[is_trigger ? "trigger" : "collider"];
      owner["nodes"].PassOver();
      AddShape(owner["shape"], Dialect::kOmi, is_trigger, false, physics);
      ReportDynamics(owner, {"physicsMaterial", "collisionFilter"}, model_);
    }
    if (physics.moves) ReportDynamics(body, {"motion"}, model_);
  }
  AddShape(extensions["OMI_physics_shape"]["shape"], Dialect::kOmi, false, false, physics);
  AddShape(extensions["OMI_collider"]["collider"], Dialect::kOmi, false, false, physics);
  return physics;
}

}  // namespace galley::mesh::gltf
