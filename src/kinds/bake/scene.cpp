#include "kinds/bake/scene.h"

#include <fmt/core.h>

#include "geometry/engine_space.h"
#include "geometry/trs.h"
#include "kinds/bake/colliders.h"
#include "kinds/collision/canonical.h"
#include "kinds/collision/triangle_mesh.h"
#include "steps/damaged_product.h"

namespace galley::bake {
namespace {

// Prefabs within prefabs let a small file place more than any machine holds.
constexpr std::size_t kMostPlacements = 4'000'000;
constexpr double kFurthest = 1e7;

/// A scale of [8, 0, 8] is a floor. Rays need a transform that can be undone.
JointTransform WithThickness(JointTransform transform) {
  if (std::ranges::count(transform.scale, 0.0F) == 1) std::ranges::replace(transform.scale, 0.0F, 1e-3F);
  return transform;
}

class SceneBuilder {
 public:
  SceneBuilder(CookContext& context, Scene& scene)
      : context_(context),
        inputs_(context.Inputs()),
        scene_(scene),
        wants_collision_(scene.recipe.subject == BakeSubject::kColliders ||
                         scene.recipe.subject == BakeSubject::kNavigation) {}

  /// `placed` has the actor's own id, and the transform of what it is in.
  Status Add(const level::CanonicalActor& actor, const CookInput& owner, Instance placed,
             std::uint32_t depth) {
    const std::uint32_t slot = wants_collision_ && actor.collision != level::kNoSlot
                                   ? actor.collision
                                   : std::min(actor.mesh, actor.prefab);
    placed.flags = actor.flags.Within(placed.flags);
    if (slot == level::kNoSlot || !placed.flags.IsIn(scene_.recipe.subject)) return {};
    if (++placements_ > kMostPlacements)
      return Unsupported(fmt::format("its prefabs come to more than {} actors", kMostPlacements),
                         "divide the level");
    const std::optional<std::size_t> input = InputIn(owner, slot);
    if (!input)
      return Invalid(depth > 0
                         ? "its prefab has a mesh or prefab that is missing or no longer cooks"
                         : "the mesh or prefab of the actor " + actor.id.ToString() + " no longer cooks",
                     "mend that file; its own error says where and how");
    placed.to_level = placed.to_level * ToAffine(WithThickness(actor.transform));
    placed.lightmap_scale *= actor.lightmap_scale;
    const Status added = actor.prefab == slot ? AddPrefab(*input, placed, depth) : AddMesh(*input, placed);
    return added || depth > 0 ? added : Within("the actor " + actor.id.ToString(), added.GetError());
  }

 private:
  static std::optional<std::size_t> InputIn(const CookInput& owner, std::size_t slot) {
    return slot < owner.slots.size() ? owner.slots[slot] : std::nullopt;
  }

  /// Returns the index of the scene's mesh that stands for a mesh or a collision asset, or nothing if the
  /// bake gets no triangles from it.
  Result<std::optional<std::size_t>> MeshFor(std::size_t input) {
    if (const auto known = meshes_.find(input); known != meshes_.end()) return known->second;
    SceneMesh added{.input = &inputs_[input],
                    .is_collision = inputs_[input].kind == Kind(collision::kCollisionKind)};
    GALLEY_ASSIGN(added.canonical, added.is_collision ? MeshOfColliders(added.input->product, context_)
                                                      : mesh::ReadCanonicalMesh(added.input->product));
    std::optional<std::size_t>& index = meshes_[input];
    if (wants_collision_ && added.canonical.has_collision) {
      const std::optional<std::size_t> shapes = InputIn(
          *added.input, added.canonical.material_slots.size() + (added.canonical.has_skeleton ? 1 : 0));
      if (!shapes)
        return Invalid("the collision of its mesh no longer cooks",
                       "mend that file; its own error says where and how");
      GALLEY_ASSIGN(index, MeshFor(*shapes));
      return index;
    }
    Box bounds;
    for (const mesh::Surface& surface : added.canonical.surfaces) {
      for (const Float3& position : surface.positions) bounds.Include(position);
    }
    if (bounds.IsEmpty()) return index;
    index = scene_.meshes.size();
    bounds_.push_back(bounds);
    scene_.meshes.push_back(std::move(added));
    return index;
  }

  Status AddMesh(std::size_t input, Instance placed) {
    GALLEY_ASSIGN(const std::optional<std::size_t> mesh, MeshFor(input));
    if (!mesh) return {};
    placed.mesh = *mesh;
    const Box bounds = bounds_[placed.mesh].MovedBy(placed.to_level);
    if (!FitsFloat(placed.to_level) ||
        !(std::max(Length(Widen(bounds.min)), Length(Widen(bounds.max))) < kFurthest))
      return Invalid("it reaches more than 10,000 km from the origin", "check its scale, and its mesh's");
    // As a file will hold it.
    placed.to_level = FromRows(ToRows(placed.to_level));
    if (placed.to_level.Inverse()) scene_.instances.push_back(placed);
    return {};
  }

  Status AddPrefab(std::size_t input, const Instance& placed, std::uint32_t depth) {
    GALLEY_TRY(context_.CheckLimit(Limit::kNesting, depth + 1));
    const auto [known, is_new] = prefabs_.try_emplace(input);
    if (is_new)
      known->second = Unpack<level::CanonicalLevel>(inputs_[input].product).value_or(level::CanonicalLevel());
    const level::CanonicalLevel& prefab = known->second;
    if (prefab.bakes[static_cast<std::size_t>(LevelBake::kTileGrid)] != level::kNoSlot)
      return Invalid("a level that is in tiles cannot be a prefab", "remove its [tiles]");
    for (const LevelLight& light : prefab.lights) {
      if (light.is_baked != 0 && FitsFloat(placed.to_level))
        scene_.lights.push_back(level::MovedBy(light, placed.to_level));
    }
    for (const level::CanonicalActor& actor : prefab.actors) {
      Instance inner = placed;
      inner.id = actor.id.Within(placed.id);
      GALLEY_TRY(Add(actor, inputs_[input], inner, depth + 1));
    }
    return {};
  }

  CookContext& context_;
  std::span<const CookInput> inputs_;
  Scene& scene_;
  bool wants_collision_;
  std::size_t placements_ = 0;
  std::map<std::size_t, std::optional<std::size_t>> meshes_;
  std::vector<Box> bounds_;
  std::map<std::size_t, level::CanonicalLevel> prefabs_;
};

}  // namespace

Result<Scene> Scene::Of(CookContext& context) {
  std::optional<level::BakeRecipe> recipe = Unpack<level::BakeRecipe>(context.Product());
  if (!recipe || (context.Inputs().empty() && !recipe->level.actors.empty())) return DamagedProduct("level");
  Scene scene{*std::move(recipe)};
  scene.lights = scene.recipe.level.lights;
  SceneBuilder builder(context, scene);
  for (std::uint32_t index = 0; const level::CanonicalActor& actor : scene.recipe.level.actors)
    GALLEY_TRY(builder.Add(actor, context.Inputs().front(), {index++, actor.id}, 0));
  return scene;
}

Soup Soup::Of(const mesh::CanonicalMesh& mesh) {
  collision::TriangleMesh all;
  for (std::uint32_t index = 0; const mesh::Surface& surface : mesh.surfaces) {
    const auto first = static_cast<std::uint32_t>(all.positions.size());
    all.positions.insert(all.positions.end(), surface.positions.begin(), surface.positions.end());
    for (const std::uint32_t vertex : surface.indices) all.indices.push_back(first + vertex);
    all.surfaces.resize(all.TriangleCount(), index++);
  }
  all.Weld();
  return {std::move(all.positions), std::move(all.indices), std::move(all.surfaces)};
}

}  // namespace galley::bake
