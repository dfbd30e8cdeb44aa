#include "kinds/mesh/import/model_builder.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "base/try.h"
#include "codecs/srgb.h"
#include "kinds/mesh/import/assemble.h"
#include "kinds/mesh/import/rig_assets.h"
#include "kinds/mesh/import/split.h"

namespace galley::mesh {
namespace {

// Flat normals and tangents can each give every corner a vertex of its own.
constexpr std::uint64_t kCookBytesPerTriangle = 400;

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

void AddMesh(ImportContext& context, std::string name, const CanonicalMesh& mesh,
             const std::map<std::string, Reference>& materials, const std::optional<Reference>& skeleton) {
  ImportedAsset asset{.kind = Kind(kMeshKind), .name = std::move(name), .product = Pack(mesh)};
  for (const std::string& slot : mesh.material_slots) asset.references.push_back(materials.at(slot));
  if (mesh.has_skeleton && skeleton) asset.references.push_back(*skeleton);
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

Error ModelBuilder::NothingToCook() const {
  if (has_points_or_lines_)
    return Invalid("the model has only points or lines, and no triangles",
                   "turn them into faces, or have galley.toml ignore the file");
  return Invalid("the model has no triangles",
                 "export it with its meshes selected and visible, or have galley.toml ignore the file");
}

Result<ModelRig> ModelBuilder::Finish() {
  omissions_.Report(context_);
  model_.space = ChosenTurnAndScale(settings_.space) * model_.space;
  GALLEY_ASSIGN(Rig rig, BuildRig(model_));
  if (model_.surfaces.empty()) {
    if (rig.IsEmpty()) return NothingToCook();
    return ModelRig{std::move(rig.skeleton), std::move(rig.clips)};
  }

  GALLEY_ASSIGN(const std::vector<MaterialUse> uses,
                AddMaterials(context_, materials_, images_, settings_.materials));
  for (SourceSurface& source : model_.surfaces)
    source.surface.tangent_uv_set = uses[source.material].normal_uv_set.value_or(0);
  std::vector<std::string> material_names;
  std::map<std::string, Reference> materials;
  for (const MaterialUse& use : uses) {
    material_names.push_back(use.slot_name);
    materials[use.slot_name] = use.reference;
  }
  GALLEY_ASSIGN(const CanonicalMesh mesh, AssembleMesh(std::move(model_), rig, material_names));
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
