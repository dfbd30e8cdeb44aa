// The pipeline as a library. `galley cook` and `galley watch` drive it, and an editor can embed it. Link
// galley::pipeline, and galley::kinds for the built-in kinds. docs/embedding.md is the manual.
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
#include "galley/module.h"
#include "galley/priority.h"

namespace galley {

struct CoordinatorOptions {
  std::string project;  ///< The path of the project's folder, in UTF-8.
  Platform platform = Platform::kDesktop;
  Quality quality = Quality::kNormal;
  unsigned threads = 0;  ///< The number of threads that run jobs. Zero means one for each core.

  /// The most memory that the running jobs may be expected to take together. Zero means half of the
  /// machine's.
  ByteSize memory_budget;
  bool frozen = false;    ///< If true, a source whose sidecar would have to be written fails instead.
  bool previews = false;  ///< If true, thumbnails of cooked assets are made at `Priority::kBackground`.
  std::string worker;     ///< The path of galley-worker. If it is empty, the one beside this program is used.

  /// The name of a platform that galley.toml defines as [platforms.NAME], or "desktop" or "mobile". Unless it
  /// is empty, that platform is cooked and `platform` is ignored.
  std::string platform_name;
};

/// How `ImportCoordinator::Watch` learns of changes.
enum class WatchMethod : std::uint8_t {
  kEvents,   ///< The operating system reports them. If it cannot, the project is polled.
  kPolling,  ///< The project is polled. Use this on a network drive, where other machines' edits go
             ///< unreported.
};

/// Counts the sources in each stage. `completed` and `failed` only ever grow.
struct ImportProgress {
  std::size_t queued = 0;
  std::size_t importing = 0;
  std::size_t completed = 0;
  std::size_t failed = 0;

  bool IsIdle() const { return queued == 0 && importing == 0; }
};

/// Cooks one project for one platform. Register every module, importer and cooker first. After that, every
/// method is safe on any thread and inside a callback, except that Tick and Close must always be called from
/// the same thread. Paths are relative to the project's folder, and use `/`.
class ImportCoordinator {
 public:
  /// Opens a project. Only one process at a time may cook each of its platforms, so this fails with
  /// `ErrorCode::kBusy`, and names the other process, if one already is.
  static Result<std::unique_ptr<ImportCoordinator>> Open(const CoordinatorOptions& options);

  /// Closes the coordinator, if Close has not been called. No callback fires.
  virtual ~ImportCoordinator() = default;

  /// These three fail once the project has been scanned, which happens in the first call that queues
  /// anything. A second cooker for one kind is refused with `ErrorCode::kExists`.
  virtual Status RegisterModule(Module module) = 0;
  virtual Status RegisterImporter(std::unique_ptr<Importer> importer) = 0;
  virtual Status RegisterCooker(std::unique_ptr<Cooker> cooker) = 0;

  /// Sets the object that hears about every source, or removes it if `observer` is null. The caller owns it.
  virtual void SetObserver(ImportObserver* observer) = 0;

  /// Looks at every file, and queues the stale sources as one batch at `Priority::kNormal`.
  virtual Result<BatchId> Scan(BatchCallback on_finished = {}) = 0;

  /// Does what Scan does, and from then until Close queues each source that changes on disk. A source that
  /// someone saves is queued at `Priority::kImmediate`.
  virtual Result<BatchId> Watch(WatchMethod method = WatchMethod::kEvents,
                                BatchCallback on_finished = {}) = 0;

  /// Starts bringing one source up to date, with everything that it references, and returns its main asset's
  /// id. A source is queued only once: asking again can only raise its priority, and every caller's callback
  /// fires. A source that had failed is tried again. The call fails at once if the path is not a file, or if
  /// no importer takes it.
  virtual Result<AssetId> Enqueue(std::string_view path, Priority priority = Priority::kNormal,
                                  ImportCallback on_finished = {}) = 0;

  /// Does what Enqueue does, but runs the source's import and cooks again even if the store has their
  /// results.
  virtual Result<AssetId> Reimport(std::string_view path, Priority priority = Priority::kImmediate,
                                   ImportCallback on_finished = {}) = 0;

  /// Queues many sources, with one callback for the whole batch. A path that Enqueue would refuse is counted
  /// as failed.
  virtual Result<BatchId> EnqueueBatch(std::span<const std::string> paths,
                                       Priority priority = Priority::kNormal,
                                       BatchCallback on_finished = {}) = 0;

  /// Writes `bytes` as a new source, and queues it. It never replaces a file: if one with other bytes is at
  /// that path, it fails with `ErrorCode::kExists`.
  virtual Result<AssetId> AddSource(std::string_view path, ByteSpan bytes,
                                    Priority priority = Priority::kImmediate,
                                    ImportCallback on_finished = {}) = 0;

  /// Stops work on a source that is queued or running. The source stays stale, and its callbacks fire. If
  /// another source is waiting for it, that one queues it again. Returns false if there was no such work.
  virtual bool Cancel(std::string_view path) = 0;

  /// Starts up to `max_sources` of the queued sources, and delivers events. Work that has started goes on
  /// without further ticks. Tick never waits for a job or the disk, and does not allocate when it is idle or
  /// to deliver an event.
  virtual void Tick(std::size_t max_sources = 4) = 0;

  /// Sleeps until Tick has something to do, or until `timeout` has passed. It is for a program that has no
  /// frame loop.
  virtual void WaitForTick(std::chrono::milliseconds timeout) = 0;

  /// Takes no lock, and does not allocate.
  virtual ImportProgress GetProgress() const = 0;
  virtual BatchStatus GetBatch(BatchId batch) const = 0;

  /// The registry lasts as long as the coordinator, and still answers after Close.
  virtual const AssetRegistry& GetRegistry() const = 0;

  /// Cancels unfinished work, delivers the last events, and releases the project. It leaves one manifest, and
  /// only the cooked files that the manifest names.
  virtual Status Close() = 0;
};

}  // namespace galley
