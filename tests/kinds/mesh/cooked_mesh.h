// Imports and cooks a model with no pipeline, and reads the result back as a game would.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "galley/importer.h"
#include "galley/mesh_view.h"
#include "geometry/vectors.h"
#include "support/results.h"

namespace galley::test {

using Files = std::map<std::string, Bytes, std::less<>>;

struct Imported {
  std::vector<ImportedAsset> assets;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;

  const ImportedAsset& Get(std::string_view kind, std::string_view name = {}) const;
  std::vector<std::string> Names(std::string_view kind) const;
};

Bytes ToBytes(std::string_view text);
Result<Imported> ImportWith(const Importer& importer, std::string extension, Bytes source, Files files = {},
                            Settings settings = {});
Result<Imported> ImportGltf(Bytes source, Files files = {}, Settings settings = {});

struct CookedMesh {
  explicit CookedMesh(const Imported& model, Settings settings = {}, std::string_view name = {});

  MeshView View() const { return Ok(MeshView::Open(bytes)); }
  VertexFormat Format(VertexSemantic semantic) const;

  /// An attribute's value at each corner of each triangle.
  std::vector<Float4> Corners(VertexSemantic semantic, std::uint32_t level = 0) const;

  /// Positive when the faces of a closed shape point outward.
  double SignedVolume() const;

  /// The sum of the triangles' normals, each as long as its area.
  Vector VectorArea() const;

  Bytes bytes;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

}  // namespace galley::test
