// Lets an editor look up the sources and assets of the project that an ImportCoordinator has open.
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
  kStale,      ///< The source is out of date, or is waiting in the queue.
  kImporting,  ///< Its jobs are running, or it is waiting for an asset that it references.
  kLoaded,     ///< The manifest has its current version, and everything that it references.
  kFailed,     ///< The source failed to cook. Its last good version, if any, is still in the manifest.
};

/// One asset, as the manifest has it.
struct AssetInfo {
  AssetId id;
  std::string name;
  Kind kind;
  std::vector<AssetId> dependencies;  ///< The id that each reference slot resolves to.
  std::string preview;                ///< The path of a small PNG. It is empty until one has been made.
};

/// A copy of what the registry knows about one source. Importing the source again keeps its id.
struct SourceInfo {
  std::string path;
  AssetId id;  ///< The id of the source's main asset.
  AssetState state = AssetState::kStale;
  std::vector<AssetInfo>
      assets;  ///< The source's assets in the manifest. There are none until it first cooks.
  std::vector<Diagnostic> diagnostics;
};

struct ProjectCounts {
  std::size_t sources = 0;
  std::size_t failed = 0;

  /// For each extension, the number of files that no importer takes and no source reads.
  std::map<std::string, std::size_t> skipped;
};

/// What a coordinator knows about its project. Every method is safe on any thread, and returns a copy.
class AssetRegistry {
 public:
  virtual ~AssetRegistry() = default;

  /// Finds a source by its path in the project.
  virtual std::optional<SourceInfo> Find(std::string_view path) const = 0;

  /// Finds a source by the id of its main asset.
  virtual std::optional<SourceInfo> Find(AssetId id) const = 0;

  /// Returns the paths of all sources, sorted.
  virtual std::vector<std::string> Sources() const = 0;

  /// Returns every diagnostic that still holds, from this run or an earlier one, sorted by path.
  virtual std::vector<Diagnostic> Diagnostics() const = 0;

  virtual ProjectCounts Counts() const = 0;
};

}  // namespace galley
