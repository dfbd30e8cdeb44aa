// Link: from a source's references to ids. It also finds what only the whole project can show: a missing
// target, a cycle, a name or an id that is taken.
#pragma once

#include <functional>
#include <vector>

#include "pipeline/project.h"

namespace galley {

/// A source's record as its referrers should see it.
using RecordLookup = std::function<SharedRecord(SourceEntry&)>;

/// The lookup that gives each source's record as the registry has it.
inline RecordLookup StoredRecords(Project& project) {
  return [&project](SourceEntry& entry) { return project.registry.ShareRecord(entry); };
}

struct BuiltinAsset {
  AssetId id;
  Kind kind;
  Placeholder placeholder;
};

struct SourceLinks {
  std::vector<std::vector<AssetId>> slots;  ///< For each draft. Nil where the target is in the same source.
  std::vector<Diagnostic> diagnostics;
  std::vector<BuiltinAsset> builtins;  ///< The placeholders among the slots.

  bool HasError() const;
  Hash Digest() const { return HashOfPacked(slots, diagnostics); }
};

/// `record` holds the source's present import, and the version of it that is now live.
SourceLinks LinkSource(Project& project, SourceEntry& entry, const SourceRecord& record,
                       const RecordLookup& lookup);

/// Fills in the dependencies of freshly cooked `assets`.
void ApplyLinks(const SourceLinks& links, const ImportResult& import, std::vector<AssetRecord>& assets);

}  // namespace galley
