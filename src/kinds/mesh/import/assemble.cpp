#include "kinds/mesh/import/assemble.h"

#include <map>
#include <tuple>

#include "base/try.h"
#include "kinds/mesh/import/bake.h"
#include "kinds/mesh/import/binding.h"
#include "kinds/mesh/import/collider_pieces.h"
#include "kinds/mesh/import/detail_levels.h"
#include "kinds/mesh/import/instancing.h"
#include "kinds/mesh/import/unique_names.h"

namespace galley::mesh {
namespace {

constexpr Omission kStrayProperties{
    Omission::Weight::kNote,
    "custom properties are left out of these nodes, which are neither parts nor joints",
    "put the properties on a mesh, a bone or an empty node"};
constexpr Omission kTooManyInfluences{
    Omission::Weight::kWarning,
    "some vertices have more than eight joints, and lose over 2% of their weight, in these nodes",
    "limit the skin to eight influences or fewer"};

/// An object that rests at no size and grows in a clip is baked at its full size, or its shape would be lost.
void UnhideScales(SourceModel& model) {
  constexpr float kHidden = 0.01F;
  for (const SourceClip& clip : model.clips) {
    for (const Track& track : clip.tracks) {
      if (track.channel != TrackChannel::kScale) continue;
      auto* rest = std::get_if<JointTransform>(&model.nodes[track.target].local);
      const float largest = std::ranges::max(track.values);
      for (float& scale : rest != nullptr ? rest->scale : std::span<float>()) {
        if (std::abs(scale) < kHidden * largest) scale = largest;
      }
    }
  }
}

/// Returns each node's part, or that of its nearest ancestor.
Result<std::vector<std::optional<std::uint32_t>>> AddParts(const SourceModel& model,
                                                           std::span<const Affine> worlds, const Rig& rig,
                                                           CanonicalMesh& mesh, Omissions& omissions) {
  const std::vector<bool> has_surfaces = NodesWithSurfaces(model);
  std::vector<std::optional<std::uint32_t>> part_of(model.nodes.size());
  std::vector<std::optional<std::uint32_t>> joint_of = rig.joint_of_node;
  const auto is_part = [&](std::size_t i) {
    return (model.nodes[i].role == NodeRole::kObject || has_surfaces[i]) && !model.nodes[i].IsCoarse();
  };
  std::vector<std::string> names;
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    if (is_part(i)) names.push_back(model.nodes[i].name);
  }
  names = UniqueNames(std::move(names), "part");
  auto next_name = names.begin();
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    if (node.parent) part_of[i] = part_of[IndexOf(*node.parent)];
    if (node.parent && !joint_of[i]) joint_of[i] = joint_of[IndexOf(*node.parent)];
    if (!is_part(i)) {
      const bool has_values = std::ranges::any_of(node.properties, [](const CanonicalParameter& property) {
        return !property.numbers.empty() || !property.text.empty();
      });
      // Lights and cameras have a note of their own, and a coarse level mostly repeats what the finest has.
      const bool is_told = node.object.light || node.object.camera || node.IsCoarse();
      if (has_values && !is_told && !node.is_hidden && !rig.joint_of_node[i])
        omissions.Add(kStrayProperties, LabelOf(node));
      continue;
    }
    std::string& name = *next_name++;
    if (node.is_left_out) continue;
    GALLEY_TRY(CheckTransform(node, worlds[i]));
    mesh.parts.push_back(
        {.name = std::move(name), .parent = part_of[i], .joint = joint_of[i], .properties = node.properties});
    mesh.parts.back().SetFrame(worlds[i]);
    part_of[i] = static_cast<std::uint32_t>(mesh.parts.size() - 1);
  }
  return part_of;
}

/// Gives a mesh its material slots and variants. Surfaces share a slot if they are drawn alike in every
/// variant.
class SlotTable {
 public:
  SlotTable(const SourceModel& model, std::span<const std::string> material_names, CanonicalMesh& mesh)
      : material_names_(material_names), mesh_(mesh) {
    for (std::string& name : UniqueNames(model.variants, "variant"))
      mesh.variants.push_back({std::move(name)});
  }

  std::uint32_t SlotOf(const SourceSurface& source) {
    const auto [slot, is_new] =
        slots_.try_emplace({source.material, source.surface.ignores_colors, source.variant_materials},
                           static_cast<std::uint32_t>(slots_.size()));
    if (!is_new) return slot->second;
    mesh_.material_slots.push_back(material_names_[source.material]);
    for (const auto& [variant, material] : source.variant_materials)
      mesh_.variants[variant].materials.push_back({slot->second, material_names_[material]});
    return slot->second;
  }

 private:
  std::span<const std::string> material_names_;
  CanonicalMesh& mesh_;
  std::map<std::tuple<std::size_t, bool, std::map<std::size_t, std::size_t>>, std::uint32_t> slots_;
};

/// Returns the largest of the surface's coordinates, without its sign.
double ReachOf(const Surface& surface) {
  float reach = 0;
  for (const Float3& position : surface.positions)
    reach = std::max({reach, std::abs(position[0]), std::abs(position[1]), std::abs(position[2])});
  return reach;
}

/// See `CanonicalMesh::source_rounding`. A survey in map coordinates, whose node moves it back to the origin,
/// has lost its detail before it is baked, and the baked positions do not show that.
float SourceRounding(double source_reach, const Affine& transform, const Surface& baked) {
  constexpr double kNegligible = 1e-5;
  const double scale = std::max({Length(transform.x), Length(transform.y), Length(transform.z)});
  const double rounding = FloatRounding(source_reach) * scale;
  if (rounding < kNegligible || rounding < 16 * FloatRounding(ReachOf(baked))) return 0;
  return static_cast<float>(std::min(rounding, 1e30));
}

}  // namespace

Result<AssembledMesh> AssembleMesh(SourceModel model, const Rig& rig,
                                   std::span<const std::string> material_names, Omissions& omissions) {
  CanonicalMesh mesh{.has_skeleton = !rig.IsEmpty(), .properties = std::move(model.properties)};
  ExpandInstances(model);
  // The full mesh has the first material slots.
  std::ranges::stable_sort(model.surfaces, {}, [&](const SourceSurface& source) {
    return model.nodes[IndexOf(source.node)].IsCoarse();
  });
  UnhideScales(model);
  const std::vector<Affine> worlds = WorldTransforms(model);
  GALLEY_ASSIGN(const auto part_of, AddParts(model, worlds, rig, mesh, omissions));
  for (std::string& name : NameMorphTargets(model)) {
    const SourceMorphTarget& target = model.morph_targets[mesh.morph_targets.size()];
    mesh.morph_targets.push_back({std::move(name), part_of[IndexOf(target.node)].value_or(0), target.weight});
  }

  Binder binder(model, worlds, rig);
  SlotTable slots(model, material_names, mesh);
  for (SourceSurface& source : model.surfaces) {
    const Result<Affine> transform = rig.skeleton.joints.empty()
                                         ? Result<Affine>(worlds[IndexOf(source.node)] * source.offset)
                                         : binder.Bind(source);
    if (binder.TakeLostWeight() > kNoticeableWeight)
      omissions.Add(kTooManyInfluences, LabelOf(model.nodes[IndexOf(source.node)]));
    const double source_reach = ReachOf(source.surface);
    const Status baked = transform ? BakeTransform(source.surface, *transform) : transform.GetError();
    if (!baked) return Within(source.place, baked.GetError());
    mesh.source_rounding =
        std::max(mesh.source_rounding, SourceRounding(source_reach, *transform, source.surface));
    source.surface.material_slot = slots.SlotOf(source);
    source.surface.part = part_of[IndexOf(source.node)].value_or(0);
  }
  mesh.bindings = binder.TakeBindings();
  SortIntoLevels(model, part_of, mesh);
  GALLEY_ASSIGN(std::vector<collision::Piece> pieces, PiecesOf(model, worlds, part_of));
  return AssembledMesh{std::move(mesh), std::move(pieces)};
}

}  // namespace galley::mesh
