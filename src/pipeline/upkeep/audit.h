// Checks of a GameData folder that trust nothing but its bytes.
#pragma once

#include <vector>

#include "base/thread_pool.h"
#include "galley/diagnostic.h"
#include "pipeline/publish/manifest_file.h"

namespace galley {

/// Hashes every cooked file, and follows every reference.
std::vector<Diagnostic> AuditCookedFiles(const Mount& game_data, const OverlaidManifest& manifest,
                                         ThreadPool& pool);

/// The assets of `a` that `b` lacks, or has with other bytes or references.
std::vector<ManifestAsset> Differences(const OverlaidManifest& a, const OverlaidManifest& b);

}  // namespace galley
