// Other machines, as a job sees them: where its result may be found or made, and where it goes once it is
// made here. Whatever is found is put in the local store, and the job then looks there again. So nothing that
// goes wrong out there can do more than make it run here.
#pragma once

#include "pipeline/jobs/cook_job.h"

namespace galley {

/// An import that the local store has no result for.
struct SoughtImport {
  VirtualPath source;
  const Registered<Importer>* importer = nullptr;
  JobRecipe recipe;
  Hash content;
  std::vector<RecordedRead> last_reads;
  JobLimits limits;
};

/// Called once, on any thread, and must not wait. It gets the job's time if another machine ran it on
/// request.
using Resume = std::function<void(std::optional<std::chrono::microseconds> ran_for)>;

class LiveResults;

/// What a coordinator that is closing does about results which earlier cooks left out of the shared cache.
enum class Backlog : std::uint8_t { kSend, kLeave };

/// Every method is safe on any thread, and only Finish waits.
class RemoteJobs {
 public:
  virtual ~RemoteJobs() = default;

  /// Before any other call. These last until Finish returns.
  virtual void Start(const JobServices& services, const StepTable& steps, const LiveResults& live) = 0;

  virtual void SeekImport(SoughtImport import, Priority priority, Resume resume) = 0;

  /// `job` lasts until it is resumed.
  virtual void SeekCook(const CookJob& job, Priority priority, Resume resume) = 0;

  /// The records and blobs are in the local store.
  virtual void ShareImport(const Hash& base_key, const Hash& key) = 0;
  virtual void ShareCook(const Hash& key, const CookResult& result) = 0;

  /// Gives up every search, now and from now on. Each is still resumed.
  virtual void StopSeeking() = 0;

  /// Waits for what is being shared. The last manifest must have been published. A second call does nothing.
  virtual void Finish(Backlog backlog) = 0;
};

}  // namespace galley
