#include "kinds/bake/scene.h"

#include <fmt/core.h>

#include <unordered_map>

#include "geometry/engine_space.h"
#include "geometry/trs.h"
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
      : context_(context), inputs_(context.Inputs()), scene_(scene) {}

  /// `placed` has the actor's own id, and the transform of what it is in.
  Status Add(const level::CanonicalActor& actor, const CookInput& owner, Instance placed,
             std::uint32_t depth) {
    const std::uint32_t slot = std::min(actor.mesh, actor.prefab);
    placed.flags = actor.flags.Within(placed.flags);
    if (slot == level::kNoSlot || !placed.flags.IsIn(scene_.recipe.subject)) return {};
    if (++placements_ > kMostPlacements)
      return Unsupported(fmt::format("its prefabs come to more than {} actors", kMostPlacements),
                         "divide the level");
    const std::optional<std::size_t> input = slot < owner.slots.size() ? owner.slots[slot] : std::nullopt;
    if (!input)
      return Invalid(depth > 0
                         ? "its prefab has a mesh or prefab that is missing or no longer cooks"
                         : "the mesh or prefab of the actor " + actor.id.ToString() + " no longer cooks",
                     "mend that file; its own error says where and how");
    placed.to_level = placed.to_level * ToAffine(WithThickness(actor.transform));
    placed.lightmap_scale *= actor.lightmap_scale;
    const Status added = actor.mesh == slot ? AddMesh(*input, placed) : AddPrefab(*input, placed, depth);
    return added || depth > 0 ? added : Within("the actor " + actor.id.ToString(), added.GetError());
  }

 private:
  Status AddMesh(std::size_t input, Instance placed) {
    const auto [known, is_new] = meshes_.emplace(input, scene_.meshes.size());
    if (is_new) {
      GALLEY_ASSIGN(mesh::CanonicalMesh canonical, mesh::ReadCanonicalMesh(inputs_[input].product));
      Box& bounds = bounds_.emplace_back();
      for (const mesh::Surface& surface : canonical.surfaces) {
        for (const Float3& position : surface.positions) bounds.Include(position);
      }
      scene_.meshes.push_back({std::move(canonical), &inputs_[input]});
    }
    placed.mesh = known->second;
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
  std::size_t placements_ = 0;
  std::map<std::size_t, std::size_t> meshes_;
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
  const auto hash = [](const Float3& position) { return Hash::Of(BytesOf(std::span(&position, 1))).Short(); };
  std::unordered_map<Float3, std::uint32_t, decltype(hash)> known;
  Soup soup;
  for (std::uint32_t index = 0; const mesh::Surface& surface : mesh.surfaces) {
    std::vector<std::uint32_t> welded(surface.positions.size());
    for (std::size_t vertex = 0; vertex < welded.size(); ++vertex) {
      const auto [point, is_new] = known.emplace(Narrow(Widen(surface.positions[vertex])),
                                                 static_cast<std::uint32_t>(soup.positions.size()));
      if (is_new) soup.positions.push_back(point->first);
      welded[vertex] = point->second;
    }
    for (const std::uint32_t vertex : surface.indices) soup.indices.push_back(welded[vertex]);
    soup.surfaces.resize(soup.indices.size() / 3, index++);
  }
  return soup;
}

}  // namespace galley::bake
