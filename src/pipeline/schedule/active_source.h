// What the scheduler keeps about one source on its way from the queue to the manifest. See scheduler.h.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "base/text.h"
#include "pipeline/graph/linker.h"
#include "pipeline/jobs/cook_job.h"
#include "pipeline/schedule/mailbox.h"

namespace galley {

struct ActiveSource;
struct SchedulerParts;
struct SharedCook;

inline std::size_t LevelOf(Priority priority) {
  return static_cast<std::size_t>(priority);
}

/// Why sources are being queued. The sources that they affect in turn inherit it.
struct Demand {
  Priority priority = Priority::kNormal;
  std::vector<BatchId> batches;
};

enum class Phase : std::uint8_t {
  kQueued,
  kImporting,
  kAwaitingImports,   ///< Its id clashes, and imports that may refer to that id are still to come.
  kAwaitingRequests,  ///< Imports that may ask something of it are still to come.
  kAwaitingProducts,  ///< Sources whose products its cooks read have yet to settle.
  kPlanning,
  kCooking,
  kVerifying,  ///< Its inputs are being compared with what its jobs read.
  kLinking,    ///< It waits for the sources that it refers to.
  kWriting,    ///< It can be linked, and its sidecar or its placeholders are being written.
};

/// One plan of a source's cooks, and their results. New requests or products replace it with another. A task
/// that still holds the old one may go on reading it, since nothing changes a plan that has been replaced.
struct PlannedCooks {
  StateDigest requests =
      StateDigest::kNone;  ///< The requests that it was planned for. A failed import has none.
  std::vector<AssetRecord> assets;
  std::size_t cooks_left = 0;

  std::vector<Diagnostic> errors;
  bool machine_failed = false;  ///< An error is the machine's fault, so the failure is not remembered.
  bool product_lost = false;

  FetchedRecords target_records;  ///< Read ahead, so that linking need not read the registry's file.
  std::vector<AssetId> written_placeholders;
  std::optional<Error> write_error;

  /// An empty `path` means the source itself.
  void Fail(const Error& error, std::string path = {}) {
    errors.push_back({Severity::kError, std::move(path), error.line, ValidUtf8(error.message), error.help});
    machine_failed |= error.code == ErrorCode::kSystem || error.code == ErrorCode::kCancelled;
  }
};
using PlanPtr = std::shared_ptr<PlannedCooks>;

/// One try at a source, from its inputs as they were at one moment. A change to them abandons it for another.
///
/// Each group of members is written once, by the task that runs the import. After that any task may read them
/// without the project's mutex. The mutex guards the last group.
struct Attempt {
  std::atomic<bool> abandoned = false;

  // Copied when the attempt begins.
  VirtualPath path;
  SourceEntry source;
  std::shared_ptr<const ProjectConfig> config;
  Reuse import_reuse = Reuse::kAllowed;

  // Worked out from those before the import. Another task may read them once `is_prepared` is set.
  std::atomic<bool> is_prepared = false;
  Hash recipe;
  Hash scanned_content;
  Settings chosen;
  SidecarChoices choices;
  SourceRecord before;

  // Filled in by the import. Only a source that reads products has its record changed again, under the mutex,
  // and then only in `links` and `product_reads`.
  SourceRecord record;  ///< Its live version is still that of `before`.
  bool refers_to_others = false;
  bool reads_products = false;
  bool id_is_from_content = false;  ///< A new source with the imported bytes would get this very id.

  // Guarded by the project's mutex.
  ActiveSource* active = nullptr;  ///< Valid until the attempt is abandoned.
  Bytes source_bytes;              ///< A small source is kept for its cook.
  PlanPtr plan;                    ///< Null while it is being imported, or waits to be planned.
  std::vector<std::shared_ptr<SharedCook>> cooks;
  std::optional<Hash> recipe_after_edit;  ///< Writing the id into a sidecar moves the lines of its settings.

  const Hash& PresentRecipe() const { return recipe_after_edit ? *recipe_after_edit : recipe; }

  /// Returns the source if this attempt and that plan are still its present ones, and null otherwise.
  ActiveSource* IfCurrent(const PlanPtr& wanted) const {
    return !abandoned && plan == wanted ? active : nullptr;
  }
};
using AttemptPtr = std::shared_ptr<Attempt>;

/// What was done for a source, over all its attempts.
struct JobEffort {
  ResultOrigin origin = ResultOrigin::kRecord;
  std::chrono::microseconds job_time{};
  bool forced = false;  ///< Someone asked for every step to run again.

  friend bool operator==(const JobEffort&, const JobEffort&) = default;
};

/// The project's mutex guards all of it.
struct ActiveSource {
  /// A source whose files keep changing fails after this many new starts.
  static constexpr unsigned kMostRestarts = 16;

  /// A source that this one is known to lead to, and that was still being cooked. It is only to be trusted
  /// while the graph's `LostTargetCount` is the same as it was then.
  struct Blocker {
    VirtualPath path;
    std::uint64_t lost_target_count = 0;
  };

  VirtualPath path;
  SourceEntry* entry = nullptr;  ///< A scan that erases the entry drops this before it lets go of the mutex.
  Priority priority = Priority::kNormal;
  Phase phase = Phase::kQueued;
  bool import_is_due = false;       ///< It is queued or being imported.
  bool edges_are_outdated = false;  ///< An id that it refers to has been found or lost since they were set.
  bool may_request = false;         ///< Cooks that depend on requests are waiting for its import.
  bool must_import = false;         ///< The store has lost one of its products.
  unsigned restarts = 0;
  Recipients recipients;
  AttemptPtr attempt;                ///< Null while it is queued.
  std::vector<VirtualPath> waiters;  ///< The sources to look at again when this one has settled.
  std::unique_ptr<Blocker> blocker;  ///< Only while it is linking, and then only if one is known.
  std::vector<VirtualPath> sought;   ///< Files that it names, and that a scan has looked for on its behalf.
  JobEffort effort;
  std::vector<Kind> cook_jobs;

  Demand GetDemand() const { return {priority, recipients.batches}; }
};

}  // namespace galley
