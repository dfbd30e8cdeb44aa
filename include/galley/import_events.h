// The events that an ImportCoordinator sends its owner. They are all delivered inside Tick, on the thread
// that calls it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_id.h"
#include "galley/bytes.h"
#include "galley/diagnostic.h"

namespace galley {

/// A function pointer and a pointer to pass to it. Unlike `std::function`, keeping or calling one never
/// allocates. A default-constructed callback does nothing.
template <typename Event>
struct Callback {
  void (*function)(void* context, const Event& event) = nullptr;
  void* context = nullptr;
};

/// How the work on one source ended.
enum class ImportOutcome : std::uint8_t {
  kCooked,     ///< An importer or a cooker ran.
  kFromCache,  ///< Every result that was needed came from the store or the shared cache.
  kUnchanged,  ///< The source's last results still held.
  kFailed,     ///< The source did not cook, and its diagnostics say why.
  kCancelled,  ///< The work was stopped, and the source is still stale.
  kRemoved,    ///< The source no longer exists.
};

/// Says that the work on one source has ended. The manifest on disk already shows the result.
struct ImportEvent {
  std::string path;
  AssetId id;  ///< The id of the source's main asset.
  ImportOutcome outcome = ImportOutcome::kUnchanged;

  /// True if the source's entries in the manifest changed. That can happen when no job ran, as after a move
  /// or when a missing texture appears.
  bool manifest_changed = false;
  std::string moved_from;  ///< The source's former path, if it has moved.
  std::vector<Diagnostic> diagnostics;
  std::vector<Kind> cook_jobs;  ///< The kind of each cook job that ran.
  ByteSize source_size;
  ByteSize cooked_size;                  ///< The total size of all the source's assets.
  std::chrono::microseconds job_time{};  ///< The total time of the jobs that ran.
};

enum class BatchId : std::uint64_t { kNone };

/// Counts the sources of one batch.
struct BatchStatus {
  BatchId id = BatchId::kNone;
  std::size_t total = 0;      ///< This grows when the batch's work turns out to affect other sources.
  std::size_t completed = 0;  ///< The sources that ended without failing or being cancelled.
  std::size_t failed = 0;
  std::size_t cancelled = 0;
  bool finished = false;
};

using ImportCallback = Callback<ImportEvent>;
using BatchCallback = Callback<BatchStatus>;

/// Hears about every source, no matter who queued it. Each argument is valid only for the call.
class ImportObserver {
 public:
  virtual ~ImportObserver() = default;

  virtual void OnFinished(const ImportEvent& /*event*/) {}
  virtual void OnProgress(std::string_view /*path*/, float /*fraction*/) {}
  virtual void OnLog(std::string_view /*path*/, std::string_view /*line*/) {}

  /// Reports a problem that belongs to no single source, such as a broken galley.toml, a link that is not
  /// followed, or a full disk.
  virtual void OnProblem(const Diagnostic& /*problem*/) {}
};

}  // namespace galley
