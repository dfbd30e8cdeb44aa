// Gets the objects of a model for `galley place --scene`, which takes a cook of the model.
#pragma once

#include "cli/catalog.h"
#include "kinds/placements/canonical.h"

namespace galley::cli {

struct ModelScene {
  VirtualPath path;
  AssetId id;  ///< That of the sub-asset which has the objects.
  placements::Placements placements;
  std::map<placements::Body, AssetId> bodies;  ///< The model's meshes and collision shapes.
  std::vector<Diagnostic> diagnostics;         ///< The warnings of its cook.
  std::string chosen_form;  ///< The value that its sidecar has just been given for `meshes`, if any.
};

/// Has the model cook as distinct meshes, by a setting in its sidecar, and cooks it. If another process is
/// the project's writer, this waits for that to cook it. `catalog` is read again.
Result<ModelScene> CookScene(const VirtualPath& model, const CommonOptions& common,
                             const PlatformOption& platform, std::optional<Catalog>& catalog);

}  // namespace galley::cli
