#pragma once

#include "pipeline/project.h"

namespace galley {

/// Whether a game could not tell the two sources apart. They have the same bytes and the same settings in
/// their sidecars, and each path that is written in them leads to one file, or to two that are copies in
/// turn.
///
/// `record` is the latest of `first`. The answer is no if it is not of the present bytes, since what they
/// name is then unknown.
bool AreCopies(Project& project, const SourceEntry& first, const SourceRecord& record,
               const SourceEntry& second);

}  // namespace galley
