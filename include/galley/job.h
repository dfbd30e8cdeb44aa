// What importers and cookers have in common. An importer or a cooker is called a step, and one run of a step
// is a job.
//
// A job is a pure function. Everything that it reads comes through its context, and its result depends on
// nothing else: not on the clock, the locale, the thread count or the asset's own path. That is what lets the
// pipeline reuse a result and never serve a stale one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_id.h"
#include "galley/bytes.h"
#include "galley/result.h"
#include "galley/settings.h"

namespace galley {

class ImportContext;
class WorkerContext;

/// Describes an importer or a cooker. Its name, version and libraries are part of the key of each of its
/// jobs.
struct StepInfo {
  std::string name;           ///< A cooker's name is the name of the kind that it cooks.
  std::uint32_t version = 1;  ///< Raise the version whenever the same input would give different output.
  std::string libraries;      ///< The versions of the libraries that affect the output, as any text.

  /// The settings that the step accepts, usually from `SpecsOf`. Its jobs see no others.
  std::vector<SettingSpec> settings;

  /// Set this in an importer whose references to other sources carry requests, and in a cooker whose plan
  /// depends on requests. Such cooks then wait for such imports. It only saves cooking twice, and never
  /// changes the result.
  bool uses_requests = false;

  /// Set this in a cooker that reads the products of the assets that its asset refers to. References are
  /// followed to any depth, as long as their targets are of these kinds. The asset cooks again when any of
  /// those products changes. See `CookContext::Inputs`.
  std::vector<Kind> input_kinds;

  /// Set this in an importer of models. A folder with such a source in it, at any depth, belongs to that
  /// source: `PathSearch::kNearby` does not look in it on behalf of a source that lies elsewhere.
  bool owns_folder = false;

  /// Set this in a step that reads its source or its product only through `JobContext::ReadMainInput`. A
  /// large source is then never held in memory, and `ImportContext::Source` or `CookContext::Product` may be
  /// empty.
  bool reads_in_pieces = false;
};

/// A quantity in one source that [limits] in galley.toml puts a bound on.
enum class Limit : std::uint8_t {
  kImageSide,      ///< An image's width or height, in pixels.
  kImagePixels,    ///< An image's width times its height.
  kVertices,       ///< A model's vertices, counting every instance.
  kTriangles,      ///< A model's triangles, counting every instance.
  kNesting,        ///< The depth of nested data.
  kUnpackedBytes,  ///< The size that compressed data grows to.
  kMemoryBytes,    ///< The memory that a cook is expected to take.
};

/// A function that runs in a separate, long-lived process, under the project's limits on time and memory. Use
/// one for a library that may crash or hang on a damaged file: only that source fails. List it in
/// `Module::worker_tasks`, and call it with `JobContext::RunInWorker`.
struct WorkerTask {
  using Function = Result<Bytes> (*)(ByteSpan input, WorkerContext& context);

  std::string_view name;  ///< No two tasks of a program may have the same name.

  /// A worker refuses a job for another version than its own. The version is not part of any job's key, so
  /// use it as the version of the step that calls the task.
  std::uint32_t version = 1;

  /// This is null for galley's own tasks, whose code and large libraries only `galley-worker` links.
  Function run = nullptr;
};

/// A running job's link to the pipeline. It is valid until the step returns, and safe to use on any thread.
class JobContext {
 public:
  virtual ~JobContext() = default;

  /// Returns the job's settings: those chosen for an import, or those that `Cooker::Plan` gave a cook.
  virtual const Settings& GetSettings() const = 0;

  /// Checks an amount that a file's header claims. Call it before you allocate for that amount. The error
  /// names the limit, and fails the job even if the step ignores it. A cached result is reused only in a
  /// project whose limits allow every amount that its job checked.
  virtual Status CheckLimit(Limit limit, std::uint64_t amount) = 0;

  /// Reports a warning or a note, which is kept with the job's result. The pipeline adds the file's name.
  virtual void Warn(std::string message, std::string help) = 0;
  virtual void Note(std::string message, std::string help) = 0;

  /// Sends progress, from 0 to 1, or a line of log to an editor that embeds the pipeline. Neither is kept.
  virtual void SetProgress(float fraction) = 0;
  virtual void Log(std::string_view line) = 0;

  /// Once this is true the result will be thrown away, so a long job should return `ErrorCode::kCancelled`.
  virtual bool IsCancelled() const = 0;

  /// Calls `chunk` for each index below `count`, on the pipeline's threads, and returns when all are done.
  /// More urgent jobs run between chunks, so keep each chunk to a millisecond or two. If the job is
  /// cancelled, the chunks that have not begun are skipped.
  virtual void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) = 0;

  /// Runs `task` on `input` in a worker process, and returns its output. The task has this job's settings,
  /// and its warnings become this job's. An importer may pass its context as `import`, which lets the task
  /// read the source and other files, and add assets. The task's settings and warnings are then `import`'s.
  virtual Result<Bytes> RunInWorker(const WorkerTask& /*task*/, ByteSpan /*input*/,
                                    ImportContext* /*import*/ = nullptr) {
    return Error{ErrorCode::kUnsupported, "this job has no worker process"};
  }

  /// A job's main input is the source of an import, or the product of a cook. A worker task has the main
  /// input of the job that runs it. See `StepInfo::reads_in_pieces`.
  virtual ByteSize MainInputSize() const { return {MainInputInMemory().size()}; }

  /// Fills `out` with the bytes of the main input that start at `offset`. It fails if the range goes past the
  /// end, or if the source's file has changed since the job began, in which case the job is run again.
  virtual Status ReadMainInput(std::uint64_t offset, std::span<std::uint8_t> out) {
    const ByteSpan input = MainInputInMemory();
    if (offset > input.size() || out.size() > input.size() - offset)
      return Error{ErrorCode::kInvalid, "a read goes past the end of the file"};
    std::copy_n(input.subspan(static_cast<std::size_t>(offset)).begin(), out.size(), out.begin());
    return {};
  }

 private:
  virtual ByteSpan MainInputInMemory() const { return {}; }
};

/// What a WorkerTask can use in the worker process. It is valid until the task returns.
class WorkerContext : public JobContext {
 public:
  /// Returns the path of a new, empty folder. The folder is removed when the task ends, even by a crash.
  virtual Result<std::string> ScratchFolder() = 0;

  /// Returns the import that was passed to `RunInWorker`, or null if none was. Its `List` is not available.
  virtual ImportContext* Import() = 0;

  /// Hands over the next piece of a large output, so that the worker need not hold it all. `RunInWorker`
  /// returns the pieces in order, followed by what the task returns. `expected_size` is a generous guess at
  /// the size of the whole, which saves copying it as it grows.
  virtual Status SendOutput(ByteSpan /*piece*/, ByteSize /*expected_size*/) {
    return Error{ErrorCode::kUnsupported, "this task cannot send its output in pieces"};
  }
};

}  // namespace galley
