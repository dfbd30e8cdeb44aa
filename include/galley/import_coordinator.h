// The pipeline as a library: what `galley cook` and `galley watch` drive, and what an editor embeds.
// Link galley::pipeline, and galley::kinds for the built-in importers.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "galley/asset_registry.h"
#include "galley/cooker.h"
#include "galley/import_events.h"
#include "galley/importer.h"
#include "galley/priority.h"

namespace galley {

struct CoordinatorOptions {
  std::string project;  ///< Its folder, in UTF-8.
  Platform platform = Platform::kDesktop;
  Quality quality = Quality::kNormal;
  unsigned threads = 0;    ///< Zero means one for each core.
  ByteSize memory_budget;  ///< For the jobs that run at once. Zero means half of the machine's memory.
  bool frozen = false;     ///< Fail a source rather than write its sidecar.
  bool previews = false;   ///< Make a thumbnail of each texture, at `Priority::kBackground`.
  std::string worker;      ///< The path of galley-worker. Empty means beside this program.
};

enum class WatchMethod : std::uint8_t {
  kEvents,   ///< The system's reports, and polling if they cannot be had.
  kPolling,  ///< For a network drive, where changes made by other machines are not reported.
};

/// Counts of sources. The last two only grow.
struct ImportProgress {
  std::size_t queued = 0;
  std::size_t importing = 0;
  std::size_t completed = 0;
  std::size_t failed = 0;

  bool IsIdle() const { return queued == 0 && importing == 0; }
};

/// Register steps first. After that every method is safe on any thread and within a callback, except that
/// Tick and Close belong to one thread. Paths are relative to the project, with `/`.
class ImportCoordinator {
 public:
  /// Becomes the project's one writer. `ErrorCode::kBusy` names the process that already is.
  static Result<std::unique_ptr<ImportCoordinator>> Open(const CoordinatorOptions& options);

  /// Closes, if Close has not been called.
  virtual ~ImportCoordinator() = default;

  /// These fail once the project has been scanned, which the first call that queues anything does.
  virtual Status RegisterImporter(std::unique_ptr<Importer> importer) = 0;
  virtual Status RegisterCooker(std::unique_ptr<Cooker> cooker) = 0;

  /// Not owned. Null for none.
  virtual void SetObserver(ImportObserver* observer) = 0;

  /// Looks at every file, and queues the stale sources as one batch at `Priority::kNormal`.
  virtual Result<BatchId> Scan(BatchCallback on_finished = {}) = 0;

  /// Like Scan, and from then until Close queues each change on disk: a save at `Priority::kImmediate`.
  virtual Result<BatchId> Watch(WatchMethod method = WatchMethod::kEvents,
                                BatchCallback on_finished = {}) = 0;

  /// Brings one source up to date, with all that it references, and returns its main asset's id. A source is
  /// queued once: asking again can only raise its priority, and every caller's callback fires. One that
  /// failed is tried again. Fails at once for a path that is no file or has no importer.
  virtual Result<AssetId> Enqueue(std::string_view path, Priority priority = Priority::kNormal,
                                  ImportCallback on_finished = {}) = 0;

  /// Like Enqueue, but every step runs again, whatever the store holds.
  virtual Result<AssetId> Reimport(std::string_view path, Priority priority = Priority::kImmediate,
                                   ImportCallback on_finished = {}) = 0;

  /// A path that Enqueue would refuse counts as failed.
  virtual Result<BatchId> EnqueueBatch(std::span<const std::string> paths,
                                       Priority priority = Priority::kNormal,
                                       BatchCallback on_finished = {}) = 0;

  /// Writes `bytes` as a new source, and queues it. It never replaces a file: `ErrorCode::kExists` if one
  /// with other bytes is there.
  virtual Result<AssetId> AddSource(std::string_view path, ByteSpan bytes,
                                    Priority priority = Priority::kImmediate,
                                    ImportCallback on_finished = {}) = 0;

  /// Drops a queued or running source, which stays stale. Its callbacks fire. False if there was none.
  /// A source that is waiting for it queues it again.
  virtual bool Cancel(std::string_view path) = 0;

  /// Admits up to `max_sources` from the queue and delivers events. Admitted work goes on without ticks.
  /// Never waits for a job or the disk, and does not allocate when idle or to deliver an event.
  virtual void Tick(std::size_t max_sources = 4) = 0;

  /// For an owner with no frame loop: sleeps until Tick has something to do, or for `timeout`.
  virtual void WaitForTick(std::chrono::milliseconds timeout) = 0;

  /// Lock-free, and does not allocate.
  virtual ImportProgress GetProgress() const = 0;
  virtual BatchStatus GetBatch(BatchId batch) const = 0;

  /// Lasts as long as the coordinator, and still answers after Close.
  virtual const AssetRegistry& GetRegistry() const = 0;

  /// Cancels what is unfinished, leaves one manifest and only the cooked files that it names, delivers the
  /// last events, and lets go of the project.
  virtual Status Close() = 0;
};

}  // namespace galley
