// Keeps the registry, the manifest and the cooked files in agreement, whichever of them was lost, damaged or
// left behind by a crash.
#pragma once

#include <vector>

#include "pipeline/project.h"
#include "pipeline/store/store.h"

namespace galley {

/// The rows of `Table::kFacts`: which manifest the other rows describe, and at which quality.
std::vector<Row> FactsOf(const Project& project);

/// The quality of the last cook for that platform, if there was one.
std::optional<Quality> LastQuality(const DiskPath& root, const PlatformName& platform);

/// Reads the registry, the manifest and what is on record of cooked files. Takes no lock.
///
/// A source that the manifest has and the registry lacks gets a record from the manifest. So deleting .galley
/// loses neither a last good version nor the history that tells a copy from its original.
void LoadLastRun(Project& project);

/// Makes the manifest show exactly the registry's live versions, and returns the sources whose records turn
/// out to be unreadable.
std::vector<VirtualPath> SyncManifest(Project& project);

/// Deals with assets whose cooked files are missing, and returns the sources that this makes stale. An asset
/// that no cook can make again is put back from `store`, or dropped if that lacks it.
std::vector<VirtualPath> MendMissingOutputs(Project& project, Store& store);

/// Both of those, as far as they are needed after loading.
std::vector<VirtualPath> ReconcileOutputs(Project& project, Store& store);

}  // namespace galley
