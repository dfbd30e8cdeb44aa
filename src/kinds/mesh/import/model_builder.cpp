#include "kinds/mesh/import/model_builder.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "base/try.h"
#include "codecs/srgb.h"
#include "kinds/mesh/import/assemble.h"
#include "kinds/mesh/import/hidden.h"
#include "kinds/mesh/import/rig_assets.h"
#include "kinds/mesh/import/split.h"
#include "kinds/mesh/import/udim.h"
#include "kinds/mesh/import/unique_names.h"
#include "platform/large_pages.h"

namespace galley::mesh {
namespace {

// Flat normals and tangents can each give every corner a vertex of its own.
constexpr std::uint64_t kCookBytesPerTriangle = 400;

constexpr Omission kKeyedVisibility{
    Omission::Weight::kWarning,
    "clips cannot show or hide a node, so the keyed visibility of these is dropped",
    "show and hide the parts in the game, with include_hidden = true if they "
    "start hidden, or key their scale to zero instead"};

template <typename Value>
bool ZeroNonFinite(std::vector<Value>& values) {
  bool found = false;
  for (Value& value : values) {
    for (float& number : value) {
      found = found || !std::isfinite(number);
      number = std::isfinite(number) ? number + 0.0F : 0.0F;
    }
  }
  return found;
}

Status CheckTrack(const Track& track) {
  const auto is_finite = [](float number) { return std::isfinite(number); };
  if (!std::ranges::all_of(track.times, is_finite) || !std::ranges::all_of(track.values, is_finite))
    return Invalid("a key is NaN or infinite", "delete the broken key, then export again");
  const std::size_t key_size =
      ComponentsOf(track.channel) * (track.interpolation == Interpolation::kCubic ? 3 : 1);
  if (track.times.empty() || track.values.size() != track.times.size() * key_size)
    return Invalid("a track has no keys, or not one value for each", "export the model again");
  if (track.times.front() < 0 ||
      std::ranges::adjacent_find(track.times, std::greater_equal()) != track.times.end())
    return Invalid("the times of a track's keys do not rise from zero", "export the model again");
  return {};
}

/// The source's own up axis is turned to +Y, by the shortest way.
Affine ChosenTurnAndScale(const SourceSpaceSettings& settings) {
  const std::string_view up = NameOf(settings.source_up);
  const double sign = up.starts_with('-') ? -1 : 1;
  const Affine turn = up.ends_with('x')   ? Affine{{0, sign, 0}, {-sign, 0, 0}, {0, 0, 1}}
                      : up.ends_with('z') ? Affine{{1, 0, 0}, {0, 0, -sign}, {0, sign, 0}}
                                          : Affine{{1, 0, 0}, {0, sign, 0}, {0, 0, sign}};
  return turn * Affine::Scaling(settings.scale);
}

void MeasureMorphs(const CanonicalMesh& mesh, std::span<CanonicalWeight> weights) {
  for (const Surface& surface : mesh.surfaces) {
    for (const MorphDeltas& morph : surface.morphs) {
      if (morph.target >= weights.size()) continue;
      float& reach = weights[morph.target].reach;
      for (const Float3& delta : morph.positions)
        reach = std::max(reach, static_cast<float>(std::min(Length(Widen(delta)), 1e30)));
    }
  }
}

/// Tangents follow the UVs of the surface's normal map, or else those of a variant's.
std::uint8_t TangentUvSet(const SourceSurface& source, std::span<const MaterialUse> uses) {
  std::optional<std::uint8_t> set = uses[source.material].normal_uv_set;
  for (const auto& [variant, material] : source.variant_materials) {
    if (!set) set = uses[material].normal_uv_set;
  }
  return set.value_or(0);
}

/// Makes room for the whole product first, because growing it step by step would copy it many times.
Bytes PackMesh(const CanonicalMesh& mesh) {
  constexpr std::size_t kSpare = 1024;
  std::size_t size = kSpare;
  const auto count = [&](const auto& values) { size += BytesOf(values).size() + sizeof(std::uint64_t); };
  for (const Surface& surface : mesh.surfaces) {
    count(surface.indices);
    ForEachAttribute(surface, count);
    for (const MorphDeltas& morph : surface.morphs) {
      for (const auto* deltas : {&morph.positions, &morph.normals, &morph.tangents}) count(*deltas);
    }
  }
  size += size / 64;
  Packer packer;
  packer.Writer().Reserve(size);
  PreferLargePages(packer.Writer().View().data(), size);
  packer(mesh);
  return packer.Writer().Take();
}

void AddMesh(ImportContext& context, std::string name, const CanonicalMesh& mesh,
             const std::map<std::string, Reference>& materials, const std::optional<Reference>& skeleton) {
  ImportedAsset asset{.kind = Kind(kMeshKind), .name = std::move(name), .product = PackMesh(mesh)};
  for (const std::string& slot : mesh.material_slots) asset.references.push_back(materials.at(slot));
  if (mesh.has_skeleton && skeleton) asset.references.push_back(*skeleton);
  for (const std::string& material : VariantOnlyMaterials(mesh)) {
    asset.references.push_back(materials.at(material));
    asset.references.back().use = ReferenceUse::kOnDemand;
  }
  asset.cook_memory = {asset.product.size() * 2};
  for (const Surface& surface : mesh.surfaces)
    asset.cook_memory += {surface.indices.size() / 3 * kCookBytesPerTriangle};
  context.Add(std::move(asset));
}

}  // namespace

Status ModelSize::Check(JobContext& context) const {
  GALLEY_TRY(context.CheckLimit(Limit::kVertices, vertices));
  return context.CheckLimit(Limit::kTriangles, triangles);
}

std::size_t ModelBuilder::AddImage(SourceImage image) {
  images_.push_back(std::move(image));
  return images_.size() - 1;
}

std::size_t ModelBuilder::AddMaterial(SourceMaterial material) {
  materials_.push_back(std::move(material));
  return materials_.size() - 1;
}

NodeIndex ModelBuilder::AddNode(SourceNode node) {
  model_.nodes.push_back(std::move(node));
  return static_cast<NodeIndex>(model_.nodes.size() - 1);
}

SkinIndex ModelBuilder::AddSkin(SourceSkin skin) {
  model_.skins.push_back(std::move(skin));
  return static_cast<SkinIndex>(model_.skins.size() - 1);
}

std::uint32_t ModelBuilder::AddMorphTarget(SourceMorphTarget target) {
  if (!std::isfinite(target.weight)) target.weight = 0;
  model_.morph_targets.push_back(std::move(target));
  return static_cast<std::uint32_t>(model_.morph_targets.size() - 1);
}

Status ModelBuilder::AddSurface(SourceSurface surface) {
  if (context_.IsCancelled()) return Cancelled();
  if (surface.surface.indices.empty()) return {};
  size_.vertices += surface.surface.positions.size();
  size_.triangles += surface.surface.indices.size() / 3;
  GALLEY_TRY(size_.Check(context_));
  ZeroBrokenNumbers(surface.surface);
  if (settings_.srgb_vertex_colors) {
    for (Float4& color : surface.surface.colors)
      color = {SrgbToLinear(color[0]), SrgbToLinear(color[1]), SrgbToLinear(color[2]), color[3]};
  }
  model_.surfaces.push_back(std::move(surface));
  return {};
}

Status ModelBuilder::AddClip(SourceClip clip) {
  std::map<std::pair<TrackChannel, std::uint32_t>, Track> tracks;
  if (!(clip.duration >= 0) || !std::isfinite(clip.duration)) clip.duration = 0;
  for (Track& track : clip.tracks) {
    if (const Status checked = CheckTrack(track); !checked)
      return Within("the clip \"" + ValidUtf8(clip.name) + '"', checked.GetError());
    clip.duration = std::max(clip.duration, track.times.back());
    const std::pair key(track.channel, track.target);
    tracks[key] = std::move(track);
  }
  clip.tracks.clear();
  for (auto& [key, track] : tracks) clip.tracks.push_back(std::move(track));
  model_.clips.push_back(std::move(clip));
  return {};
}

void ModelBuilder::ZeroBrokenNumbers(Surface& surface) {
  for (std::vector<Float2>& uvs : surface.uvs) {
    if (ZeroNonFinite(uvs)) Warn("some UVs are NaN or infinite, and are set to 0", "unwrap the model again");
  }
  if (ZeroNonFinite(surface.colors)) {
    Warn("some vertex colours are NaN or infinite, and are set to 0", "paint them again, or remove them");
  }
}

void ModelBuilder::Warn(const std::string& message, std::string help) {
  if (said_.insert(message).second) context_.Warn(message, std::move(help));
}

void ModelBuilder::Note(const std::string& message, std::string help) {
  if (said_.insert(message).second) context_.Note(message, std::move(help));
}

void ModelBuilder::WarnOfPointsAndLines() {
  has_points_or_lines_ = true;
  Warn("points and lines are skipped", "delete loose vertices and edges, or turn them into faces");
}

void ModelBuilder::WarnOfDroppedAttribute(std::string_view attribute) {
  Warn(fmt::format("the vertex attribute {} is dropped", attribute),
       "a mesh keeps two UV sets and one set of colours: remove the rest, or put this one first");
}

void ModelBuilder::WarnOfKeyedVisibility(std::string_view node_name) {
  Report(kKeyedVisibility, node_name);
}

Error ModelBuilder::NothingToCook() const {
  if (has_points_or_lines_)
    return Invalid("the model has only points or lines, and no triangles",
                   "turn them into faces, or have galley.toml ignore the file");
  return Invalid("the model has no triangles",
                 "export it with its meshes selected and visible, or have galley.toml ignore the file");
}

Result<ModelRig> ModelBuilder::FinishWithoutMesh(Rig rig, bool had_surfaces) {
  omissions_.Report(context_);
  if (had_surfaces) {
    constexpr const char* kHelp = "show the meshes and export again, or set include_hidden = true";
    if (rig.clips.empty()) return Invalid("every mesh in the model is hidden", kHelp);
    Warn("every mesh in the model is hidden, so only its skeleton and clips are cooked", kHelp);
  }
  if (rig.IsEmpty()) return NothingToCook();
  return ModelRig{std::move(rig.skeleton), std::move(rig.clips)};
}

std::vector<bool> ModelBuilder::UsedMaterials() const {
  std::vector<bool> is_used(materials_.size());
  for (const SourceSurface& surface : model_.surfaces) {
    is_used[surface.material] = true;
    for (const auto& [variant, material] : surface.variant_materials) is_used[material] = true;
  }
  return is_used;
}

/// Gives each UDIM tile its material, and removes the materials that have lost their last surface. `was_used`
/// is from before the hidden surfaces went. Returns the setting `materials`, without the removed ones.
Settings ModelBuilder::ChooseMaterials(std::vector<bool> was_used) {
  // Names are settled first, so that removing one material renames no other.
  std::vector<std::string> names;
  for (const SourceMaterial& material : materials_) names.push_back(material.name);
  names = UniqueNames(std::move(names), "material");
  for (std::size_t i = 0; i < names.size(); ++i) materials_[i].name = std::move(names[i]);

  Settings replacements = settings_.materials;
  for (const std::size_t index :
       SplitUdimTiles(context_, replacements, model_, materials_, images_, omissions_))
    was_used[index] = true;
  const std::vector<bool> is_used = UsedMaterials();
  std::vector<SourceMaterial> kept;
  std::vector<std::size_t> new_index;
  for (std::size_t i = 0; i < materials_.size(); ++i) {
    new_index.push_back(kept.size());
    if (is_used[i] || !was_used[i]) {
      kept.push_back(std::move(materials_[i]));
    } else {
      replacements.values.erase(materials_[i].name);
    }
  }
  materials_ = std::move(kept);
  for (SourceSurface& surface : model_.surfaces) {
    surface.material = new_index[surface.material];
    for (auto& [variant, material] : surface.variant_materials) material = new_index[material];
  }
  return replacements;
}

Result<ModelRig> ModelBuilder::Finish() {
  model_.space = ChosenTurnAndScale(settings_.space) * model_.space;
  GALLEY_ASSIGN(Rig rig, BuildRig(model_));
  const bool had_surfaces = !model_.surfaces.empty();
  std::vector<bool> was_used = UsedMaterials();
  if (had_surfaces && !settings_.include_hidden) LeaveOutHidden(model_, rig, omissions_);
  if (model_.surfaces.empty()) return FinishWithoutMesh(std::move(rig), had_surfaces);

  IgnoreBlankColors(model_, materials_, color_meaning_, omissions_);
  const Settings replacements = ChooseMaterials(std::move(was_used));
  GALLEY_ASSIGN(const std::vector<MaterialUse> uses,
                AddMaterials(context_, std::move(materials_), images_, replacements));
  for (SourceSurface& source : model_.surfaces) source.surface.tangent_uv_set = TangentUvSet(source, uses);
  std::vector<std::string> material_names;
  std::map<std::string, Reference> materials;
  for (const MaterialUse& use : uses) {
    material_names.push_back(use.slot_name);
    materials[use.slot_name] = use.reference;
  }
  GALLEY_ASSIGN(const CanonicalMesh mesh, AssembleMesh(std::move(model_), rig, material_names, omissions_));
  omissions_.Report(context_);
  MeasureMorphs(mesh, rig.skeleton.weights);
  ModelRig result{std::move(rig.skeleton), std::move(rig.clips), true};
  const std::optional<Reference> skeleton =
      result.IsEmpty() ? std::nullopt : std::optional(OwnSkeletonOf(result));
  AddMesh(context_, "", mesh, materials, skeleton);
  if (settings_.split) {
    for (const CanonicalMesh& piece : SplitByPart(mesh))
      AddMesh(context_, piece.parts.front().name, piece, materials, skeleton);
  }
  return result;
}

}  // namespace galley::mesh
