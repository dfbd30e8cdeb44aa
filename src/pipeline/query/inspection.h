// A project as it stood at one moment, for commands that only look. Making an inspection takes no file lock
// and writes nothing, so it works while another process cooks.
#pragma once

#include <functional>

#include "formats/manifest.h"
#include "pipeline/query/project_view.h"

namespace galley {

/// Nothing in an inspection changes, so it can also hand out the manifest's assets, which point into it.
class Inspection : public ProjectView {
 public:
  /// `removed` is sorted.
  Inspection(std::shared_ptr<Project> project, std::vector<VirtualPath> removed)
      : ProjectView(*project, nullptr), owned_(std::move(project)), removed_(std::move(removed)) {}

  /// Returns the sources that have gone since the last cook, sorted.
  const std::vector<VirtualPath>& Removed() const { return removed_; }

  /// Visits the manifest's assets in the order of their ids.
  void ForEachAsset(const std::function<void(const ManifestAsset&)>& visit) const;
  std::optional<ManifestAsset> FindAsset(AssetId id) const;

  /// Returns a product that an import has left in the store. This opens the store, and makes one if there is
  /// none.
  Result<Bytes> ReadStoredProduct(const Hash& product) const;

 private:
  friend struct Project;

  std::shared_ptr<Project> owned_;
  std::vector<VirtualPath> removed_;
};

/// Scans the project, and judges which sources are stale at the quality of the last cook.
Result<Inspection> InspectProject(const DiskPath& root, const PlatformName& platform,
                                  const std::function<Status(StepTable&)>& register_steps);

}  // namespace galley
