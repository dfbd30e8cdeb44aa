// What the commands that only look have in common: the manifest, and what the registry says of its assets.
#pragma once

#include <memory>
#include <optional>

#include "cli/modules.h"
#include "cli/output.h"
#include "cli/project_options.h"
#include "pipeline/query/inspection.h"
#include "reports/assets.h"
#include "reports/history.h"

namespace galley::cli {

using reports::ToString;

class Catalog {
 public:
  static Result<Catalog> Open(const CommonOptions& common, const PlatformOption& platform);

  const Inspection& GetProject() const { return inspection_; }

  /// Returns the manifest's assets, sorted by name.
  std::vector<ManifestAsset> Assets() const;

  /// `text` is an id, a name, an alias, or a source's path. The error says why there is no such asset.
  Result<ManifestAsset> FindAsset(std::string_view text) const;

  /// Returns the source that `text` means, as for FindAsset, even if it has never cooked.
  Result<SourceStatus> FindSource(std::string_view text) const;

  /// Returns nothing for a built-in asset, or one whose source is gone.
  std::optional<SourceStatus> SourceOf(const ManifestAsset& asset) const;

  /// Returns the record of the asset's source, or an empty one if it has no source.
  SourceRecord RecordOf(const ManifestAsset& asset) const;

  AssetState StateOf(const ManifestAsset& asset) const;

  /// Returns the object that `galley list` gives for the asset.
  Json ToJson(const ManifestAsset& asset) const;

  /// Returns the asset's cooked bytes, after checking them against their hash.
  Result<Bytes> ReadCooked(const ManifestAsset& asset) const;

 private:
  explicit Catalog(Inspection inspection) : inspection_(std::move(inspection)) {}

  Inspection inspection_;
};

}  // namespace galley::cli
