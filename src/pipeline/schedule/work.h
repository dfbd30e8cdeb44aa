// One source on its way from the queue to the manifest.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "base/text.h"
#include "pipeline/graph/linker.h"
#include "pipeline/jobs/cook_job.h"
#include "pipeline/project.h"
#include "pipeline/schedule/mailbox.h"

namespace galley {

inline std::size_t LevelOf(Priority priority) {
  return static_cast<std::size_t>(priority);
}

enum class Phase : std::uint8_t {
  kQueued,
  kImporting,
  kAwaitingImports,   ///< Its id clashes, and imports that may refer to that id are still to come.
  kAwaitingRequests,  ///< Imports that may ask something of it are still to come.
  kAwaitingProducts,  ///< Sources whose products its cooks read have yet to settle.
  kCooking,
  kVerifying,  ///< Its inputs are being compared with what its jobs read.
  kLinking,    ///< Waiting for the sources that it refers to.
};

struct SharedCook;

/// One try at a source, from its inputs as they were at one moment. A change starts another.
/// The project's mutex guards it, except that jobs read what is set before they start.
struct Attempt {
  std::atomic<bool> abandoned = false;

  AssetId id;
  Hash recipe;
  Settings chosen;
  SidecarChoices choices;
  SourceRecord before;

  SourceRecord record;  ///< Its live version is still that of `before`.
  Sharing import_sharing = Sharing::kNone;
  Bytes source_bytes;
  Basis requests = Basis::kNone;
  std::vector<AssetRecord> assets;
  std::vector<std::shared_ptr<SharedCook>> cooks;
  std::size_t cooks_left = 0;
  std::uint32_t plan_number = 0;  ///< Tells the results of the present plan from those of an earlier one.

  std::vector<Diagnostic> errors;
  bool machine_failed = false;  ///< So the failure is not remembered.
  bool product_lost = false;

  /// An empty `path` means the source itself.
  void Fail(const Error& error, std::string path = {}) {
    errors.push_back({Severity::kError, std::move(path), error.line, ValidUtf8(error.message), error.help});
    machine_failed |= error.code == ErrorCode::kSystem || error.code == ErrorCode::kCancelled;
  }
};

struct Work {
  VirtualPath path;
  Priority priority = Priority::kNormal;
  Phase phase = Phase::kQueued;
  Audience audience;
  bool import_is_due = false;       ///< It is queued or being imported.
  bool edges_are_outdated = false;  ///< An id that it refers to has been found or lost since they were set.
  bool may_request = false;         ///< Cooks that depend on requests are waiting for its import.
  bool forced = false;              ///< Every step runs again.
  bool must_import = false;
  unsigned restarts = 0;

  std::shared_ptr<Attempt> attempt;  ///< Null while it is queued.
  std::vector<VirtualPath> waiters;

  /// While it is linking: a source that it is known to lead to, and that was still being cooked. Nothing if
  /// there is none. It is only to be trusted while the graph's `LostTargetCount` is the same as it was then.
  struct Blocker {
    VirtualPath path;
    std::uint64_t lost_target_count = 0;
  };
  std::optional<Blocker> blocker;

  std::vector<VirtualPath> sought;  ///< Files that it names, and that a scan has looked for on its behalf.

  // Over all attempts.
  ResultOrigin effort = ResultOrigin::kRecord;
  std::vector<Kind> cook_jobs;
  std::chrono::microseconds job_time{};
};

/// A cook job in flight. Sources that plan the same key share it, so identical data is cooked once.
struct SharedCook {
  struct Subscriber {
    VirtualPath path;
    std::weak_ptr<Attempt> attempt;
    std::uint32_t plan_number = 0;
    std::size_t asset = 0;
  };

  CookJob job;
  std::vector<Subscriber> subscribers;
  std::atomic<bool> cancelled = false;
  ThreadPool::TaskHandle task;
  Priority priority = Priority::kNormal;  ///< At which it began.
  std::optional<std::chrono::microseconds> ran_elsewhere_for;
};

}  // namespace galley
