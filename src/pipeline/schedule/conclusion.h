// Turns a finished attempt into the source's new record, its changes to the manifest, and its event.
#pragma once

#include "pipeline/schedule/active_source.h"
#include "pipeline/schedule/pending_results.h"

namespace galley {

struct FinishedAttempt {
  const Attempt& attempt;
  const PlannedCooks& plan;
  const SourceEntry& source;
  const Hash& recipe;  ///< What the registry will count the result as made from.
  JobEffort effort;
  const SourceLinks* links = nullptr;  ///< Null if the source failed before it came to linking.
};

/// All that settling a source adds to the project, in a form that is quick to put in.
struct Conclusion {
  SourceRecord record;
  Bytes packed_record;
  bool failed = false;
  StateDigest inputs = StateDigest::kNone;
  StateDigest requests = StateDigest::kNone;
  Topic referrers{};
  ManifestChanges manifest_changes;
  std::list<PendingResults::Item> result;  ///< One item, which still lacks its recipients.
};

/// Changes nothing, and uses no part of the project that its mutex guards. If the source has failed, its live
/// version stays as it was.
Conclusion Conclude(const Project& project, const FinishedAttempt& finished);

/// Puts the conclusion in the registry, and sends its changes on their way to the manifest. Returns the
/// topics whose followers must be checked again.
std::vector<Topic> Commit(Project& project, SourceEntry& entry, const Attempt& attempt,
                          Conclusion& conclusion);

}  // namespace galley
