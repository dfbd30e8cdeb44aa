// Turns a job of this machine into one for a worker, and puts its inputs in the cache.
#pragma once

#include "pipeline/jobs/remote_jobs.h"
#include "remote/cache/shared_cache.h"
#include "remote/farm/batch.h"

namespace galley::remote {

struct Parcel {
  FarmJob job;                        ///< Its sizes are known once it is shipped.
  std::map<Hash, VirtualPath> files;  ///< Those of its blobs that are files of the project.
};

/// Nothing for one that must run here, or is not worth sending. In the pool, since it may hash files.
std::optional<Parcel> ParcelOf(const SoughtImport& import, const JobServices& services);
Parcel ParcelOf(const CookJob& job);

/// Every method is safe on any thread.
class Shipper {
 public:
  Shipper(SharedCache& cache, const JobServices& services) : cache_(cache), services_(services) {}

  /// Puts each of its blobs that has not been put.
  void Ship(const Parcel& parcel);

  /// A worker has put it.
  void NoteShipped(const SentBlob& blob);

  /// Nothing while any is under way. Otherwise whether all are in the cache, and then `job` has their sizes.
  std::optional<bool> Check(FarmJob& job);

 private:
  struct Shipment {
    std::optional<bool> is_stored;
    ByteSize size;
  };

  SharedCache& cache_;
  const JobServices& services_;
  std::mutex mutex_;
  std::map<Hash, Shipment> shipments_;
};

}  // namespace galley::remote
