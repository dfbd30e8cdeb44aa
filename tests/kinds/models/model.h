// Imports a model with no pipeline, and poses its canonical products.
#pragma once

#include <gmock/gmock.h>

#include <map>

#include "galley/importer.h"
#include "geometry/trs.h"
#include "kinds/animation/canonical.h"
#include "kinds/mesh/canonical.h"
#include "support/results.h"

namespace galley::test {

using TextFiles = std::map<std::string, std::string>;

struct Model {
  std::vector<ImportedAsset> assets;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  mesh::CanonicalMesh mesh;
  CanonicalSkeleton skeleton;
  std::map<std::string, CanonicalClip> clips;

  const ImportedAsset& Get(std::string_view kind, std::string_view name = {}) const;
  std::vector<std::string> Names(std::string_view kind) const;
  std::vector<std::string> JointNames() const;
  std::vector<std::string> PartNames() const;

  /// With no clip named, at rest.
  Affine Joint(std::string_view name, const std::string& clip = {}, double time = 0) const;

  /// Each triangle's corners, morphed and skinned.
  std::vector<Vector> Corners(const std::string& clip = {}, double time = 0) const;
};

Result<Model> Import(const char* extension, std::string_view source, const TextFiles& files = {},
                     const Settings& settings = {});

/// The sum of the triangles' normals, each as long as its area.
Vector VectorArea(const std::vector<Vector>& corners);

/// The furthest that a point of either set is from the other set.
double Distance(const std::vector<Vector>& a, const std::vector<Vector>& b);

MATCHER_P3(IsAt, x, y, z, "") {
  *result_listener << "is at " << arg.x << ", " << arg.y << ", " << arg.z;
  return Length(arg - Vector{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)}) < 1e-4;
}

}  // namespace galley::test
