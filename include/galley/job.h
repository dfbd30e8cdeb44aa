// What importers and cookers have in common.
//
// A job is a pure function. All that it reads comes through its context, and its result depends on nothing
// else: not the clock, the locale, the thread count or the asset's own path. That is what lets the pipeline
// reuse a result and never serve a stale one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_id.h"
#include "galley/result.h"
#include "galley/settings.h"

namespace galley {

/// Identifies a step in job keys.
struct StepInfo {
  std::string name;           ///< For a cooker, the kind that it cooks.
  std::uint32_t version = 1;  ///< Raise it whenever the same input would give other output.
  std::string libraries;      ///< Versions of the libraries that shape the output, in any form.
  std::vector<SettingSpec> settings;

  /// Set by an importer whose references to other sources carry requests, and by a cooker that plans by them.
  /// Such a cook waits for such imports, which saves doing it twice. The result is the same either way.
  bool uses_requests = false;

  /// Set by a cooker that reads the products of what its asset refers to, and of what those refer to, as far
  /// as they are of these kinds. It cooks again when any of them changes. See `CookContext::Inputs`.
  std::vector<Kind> input_kinds;

  /// Set by an importer of models. A folder with such a source in it, at any depth, belongs to that source:
  /// `PathSearch::kNearby` does not look in it on behalf of a source that lies elsewhere.
  bool owns_folder = false;
};

/// What [limits] in galley.toml bounds in one source.
enum class Limit : std::uint8_t {
  kImageSide,
  kImagePixels,
  kVertices,
  kTriangles,
  kNesting,
  kUnpackedBytes,
  kMemoryBytes,
};

/// A running job's link to the pipeline. Valid until the step returns, and safe on any thread.
class JobContext {
 public:
  virtual ~JobContext() = default;

  virtual const Settings& GetSettings() const = 0;

  /// Give it what a header claims, before allocating for that. An error names the limit, and fails the job
  /// even if it is ignored. A result is reused only under limits that allow all that its job asked for.
  virtual Status CheckLimit(Limit limit, std::uint64_t amount) = 0;

  /// Warnings and notes are kept with the result. The pipeline adds the file's name.
  virtual void Warn(std::string message, std::string help) = 0;
  virtual void Note(std::string message, std::string help) = 0;

  /// Progress, from 0 to 1, and log lines go to an embedding editor and are not kept.
  virtual void SetProgress(float fraction) = 0;
  virtual void Log(std::string_view line) = 0;

  /// Once true, the result will be dropped, so a long job should return `ErrorCode::kCancelled`.
  virtual bool IsCancelled() const = 0;

  /// Calls `chunk` for each index below `count`, across the pool, and returns when all are done. More urgent
  /// jobs run between chunks, so keep each to a millisecond or two. Cancelling skips those not yet begun.
  virtual void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) = 0;
};

}  // namespace galley
