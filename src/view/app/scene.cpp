#include "view/app/scene.h"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "galley/clip_view.h"
#include "galley/collision_view.h"
#include "galley/environment_view.h"
#include "galley/mesh_view.h"
#include "view/app/frame_inputs.h"
#include "view/app/surface.h"
#include "view/gpu/failure.h"

namespace galley::view {
namespace {

glm::vec3 VectorOf(Axis axis) {
  glm::vec3 vector(0);
  vector[static_cast<int>(axis) / 2] = static_cast<int>(axis) % 2 == 0 ? 1 : -1;
  return vector;
}

glm::mat4 FromEngine(const Space& space) {
  const glm::vec3 up = VectorOf(space.up);
  const glm::vec3 forward = VectorOf(space.forward);
  const glm::vec3 left = glm::cross(up, forward) * (space.handedness == Handedness::kRight ? 1.0F : -1.0F);
  return {glm::transpose(glm::mat3(left, up, forward))};
}

glm::mat4 MatrixOf(const JointTransform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  return glm::scale(glm::translate(glm::mat4(1), glm::make_vec3(transform.translation.data())) *
                        glm::mat4_cast(glm::quat(w, x, y, z)),
                    glm::make_vec3(transform.scale.data()));
}

bool IsA(const AssetHandle& asset, std::string_view kind) {
  return static_cast<bool>(asset.Data(kind));
}

/// Where an actor is, with what it takes from the actors that place its prefab.
struct Placement {
  glm::mat4 transform{1};     ///< In the engine's space.
  std::optional<ActorId> id;  ///< What bakes call the actor.
  bool is_visible = true;
  bool collides = true;

  Placement Of(const Actor& actor) const {
    return {transform * MatrixOf(actor.transform), id ? actor.id.Within(*id) : actor.id,
            is_visible && actor.is_visible, collides && actor.collides};
  }
};

class SnapshotBuilder {
 public:
  SnapshotBuilder(const Options& options, const Switches& switches, Holdings& holdings, Snapshot& snapshot)
      : options_(options),
        shows_collision_(switches.shows_collision),
        holdings_(holdings),
        snapshot_(snapshot) {}

  void AddRootLevel(const AssetHandle& level) {
    const LevelView view = Must(level.As<LevelView>());
    snapshot_.from_engine = FromEngine(view.GetSpace());
    if (const auto slot = view.BakeSlot(LevelBake::kLightmap))
      snapshot_.lightmap = holdings_.Hold(level, *slot);
    if (const auto slot = view.BakeSlot(LevelBake::kNavMesh))
      snapshot_.navmesh = holdings_.Hold(level, *slot);
    if (snapshot_.lightmap.IsReady()) lightmap_ = Must(snapshot_.lightmap.As<LightmapView>());
    AddLevel(level, {});
  }

  void AddRootMesh(const AssetHandle& mesh) {
    AddMesh(mesh, glm::mat4(1), std::nullopt);
    if (shows_collision_) AddCollisionIn(mesh, Must(mesh.As<MeshView>()).CollisionSlot(), glm::mat4(1));
  }

  /// `placed` is in the engine's space.
  void AddCollision(const AssetHandle& shapes, const glm::mat4& placed, bool is_framed) {
    if (!shapes.IsReady()) return;
    const CollisionView view = Must(shapes.As<CollisionView>());
    const auto [known, is_new] = collision_models_.try_emplace(shapes.Id(), snapshot_.collision.size());
    if (is_new) snapshot_.collision.push_back({shapes});
    const glm::mat4 transform = FromEngine(view.GetSpace()) * placed;
    snapshot_.collision[known->second].transforms.push_back(transform);
    if (is_framed) AddCorners(view.GetBounds(), transform);
  }

  /// Of the bounds of all that the camera should see.
  std::span<const glm::vec3> Corners() const { return corners_; }

  /// Says why there is no camera of the name that was asked for, once all that might hold it has loaded.
  std::optional<Error> ProblemOfCamera() const {
    if (options_.camera.empty() || snapshot_.camera || !snapshot_.is_loaded || lacks_a_level_)
      return std::nullopt;
    return Error{ErrorCode::kNotFound,
                 fmt::format(R"({} has no camera "{}")", options_.asset, options_.camera),
                 camera_names_.empty() ? "give an actor of a level a `camera`"
                                       : fmt::format("its cameras are {}", fmt::join(camera_names_, ", "))};
  }

 private:
  /// `placed` is in the engine's space.
  void AddMesh(const AssetHandle& mesh, const glm::mat4& placed, std::optional<LightmapRegion> region) {
    const MeshView view = Must(mesh.As<MeshView>());
    const auto [known, is_new] = models_.try_emplace(mesh.Id(), snapshot_.models.size());
    if (is_new) {
      Model& model = snapshot_.models.emplace_back(Model{mesh});
      if (view.SkeletonSlot()) model.skeleton = holdings_.Hold(mesh, *view.SkeletonSlot());
      for (std::uint32_t slot = 0; slot < view.SlotCount(); ++slot)
        model.surfaces.push_back(SurfaceOf(holdings_.Hold(mesh, slot), holdings_));
    }
    const Instance instance{
        FromEngine(view.GetSpace()) * placed,
        (view.GetSpace().winding == Winding::kClockwise) != (glm::determinant(placed) < 0), region};
    snapshot_.models[known->second].instances.push_back(instance);
    AddCorners(view.GetBounds(), instance.transform);
  }

  void AddCollisionIn(const AssetHandle& owner, std::optional<std::uint32_t> slot, const glm::mat4& placed) {
    // Shapes that a key has switched on do not move the camera.
    if (slot) AddCollision(holdings_.Hold(owner, *slot), placed, options_.switches.shows_collision);
  }

  void AddCorners(const Bounds& bounds, const glm::mat4& transform) {
    for (unsigned corner = 0; corner < 8; ++corner) {
      const auto side = [&](unsigned axis) {
        return ((corner >> axis & 1U) != 0 ? bounds.max : bounds.min).at(axis);
      };
      corners_.emplace_back(transform * glm::vec4(side(0), side(1), side(2), 1));
    }
  }

  /// With all its tiles.
  void AddLevel(const AssetHandle& level, const Placement& placed) {
    lacks_a_level_ = lacks_a_level_ || !level.IsReady();
    if (!level.IsReady()) return;
    const LevelView view = Must(level.As<LevelView>());
    for (std::uint32_t i = 0; placed.is_visible && i < view.LightCount(); ++i)
      AddLight(view.LightAt(i), snapshot_.from_engine * placed.transform);
    for (std::uint32_t i = 0; i < view.ActorCount(); ++i) AddActor(level, view.ActorAt(i), placed);
    const std::optional<std::uint32_t> slot = view.BakeSlot(LevelBake::kTileGrid);
    const AssetHandle grid = slot ? holdings_.Hold(level, *slot) : AssetHandle();
    lacks_a_level_ = lacks_a_level_ || (slot && !grid.IsReady());
    for (std::uint32_t tile = 0; tile < grid.DependencyCount(); ++tile)
      AddLevel(holdings_.Hold(grid, tile), placed);
  }

  void AddActor(const AssetHandle& level, const Actor& actor, const Placement& outer) {
    const Placement placed = outer.Of(actor);
    if (actor.prefab) AddLevel(holdings_.Hold(level, *actor.prefab), placed);
    if (actor.camera) AddCamera(actor, *actor.camera, snapshot_.from_engine * outer.transform);
    const AssetHandle mesh = actor.mesh ? holdings_.Hold(level, *actor.mesh) : AssetHandle();
    if (actor.mesh && placed.is_visible)
      AddMesh(mesh, placed.transform, lightmap_ ? lightmap_->FindRegion(placed.id.value()) : std::nullopt);
    if (!shows_collision_ || !placed.collides) return;
    AddCollisionIn(level, actor.collision, placed.transform);
    if (actor.mesh && !actor.collision)
      AddCollisionIn(mesh, Must(mesh.As<MeshView>()).CollisionSlot(), placed.transform);
  }

  /// `transform` is from the space of the light's level.
  void AddLight(LevelLight light, const glm::mat4& transform) {
    const auto move = [&](std::array<float, 3>& vector, float is_point) {
      const glm::vec3 moved = transform * glm::vec4(glm::make_vec3(vector.data()), is_point);
      vector = {moved.x, moved.y, moved.z};
    };
    move(light.position, 1);
    for (std::array<float, 3>* vector : {&light.direction, &light.width, &light.height}) move(*vector, 0);
    const float length = glm::length(glm::make_vec3(light.direction.data()));
    for (float& part : light.direction) part /= length;
    if (length > 0) snapshot_.lights.push_back(light);
  }

  /// `transform` is from the space of the actor's level. Of two cameras with one name, the first is used.
  void AddCamera(const Actor& actor, const LevelCamera& lens, const glm::mat4& transform) {
    camera_names_.insert(actor.name.empty() ? actor.id.ToString() : std::string(actor.name));
    const bool is_chosen = actor.name == options_.camera || ActorId::Parse(options_.camera) == actor.id;
    if (options_.camera.empty() || snapshot_.camera || !is_chosen) return;
    const glm::mat3 turn(transform);
    const glm::mat4 to_camera = glm::lookAt(glm::vec3(0), turn * glm::make_vec3(lens.direction.data()),
                                            turn * glm::make_vec3(lens.up.data()));
    snapshot_.camera = {lens, transform * glm::vec4(glm::make_vec3(actor.transform.translation.data()), 1),
                        glm::transpose(to_camera)};
  }

  const Options& options_;
  bool shows_collision_;
  Holdings& holdings_;
  Snapshot& snapshot_;
  std::optional<LightmapView> lightmap_;
  std::map<AssetId, std::size_t> models_;
  std::map<AssetId, std::size_t> collision_models_;
  std::vector<glm::vec3> corners_;
  std::set<std::string> camera_names_;
  bool lacks_a_level_ = false;  ///< A tile or a prefab has not loaded.
};

AssetHandle HoldClip(const Options& options, const AssetHandle& mesh, Holdings& holdings) {
  for (const std::string& name : {mesh.Name() + "#animation/" + options.clip, options.clip}) {
    if (Result<AssetHandle> clip = holdings.Hold(name)) return *std::move(clip);
  }
  throw Failure({ErrorCode::kNotFound, mesh.Name() + " has no clip \"" + options.clip + '"',
                 "`galley list` shows its clips"});
}

std::optional<Error> ProblemOfClip(const Snapshot& snapshot) {
  if (!snapshot.clip.IsReady()) return std::nullopt;
  if (const Result<ClipView> clip = snapshot.clip.As<ClipView>(); !clip) return clip.GetError();
  const auto is_driven = [&](const Model& model) {
    return model.skeleton.Id() == snapshot.clip.DependencyId(0);
  };
  if (snapshot.models.empty() || std::ranges::any_of(snapshot.models, is_driven)) return std::nullopt;
  return Error{ErrorCode::kInvalid, snapshot.clip.Name() + " is for another skeleton",
               "name a clip of this model, or set that file's skeleton to it"};
}

}  // namespace

Snapshot TakeSnapshot(const Options& options, const Switches& switches, Holdings& holdings) {
  Snapshot snapshot{.is_environment_chosen = !options.environment.empty()};
  const AssetHandle root = Must(holdings.Hold(options.asset));
  snapshot.is_loaded = root.IsReady();
  snapshot.environment =
      Must(holdings.Hold(snapshot.is_environment_chosen ? options.environment : "galley-view/studio.hdr"));
  if (snapshot.environment.IsReady()) Must(snapshot.environment.As<EnvironmentView>());
  if (!options.clip.empty()) snapshot.clip = HoldClip(options, root, holdings);

  SnapshotBuilder builder(options, switches, holdings, snapshot);
  if (IsA(root, LevelView::kKind)) {
    builder.AddRootLevel(root);
  } else if (IsA(root, MeshView::kKind)) {
    builder.AddRootMesh(root);
  } else if (IsA(root, CollisionView::kKind)) {
    builder.AddCollision(root, glm::mat4(1), true);
  } else if (IsA(root, TextureView::kKind) || IsA(root, EnvironmentView::kKind) ||
             IsA(root, LightmapView::kKind)) {
    snapshot.picture = root;
  } else if (root.IsReady()) {
    throw Failure({ErrorCode::kUnsupported,
                   root.Name() + " is no mesh, level, texture, environment, lightmap or collision",
                   "`galley list` shows each asset's kind"});
  }
  snapshot.framing = FrameAll(builder.Corners(), options);
  snapshot.problem = ProblemOfClip(snapshot);
  if (!snapshot.problem) snapshot.problem = builder.ProblemOfCamera();
  return snapshot;
}

}  // namespace galley::view
