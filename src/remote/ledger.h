// What one checkout knows of one shared cache: which results the cache holds, and which are owed to it
// because their upload failed. The ledger lets a cook find the holes in the cache without asking about every
// result.
//
// It is a file in .galley/caches, which holds a checksum and then a packed LedgerContent. It has hashes and
// job results only, and no address or secret. A missing or damaged file counts as empty, which costs one
// probe for each result and loses nothing that is still published.
#pragma once

#include <mutex>
#include <unordered_map>

#include "pipeline/live_results.h"
#include "remote/cache/object.h"

namespace galley::remote {

struct HeldResult {
  Hash key;
  Hash blob;               ///< Zero unless the cooked bytes are an object of their own.
  ResultsDigest source{};  ///< Of a source that uses the result. Zero until that source is settled.
};

struct LedgerContent {
  Hash settled_version;                ///< The last LiveResults::Version in which every source was settled.
  std::chrono::sys_seconds silent_at;  ///< When the cache last failed to answer a spot check in time.
  std::vector<ResultsDigest> settled;  ///< The sources of which the cache lacks no result.
  std::vector<HeldResult> held;
  std::vector<JobResult> owed;
};

void Fields(auto& visit, Is<LedgerContent> auto& content) {
  visit(content.settled_version, content.silent_at, content.settled, content.held, content.owed);
}

/// Every method is safe on any thread.
class CacheLedger {
 public:
  /// Reads the file.
  explicit CacheLedger(DiskPath file);

  /// Writes the file if anything has changed.
  void Save();

  /// The cache has the result, which is therefore no longer owed. `blob` is as in HeldResult.
  void NoteHeld(const Hash& key, const Hash& blob);
  void NoteOwed(const JobResult& result);

  /// Stops owing a result that can no longer be sent.
  void WriteOff(const Hash& key);

  /// True if the result is either held or owed.
  bool Knows(const Hash& key);

  std::vector<JobResult> Owed() const;
  std::size_t OwedCount() const;

  /// Picks up to `count` of the objects that the cache is believed to hold, at random, but evenly from the
  /// oldest to the newest. A lifecycle rule deletes the oldest.
  std::vector<ObjectName> Sample(std::size_t count) const;

  /// Forgets all that the cache was believed to hold, because some of it has gone.
  void ForgetHeld();

  std::chrono::sys_seconds SilentAt() const;
  void SetSilentAt(std::chrono::sys_seconds time);

  bool IsSettledAt(const Hash& version) const;

  /// Takes all of the project's sources, and returns those that are not settled.
  std::vector<PublishedSource> Unsettled(const std::vector<PublishedSource>& sources) const;

  /// Settles a source whose results have all been offered. Returns false if one of them is still owed.
  bool Settle(const SourceResults& source);

  /// Forgets the sources that are not among `sources`, with the held results that only they used. `version`
  /// is zero unless all of `sources` are settled.
  void KeepOnly(const std::vector<PublishedSource>& sources, const Hash& version);

 private:
  /// Needs `mutex_` held. The index is built on first use, which spares a cook that has nothing to do.
  std::unordered_map<Hash, std::size_t>& HeldIndex();

  const DiskPath file_;
  mutable std::mutex mutex_;
  LedgerContent content_;  ///< Its `owed` is empty, except while it is saved.
  std::unordered_map<Hash, JobResult> owed_;
  std::optional<std::unordered_map<Hash, std::size_t>> held_index_;  ///< From a key to its place in `held`.
  bool has_changed_ = false;
};

}  // namespace galley::remote
