// Cooks some sources and what they need, for the commands that act on a few. The rest may stay stale.
#pragma once

#include "cli/catalog.h"
#include "pipeline/coordinator.h"

namespace galley::cli {

struct PartialCook {
  std::vector<ImportEvent> events;   ///< The last one of each source that was touched, sorted by path.
  std::vector<Diagnostic> problems;  ///< Of the run itself, such as a cache that is down, or an id replaced.

  /// Returns `problems`, then the warnings and errors of the sources.
  std::vector<Diagnostic> Diagnostics() const;
  std::size_t Count(ImportOutcome outcome) const;
};

enum class Effort : std::uint8_t { kAsNeeded, kEveryStep };

/// The project's own platform, and the quality of its last cook.
CoordinatorOptions OptionsOf(const ProjectView& project, const CommonOptions& common);

/// No `paths` means every source. `ErrorCode::kBusy` if another process is the writer.
Result<PartialCook> CookSome(const CoordinatorOptions& options,
                             const std::optional<std::vector<std::string>>& paths,
                             Effort effort = Effort::kAsNeeded, const CoordinatorInternals& internals = {});

}  // namespace galley::cli
