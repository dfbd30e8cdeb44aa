#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_id.h"
#include "galley/diagnostic.h"

namespace galley {

enum class AssetState : std::uint8_t {
  kStale,  ///< Out of date, or waiting in the queue.
  kImporting,
  kLoaded,  ///< In the manifest and current, as is all that it references.
  kFailed,  ///< Any last good version is still in the manifest.
};

struct AssetInfo {
  AssetId id;
  std::string name;
  Kind kind;
  std::vector<AssetId> dependencies;
  std::string preview;  ///< The path of a small PNG, or empty until one has been made.
};

/// A copy of what the registry holds on one source. A reimport updates the record and keeps its id.
struct SourceInfo {
  std::string path;
  AssetId id;  ///< Of its main asset.
  AssetState state = AssetState::kStale;
  std::vector<AssetInfo> assets;  ///< As they are in the manifest. None until it first cooks.
  std::vector<Diagnostic> diagnostics;
};

struct ProjectCounts {
  std::size_t sources = 0;
  std::size_t failed = 0;
  std::map<std::string, std::size_t>
      skipped;  ///< By extension: files that no importer takes and no source reads.
};

/// What a coordinator knows of its project. Every method is safe on any thread.
class AssetRegistry {
 public:
  virtual ~AssetRegistry() = default;

  virtual std::optional<SourceInfo> Find(std::string_view path) const = 0;

  /// By the id of a source's main asset.
  virtual std::optional<SourceInfo> Find(AssetId id) const = 0;

  /// The paths of all sources, sorted.
  virtual std::vector<std::string> Sources() const = 0;

  /// Every diagnostic that still holds, from this run or an earlier one, sorted by path.
  virtual std::vector<Diagnostic> Diagnostics() const = 0;

  virtual ProjectCounts Counts() const = 0;
};

}  // namespace galley
