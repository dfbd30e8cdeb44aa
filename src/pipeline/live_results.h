// Lists the job results that a project's published assets were made from, so that they can be offered to a
// shared cache long after their jobs ran.
#pragma once

#include <functional>

#include "galley/cooker.h"
#include "pipeline/registry/records.h"
#include "platform/disk_path.h"
#include "vfs/virtual_path.h"

namespace galley {

struct Project;
struct SourceEntry;

/// False for an import that runs sooner than a shared cache could answer.
bool IsImportShared(const Project& project, const SourceEntry& entry);

/// False for a cook that runs sooner than a shared cache could answer. An import that is taken from the cache
/// comes without its products, so every cook of a product of a shared import is shared, however quick it is.
bool IsCookShared(const Cooker& cooker, ByteSize memory, bool is_product_of_shared_import);

/// The result of one import or cook, as a shared cache is given it. Its bulk stays in the local store.
struct JobResult {
  static JobResult OfImport(const Hash& base_key, const Hash& key) { return {key, base_key}; }
  static JobResult OfCook(const Hash& job_key, const CookResult& result) {
    return {KeyOfResult(job_key, result), job_key, result};
  }

  Hash key;
  Hash base_key;                   ///< The key that is looked up first, which may lead to `key`.
  std::optional<CookResult> cook;  ///< Nothing for an import.
  bool replaces = false;  ///< The job was forced to run, so it is sent even if the cache has its key.
};

void Fields(auto& visit, Is<JobResult> auto& result) {
  visit(result.key, result.base_key, result.cook, result.replaces);
}

/// Changes whenever a source's results do, and not when the source only moves. It can be worked out from the
/// manifest, which is far quicker than reading the source's record.
enum class ResultsDigest : std::uint64_t {};

struct PublishedSource {
  VirtualPath path;
  ResultsDigest digest{};
};

struct SourceResults {
  ResultsDigest digest{};
  std::vector<JobResult> shared;  ///< Leaves out the jobs that skip a shared cache.
};

/// Every method is safe on any thread, and takes the project's locks itself. Version, Sources and ResultsOf
/// may be called only once the project has been loaded.
class LiveResults {
 public:
  LiveResults(Project& project, std::function<bool()> is_idle)
      : project_(project), is_idle_(std::move(is_idle)) {}

  /// True if the project has been loaded, and no source is being worked on.
  bool IsIdle() const { return is_idle_(); }

  /// The file in .galley that records what the cache at `cache_location` holds of this platform's results.
  DiskPath LedgerPath(std::string_view cache_location) const;

  /// Changes whenever any source's digest does, and costs next to nothing.
  Hash Version() const;

  /// Every source that has assets in the manifest.
  std::vector<PublishedSource> Sources() const;

  /// Reads the source's record. Returns nothing if the source is gone or still has to be cooked.
  std::optional<SourceResults> ResultsOf(const VirtualPath& source) const;

  /// The cooked file in GameData that has this hash, if it is there and intact.
  std::optional<Bytes> ReadCookedFile(const Hash& output) const;

 private:
  Project& project_;
  std::function<bool()> is_idle_;
};

}  // namespace galley
