#include "view/app/scene.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "galley/clip_view.h"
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

class SnapshotBuilder {
 public:
  SnapshotBuilder(Holdings& holdings, Snapshot& snapshot) : holdings_(holdings), snapshot_(snapshot) {}

  void AddRootLevel(const AssetHandle& level) {
    const LevelView view = Must(level.As<LevelView>());
    snapshot_.from_engine = FromEngine(view.GetSpace());
    if (const auto slot = view.BakeSlot(LevelBake::kLightmap))
      snapshot_.lightmap = holdings_.Hold(level, *slot);
    if (const auto slot = view.BakeSlot(LevelBake::kNavMesh))
      snapshot_.navmesh = holdings_.Hold(level, *slot);
    if (snapshot_.lightmap.IsReady()) lightmap_ = Must(snapshot_.lightmap.As<LightmapView>());
    AddLevel(level, glm::mat4(1), std::nullopt);
  }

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
    const Bounds bounds = view.GetBounds();
    for (unsigned corner = 0; corner < 8; ++corner) {
      const auto side = [&](unsigned axis) {
        return ((corner >> axis & 1U) != 0 ? bounds.max : bounds.min).at(axis);
      };
      corners_.emplace_back(instance.transform * glm::vec4(side(0), side(1), side(2), 1));
    }
  }

  /// Of every instance's bounds.
  std::span<const glm::vec3> Corners() const { return corners_; }

 private:
  /// With all its tiles. `placed_by` is what bakes call the actor that places a prefab.
  void AddLevel(const AssetHandle& level, const glm::mat4& placed, std::optional<ActorId> placed_by) {
    if (!level.IsReady()) return;
    const LevelView view = Must(level.As<LevelView>());
    for (std::uint32_t i = 0; i < view.LightCount(); ++i)
      AddLight(view.LightAt(i), snapshot_.from_engine * placed);
    for (std::uint32_t i = 0; i < view.ActorCount(); ++i) {
      const Actor actor = view.ActorAt(i);
      const ActorId id = placed_by ? actor.id.Within(*placed_by) : actor.id;
      const glm::mat4 transform = placed * MatrixOf(actor.transform);
      if (actor.prefab) AddLevel(holdings_.Hold(level, *actor.prefab), transform, id);
      if (actor.mesh)
        AddMesh(holdings_.Hold(level, *actor.mesh), transform,
                lightmap_ ? lightmap_->FindRegion(id) : std::nullopt);
    }
    const std::optional<std::uint32_t> slot = view.BakeSlot(LevelBake::kTileGrid);
    const AssetHandle grid = slot ? holdings_.Hold(level, *slot) : AssetHandle();
    for (std::uint32_t tile = 0; tile < grid.DependencyCount(); ++tile)
      AddLevel(holdings_.Hold(grid, tile), placed, placed_by);
  }

  void AddLight(LevelLight light, const glm::mat4& transform) {
    const glm::vec3 position = transform * glm::vec4(glm::make_vec3(light.position.data()), 1);
    const glm::vec3 direction = glm::normalize(glm::mat3(transform) * glm::make_vec3(light.direction.data()));
    light.position = {position.x, position.y, position.z};
    light.direction = {direction.x, direction.y, direction.z};
    snapshot_.lights.push_back(light);
  }

  Holdings& holdings_;
  Snapshot& snapshot_;
  std::optional<LightmapView> lightmap_;
  std::map<AssetId, std::size_t> models_;
  std::vector<glm::vec3> corners_;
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

Snapshot TakeSnapshot(const Options& options, Holdings& holdings) {
  Snapshot snapshot{.is_environment_chosen = !options.environment.empty()};
  const AssetHandle root = Must(holdings.Hold(options.asset));
  snapshot.is_loaded = root.IsReady();
  snapshot.environment =
      Must(holdings.Hold(snapshot.is_environment_chosen ? options.environment : "galley-view/studio.hdr"));
  if (snapshot.environment.IsReady()) Must(snapshot.environment.As<EnvironmentView>());
  if (!options.clip.empty()) snapshot.clip = HoldClip(options, root, holdings);

  SnapshotBuilder builder(holdings, snapshot);
  if (IsA(root, LevelView::kKind)) {
    builder.AddRootLevel(root);
  } else if (IsA(root, MeshView::kKind)) {
    builder.AddMesh(root, glm::mat4(1), std::nullopt);
  } else if (IsA(root, TextureView::kKind) || IsA(root, EnvironmentView::kKind) ||
             IsA(root, LightmapView::kKind)) {
    snapshot.picture = root;
  } else if (root.IsReady()) {
    throw Failure({ErrorCode::kUnsupported,
                   root.Name() + " is no mesh, level, texture, environment or lightmap",
                   "`galley list` shows each asset's kind"});
  }
  snapshot.framing = FrameAll(builder.Corners(), options);
  snapshot.problem = ProblemOfClip(snapshot);
  return snapshot;
}

}  // namespace galley::view
