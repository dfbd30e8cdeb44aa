// Whether a source is up to date. There are no dirty flags to lose: each result keeps digests of what it was
// made from, and they are worked out again from the present state.
#pragma once

#include <optional>
#include <string>

#include "pipeline/project.h"

namespace galley {

/// Returns a hash of the source's path, id, sidecar, settings and set, its importer and any tool, the limits,
/// the quality and the platform's base.
Hash RecipeDigest(const Project& project, const SourceEntry& entry);

/// Does the same from copies of the settings and the entry. If the entry has an id, this needs no lock.
Hash RecipeDigest(const Project& project, const ProjectConfig& config, const SourceEntry& entry);

StateDigest SourceDigest(const Hash& recipe, const Hash& content);

ShortDigest StepsDigest(const Project& project);

/// Nothing if the source is up to date. Otherwise why not, in a few words.
std::optional<std::string> WhyStale(Project& project, SourceEntry& entry);

}  // namespace galley
