#include "kinds/mesh/import/model_builder.h"

#include <fmt/core.h>

#include <cassert>
#include <map>

#include "base/text.h"
#include "base/try.h"
#include "codecs/srgb.h"
#include "kinds/mesh/import/assemble.h"
#include "kinds/mesh/import/collider_nodes.h"
#include "kinds/mesh/import/detail_nodes.h"
#include "kinds/mesh/import/hidden.h"
#include "kinds/mesh/import/instancing.h"
#include "kinds/mesh/import/rig_assets.h"
#include "kinds/mesh/import/scene_assets.h"
#include "kinds/mesh/import/split.h"
#include "kinds/mesh/import/udim.h"
#include "kinds/mesh/import/unique_names.h"
#include "steps/input_limits.h"

namespace galley::mesh {
namespace {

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

/// Tangents follow the UVs of the surface's normal map, or else those of a variant's.
std::uint8_t TangentUvSet(const SourceSurface& source, std::span<const MaterialUse> uses) {
  std::optional<std::uint8_t> set = uses[source.material].normal_uv_set;
  for (const auto& [variant, material] : source.variant_materials) {
    if (!set) set = uses[material].normal_uv_set;
  }
  return set.value_or(0);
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

SurfaceIndex ModelBuilder::LastSurface() const {
  assert(!model_.surfaces.empty());
  return static_cast<SurfaceIndex>(model_.surfaces.size() - 1);
}

void ModelBuilder::AddCopy(SurfaceIndex surface, const SurfaceUse& copy) {
  SourceSurface& original = model_.surfaces[static_cast<std::size_t>(surface)];
  assert(!original.IsDeformed());
  original.copies.push_back(copy);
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

Result<MeshMaterials> ModelBuilder::AddAllMaterials(std::vector<bool> was_used) {
  // Names are settled first, so that removing one material renames no other.
  std::vector<std::string> names;
  for (const SourceMaterial& material : materials_) names.push_back(material.name);
  names = UniqueNames(std::move(names), "material");
  for (std::size_t i = 0; i < names.size(); ++i) materials_[i].name = std::move(names[i]);
  MeshMaterials added{.collider_surfaces = SurfaceNamesOf(materials_, settings_.collision)};

  IgnoreBlankColors(model_, materials_, color_meaning_, omissions_);
  const Settings replacements = ChooseMaterials(std::move(was_used));
  added.surface_names = SurfaceNamesOf(materials_, settings_.collision);
  GALLEY_ASSIGN(added.uses, AddMaterials(context_, std::move(materials_), images_, replacements));
  for (SourceSurface& source : model_.surfaces)
    source.surface.tangent_uv_set = TangentUvSet(source, added.uses);
  return added;
}

Result<MeshForms> ModelBuilder::ChooseForms() {
  constexpr std::uint64_t kWastefulFactor = 8;
  constexpr std::uint64_t kNoticeableTriangles = 10'000;
  // Cooking a mesh of this many takes about 1.5 GB. Each surface costs as much as a few triangles do.
  constexpr std::uint64_t kHugeTriangles = 4'000'000;
  constexpr std::uint64_t kTrianglesPerSurface = 8;

  // A glob that is meant for scenes may also cover files of clips.
  if (model_.surfaces.empty() && !model_.clips.empty()) return MeshForms::kMerged;
  if (settings_.forms == MeshForms::kDistinct) return MeshForms::kDistinct;
  const BakedSize size = BakedSize::Of(model_, settings_.include_hidden);
  if (!settings_.forms && size.triangles >= kNoticeableTriangles &&
      size.triangles / kWastefulFactor >= size.distinct_triangles) {
    Note(fmt::format("its instances come to {} triangles as one mesh, and to {} as distinct meshes",
                     size.triangles, size.distinct_triangles),
         "run `galley place LEVEL --scene MODEL` to make an actor of each object");
    if (CappedSum(size.triangles, size.surfaces * kTrianglesPerSurface) >= kHugeTriangles) {
      Warn("it is cooked as its distinct meshes alone, because one merged mesh would be huge",
           R"(run `galley place LEVEL --scene MODEL`, or set meshes = "merged")");
      return MeshForms::kDistinct;
    }
  }
  GALLEY_TRY((ModelSize{size.vertices, size.triangles}.Check(context_)));
  GALLEY_TRY(context_.CheckLimit(Limit::kMemoryBytes,
                                 CappedProduct(size.surfaces, sizeof(SourceSurface) + sizeof(Surface))));
  return settings_.forms.value_or(MeshForms::kMerged);
}

Result<ModelRig> ModelBuilder::AddMergedMesh(SourceModel model, Rig rig, MeshAssets& assets) {
  GALLEY_ASSIGN(AssembledMesh whole, AssembleMesh(std::move(model), rig, assets.SlotNames(), omissions_));
  MeasureMorphs(whole.mesh, rig.skeleton.weights);
  ModelRig result{std::move(rig.skeleton), std::move(rig.clips), true};
  const std::optional<Reference> skeleton =
      result.IsEmpty() ? std::nullopt : std::optional(OwnSkeletonOf(result));
  std::vector<AssembledMesh> pieces = settings_.split ? SplitByPart(whole) : std::vector<AssembledMesh>();
  GALLEY_ASSIGN(const std::optional<placements::Body> body, assets.Add("", std::move(whole), skeleton));
  if (!body)
    return Invalid("the model has only collision shapes, and its settings drop those",
                   R"(remove collision = "none")");
  for (AssembledMesh& piece : pieces) {
    const std::string name = piece.mesh.parts.front().name;
    GALLEY_TRY(assets.Add(name, std::move(piece), skeleton));
  }
  return result;
}

Status ModelBuilder::AddScene(MeshForms forms, MeshAssets& assets) {
  GALLEY_ASSIGN(const placements::Placements scene,
                AddSceneAssets(model_, settings_.include_hidden, assets, context_, omissions_));
  ImportedAsset asset{.kind = Kind(placements::kPlacementsKind), .product = Pack(scene)};
  if (forms == MeshForms::kDistinct) context_.Add(asset);
  asset.name = placements::kSceneName;
  context_.Add(std::move(asset));
  return {};
}

Result<ModelRig> ModelBuilder::Finish() {
  const Affine chosen = ChosenTurnAndScale(settings_.space);
  model_.space = chosen * model_.space;
  if (model_.mesh_space) model_.mesh_space = chosen * *model_.mesh_space;
  FindLevelsOfDetail(model_, omissions_);
  FindColliders(model_, omissions_);
  GALLEY_ASSIGN(const MeshForms forms, ChooseForms());
  Rig rig{.joint_of_node = std::vector<std::optional<std::uint32_t>>(model_.nodes.size())};
  if (forms != MeshForms::kDistinct) {
    GALLEY_ASSIGN(rig, BuildRig(model_));
  }
  for (const SourceNode& node : model_.nodes) {
    if (forms == MeshForms::kMerged && (node.object.light || node.object.camera))
      Report(kLightsAndCameras, LabelOf(node));
  }

  const bool had_surfaces = !model_.surfaces.empty();
  std::vector<bool> was_used = UsedMaterials();
  if (had_surfaces && !settings_.include_hidden) LeaveOutHidden(model_, rig, omissions_);
  const bool has_colliders = std::ranges::any_of(model_.nodes, &SourceNode::IsOnlyCollider);
  if (model_.surfaces.empty() && !has_colliders && forms != MeshForms::kDistinct)
    return FinishWithoutMesh(std::move(rig), had_surfaces);
  SetCollidersApart(model_);

  GALLEY_ASSIGN(MeshMaterials materials, AddAllMaterials(std::move(was_used)));
  MeshAssets assets(context_, settings_.collision, std::move(materials));
  ModelRig result{.has_mesh = true};
  if (forms != MeshForms::kDistinct) {
    GALLEY_ASSIGN(result, AddMergedMesh(forms == MeshForms::kBoth ? SourceModel(model_) : std::move(model_),
                                        std::move(rig), assets));
  }
  if (forms != MeshForms::kMerged) GALLEY_TRY(AddScene(forms, assets));
  assets.WarnOfUnusedNames();
  omissions_.Report(context_);
  return result;
}

}  // namespace galley::mesh
