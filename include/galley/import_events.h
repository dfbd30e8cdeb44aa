// What an ImportCoordinator tells its owner. All of it is delivered within Tick, on the thread that ticks.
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

/// A function and its context, so that keeping and calling one never allocates. Empty by default.
template <typename Event>
struct Callback {
  void (*function)(void* context, const Event& event) = nullptr;
  void* context = nullptr;
};

enum class ImportOutcome : std::uint8_t {
  kCooked,     ///< An import or cook step ran.
  kFromCache,  ///< The store supplied all that was needed.
  kUnchanged,  ///< Nothing was needed.
  kFailed,
  kCancelled,
  kRemoved,  ///< The source is gone.
};

/// One source is done, and the manifest on disk already shows it.
struct ImportEvent {
  std::string path;
  AssetId id;  ///< Of its main asset.
  ImportOutcome outcome = ImportOutcome::kUnchanged;
  bool manifest_changed = false;  ///< Also without a job, as after a move or when a missing texture appears.
  std::string moved_from;
  std::vector<Diagnostic> diagnostics;
  std::vector<Kind> cook_jobs;  ///< One for each cook step that ran.
  ByteSize source_size;
  ByteSize cooked_size;
  std::chrono::microseconds job_time{};
};

enum class BatchId : std::uint64_t { kNone };

/// `total` includes the sources that the batch's own work turns out to affect.
struct BatchStatus {
  BatchId id = BatchId::kNone;
  std::size_t total = 0;
  std::size_t completed = 0;  ///< Without failing.
  std::size_t failed = 0;
  std::size_t cancelled = 0;
  bool finished = false;
};

using ImportCallback = Callback<ImportEvent>;
using BatchCallback = Callback<BatchStatus>;

/// Hears of every source, whoever asked for it.
class ImportObserver {
 public:
  virtual ~ImportObserver() = default;

  virtual void OnFinished(const ImportEvent& /*event*/) {}
  virtual void OnProgress(std::string_view /*path*/, float /*fraction*/) {}
  virtual void OnLog(std::string_view /*path*/, std::string_view /*line*/) {}

  /// Trouble that is no one source's: a link that is not followed, a broken galley.toml, a full disk.
  virtual void OnProblem(const Diagnostic& /*problem*/) {}
};

}  // namespace galley
