#pragma once

#include "galley/asset_registry.h"
#include "pipeline/project.h"

namespace galley {

/// The public face of a project's registry. Until the first scan has ended, it shows an empty project.
class RegistryView final : public AssetRegistry {
 public:
  explicit RegistryView(Project& project) : project_(project) {}

  std::optional<SourceInfo> Find(std::string_view path) const override;
  std::optional<SourceInfo> Find(AssetId id) const override;
  std::vector<std::string> Sources() const override;
  std::vector<Diagnostic> Diagnostics() const override;
  ProjectCounts Counts() const override;

 private:
  std::optional<SourceInfo> InfoOf(const SourceEntry* entry, ProjectLock lock) const;

  Project& project_;
};

AssetState StateOf(const Project& project, const SourceEntry& entry);

}  // namespace galley
