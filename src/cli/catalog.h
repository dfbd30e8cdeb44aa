// What the commands that only look have in common: the manifest, and what the registry says of its assets.
#pragma once

#include <memory>
#include <optional>

#include "cli/output.h"
#include "cli/project_options.h"
#include "pipeline/inspection.h"
#include "reports/assets.h"
#include "reports/history.h"

namespace galley::cli {

using reports::MakeExporter;
using reports::ToString;

class Catalog {
 public:
  static Result<Catalog> Open(const CommonOptions& common, const PlatformOption& platform);

  Project& GetProject() const { return *inspection_.project; }
  const std::vector<RemovedSource>& Removed() const { return inspection_.removed; }

  /// Sorted by name.
  std::vector<ManifestAsset> Assets() const;

  /// `text` is an id, a name, an alias, or a source's path. The error says why there is no such asset.
  Result<ManifestAsset> FindAsset(std::string_view text) const;

  /// The source that `text` means, as for FindAsset, even if it has never cooked.
  Result<SourceEntry*> FindSource(std::string_view text) const;

  /// Null for a built-in asset, or one whose source is gone.
  SourceEntry* SourceOf(const ManifestAsset& asset) const;

  AssetState StateOf(const ManifestAsset& asset) const;

  /// The object that `list` gives for it.
  Json ToJson(const ManifestAsset& asset) const;

  /// Checked against its hash.
  Result<Bytes> ReadCooked(const ManifestAsset& asset) const;

 private:
  explicit Catalog(Inspection inspection) : inspection_(std::move(inspection)) {}

  Inspection inspection_;
};

Status AddBuiltinSteps(StepTable& steps);

}  // namespace galley::cli
