// Turns the materials and images that a model importer found into sub-assets.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "galley/importer.h"
#include "kinds/material/canonical.h"

namespace galley::mesh {

struct SourceImage {
  std::string name;  ///< An embedded image's name, which may be empty or shared.
  std::optional<ByteSpan> embedded;
  std::string path;  ///< The path of an image that is not embedded.
  PathSearch search = PathSearch::kRelative;
};

struct SourceMaterial {
  std::string name;  ///< May be empty or shared.
  CanonicalMaterial canonical;
  std::vector<std::size_t> images;  ///< The index of the image of each of `canonical.textures`.
};

/// What a mesh's slot is called, and what it refers to.
struct MaterialUse {
  std::string slot_name;  ///< Unique within the model.
  Reference reference;
};

/// Adds every material that no setting replaces, and each embedded image that any of them uses, since a
/// replacement may refer to it. `replacements` is the setting `materials`. Returns a use for each material.
Result<std::vector<MaterialUse>> AddMaterials(ImportContext& context,
                                              std::span<const SourceMaterial> materials,
                                              std::span<const SourceImage> images,
                                              const Settings& replacements);

}  // namespace galley::mesh
