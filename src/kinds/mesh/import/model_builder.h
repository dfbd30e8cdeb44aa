// What every model importer fills in, whatever its format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "galley/importer.h"
#include "kinds/mesh/affine.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/import/source_materials.h"

namespace galley::mesh {

/// Instancing lets a small file describe more geometry than any machine holds, or a 32-bit offset reaches.
inline constexpr std::uint64_t kMaxTriangles = 50'000'000;

class ModelBuilder {
 public:
  explicit ModelBuilder(ImportContext& context) : context_(context) {}

  /// Each returns the new item's index. An embedded image's bytes must last until `Finish`.
  std::size_t AddImage(SourceImage image);
  std::size_t AddMaterial(SourceMaterial material);
  Result<std::uint32_t> AddPart(std::string name, std::optional<std::uint32_t> parent, const Affine& frame);

  /// Takes a baked surface that has its `part` set. Materials get slots in order of first use, so their order
  /// in the file does not shape the mesh.
  Status AddSurface(Surface surface, std::size_t material);

  /// Says it once, however many nodes it is true of.
  void Warn(const std::string& message, std::string help);
  void Note(const std::string& message, std::string help);

  /// What every format has to say when it drops one of these.
  void WarnOfPointsAndLines();
  void WarnOfMorphTargets();
  void WarnOfDroppedAttribute(std::string_view attribute);
  void NoteRestPose();

  /// Adds the mesh and its sub-assets to the context. Fails if there is no triangle.
  Status Finish();

 private:
  void ZeroBrokenNumbers(Surface& surface);

  ImportContext& context_;
  CanonicalMesh mesh_;
  std::vector<SourceImage> images_;
  std::vector<SourceMaterial> materials_;
  std::map<std::size_t, std::uint32_t> slot_of_material_;
  std::set<std::string> said_;
  std::uint64_t triangles_ = 0;
  bool has_points_or_lines_ = false;
};

}  // namespace galley::mesh
