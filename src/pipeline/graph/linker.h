// Link: from a source's references to ids. It also finds what only the whole project can show: a missing
// target, a cycle, a name that is taken. The caller holds the project's mutex.
#pragma once

#include <functional>
#include <vector>

#include "pipeline/project.h"

namespace galley {

/// A source's record as its referrers should see it.
using RecordLookup = std::function<SourceRecord(SourceEntry&)>;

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

/// Whether the reference's target is another asset of the same import, so that there is nothing to look up.
bool IsWithinSource(const ImportResult& import, const Reference& reference);

/// `record` holds the source's present import, and the version of it that is now live.
SourceLinks LinkSource(Project& project, const SourceEntry& entry, const SourceRecord& record,
                       const RecordLookup& lookup);

/// Fills in the dependencies of freshly cooked `assets`.
void ApplyLinks(const SourceLinks& links, const ImportResult& import, std::vector<AssetRecord>& assets);

}  // namespace galley
