#pragma once

#include <functional>
#include <optional>
#include <string>

#include "pipeline/project.h"

namespace galley {

struct Cycle {
  std::string chain;
  std::uint32_t line = 0;  ///< Of the source's own reference in it.
};

struct IndexedImport {
  const ImportResult& import;
  const DraftIndex& drafts;
};

/// Gives a source's import. What it returns must last until the search is over.
using ImportLookup = std::function<IndexedImport(SourceEntry&)>;

/// The shortest chain of references by which an asset of `source` comes back to itself through any other
/// source, as "a -> b -> a". Two sources may refer to each other, as long as no asset does.
std::optional<Cycle> FindCycle(Project& project, SourceEntry& source, const ImportLookup& lookup);

/// A chain that stays within one import result.
std::optional<std::string> FindInnerCycle(const ImportResult& import);

}  // namespace galley
