// Turns a finished attempt into the source's new record. The caller holds the project's mutex.
#pragma once

#include "pipeline/graph/linker.h"
#include "pipeline/schedule/work.h"

namespace galley {

struct Conclusion {
  SourceRecord record;
  bool failed = false;
  bool machine_failed = false;
  bool sidecar_changed = false;           ///< Someone wrote it meanwhile, so the attempt is out of date.
  std::optional<Diagnostic> new_id_note;  ///< Set if the id in its sidecar has been replaced.
  AssetId replaced_id;                    ///< With `new_id_note`, the id that the sidecar had before.
  ManifestChanges builtins;
  ImportEvent event;
  Hash recipe;  ///< What the registry will count it as made from.

  std::vector<Topic> changed_topics;  ///< Set by Commit.
};

struct ConclusionServices {
  Project& project;
  Store& store;
};

/// Links the source and writes its sidecar. If it has failed, its live version stays as it was.
Conclusion Conclude(const ConclusionServices& services, SourceEntry& entry, const Work& work,
                    const RecordLookup& lookup);

/// Puts the conclusion in the registry, and sends its changes on their way to the manifest.
void Commit(Project& project, SourceEntry& entry, const Work& work, Conclusion& conclusion);

}  // namespace galley
