// What every model importer fills in, whatever its format.
#pragma once

#include <set>

#include "galley/importer.h"
#include "kinds/mesh/import/blank_colors.h"
#include "kinds/mesh/import/mesh_assets.h"
#include "kinds/mesh/import/model_reader.h"
#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/settings.h"
#include "kinds/mesh/import/source_materials.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// An amount of geometry, to hold against the limits.
struct ModelSize {
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;

  Status Check(JobContext& context) const;
};

class ModelBuilder {
 public:
  explicit ModelBuilder(ImportContext& context) : context_(context) {}

  /// See SourceModel::space. The settings `scale` and `source_up` apply on top of it.
  void SetSpace(const Affine& to_canonical) { model_.space = to_canonical; }

  /// See SourceModel::mesh_space.
  void SetMeshSpace(const Affine& to_canonical) { model_.mesh_space = to_canonical; }

  void SetColorMeaning(ColorMeaning meaning) { color_meaning_ = meaning; }

  /// Sets the custom properties of the model as a whole.
  void SetProperties(std::vector<CanonicalParameter> properties) {
    model_.properties = std::move(properties);
  }

  /// Names the variants that `SourceSurface::variant_materials` counts.
  void SetVariants(std::vector<std::string> names) { model_.variants = std::move(names); }

  /// Each returns the new item's index. An embedded image's bytes must last until `Finish`.
  std::size_t AddImage(SourceImage image);
  std::size_t AddMaterial(SourceMaterial material);
  NodeIndex AddNode(SourceNode node);
  SkinIndex AddSkin(SourceSkin skin);
  std::uint32_t AddMorphTarget(SourceMorphTarget target);

  /// Returns the index that the next node will get.
  NodeIndex NextNode() const { return static_cast<NodeIndex>(model_.nodes.size()); }

  /// Every index in these must be in range. Materials get slots in order of first use, so their order in the
  /// file does not shape the mesh.
  Status AddSurface(SourceSurface surface);

  /// Returns the surface that was added last, which must have had triangles.
  SurfaceIndex LastSurface() const;

  /// Gives another node a surface that has no skin or morph targets, at no cost in memory.
  void AddCopy(SurfaceIndex surface, const SurfaceUse& copy);

  /// Fails if a number is not finite or the times do not rise. Of two tracks for one channel, the last
  /// counts.
  Status AddClip(SourceClip clip);

  /// Each message is reported once, however many nodes it is true of.
  void Warn(const std::string& message, std::string help);
  void Note(const std::string& message, std::string help);

  /// Records something that the reader met and cannot pass on. `Finish` reports each cause once, with its
  /// names.
  void Report(const Omission& cause, std::string_view name) { omissions_.Add(cause, name); }

  /// Every reader gives these warnings, in the same words, when it drops such data.
  void WarnOfPointsAndLines();
  void WarnOfDroppedAttribute(std::string_view attribute);
  void WarnOfKeyedVisibility(std::string_view node_name);

  /// Adds the meshes, collision, materials and textures to the context, and returns the skeleton and clips of
  /// the merged mesh. Fails if the model has no triangle, shape, joint or clip.
  Result<ModelRig> Finish();

 private:
  void ZeroBrokenNumbers(Surface& surface);
  Error NothingToCook() const;
  Result<ModelRig> FinishWithoutMesh(Rig rig, bool had_surfaces);
  std::vector<bool> UsedMaterials() const;
  Settings ChooseMaterials(std::vector<bool> was_used);
  Result<MeshMaterials> AddAllMaterials(std::vector<bool> was_used);
  Result<MeshForms> ChooseForms();
  Result<ModelRig> AddMergedMesh(SourceModel model, Rig rig, MeshAssets& assets);
  Status AddScene(MeshForms forms, MeshAssets& assets);

  ImportContext& context_;
  const ModelSettings settings_ = ReadSettings<ModelSettings>(context_.GetSettings());
  SourceModel model_;
  std::vector<SourceImage> images_;
  std::vector<SourceMaterial> materials_;
  std::set<std::string> said_;
  Omissions omissions_;
  ModelSize size_;
  ColorMeaning color_meaning_ = ColorMeaning::kUnstated;
  bool has_points_or_lines_ = false;
};

}  // namespace galley::mesh
