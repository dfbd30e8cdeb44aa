// Takes in what has changed on disk, and works out which sources that leaves stale.
#pragma once

#include <span>
#include <vector>

#include "pipeline/project.h"
#include "pipeline/registry/identity.h"

namespace galley {

struct Survey {
  std::vector<VirtualPath> stale;  ///< Those that the changes touch, whether or not they were stale before.
  std::vector<VirtualPath> not_sources;  ///< Paths that may have been sources, and are not now.
  std::vector<RemovedSource> removed;
};

/// Reads galley.toml, gives its commands their steps, and checks its settings against the registered steps.
Result<std::shared_ptr<const ProjectConfig>> LoadConfig(Project& project);

/// The first look at a project: reads what the last run left while it walks the folders. No other thread may
/// use the project's tables until the caller sets `is_loaded`, so this holds no lock while it reads the disk.
Result<Survey> LoadProject(Project& project, ThreadPool& pool);

/// Fails if the survey removed a source only because this program lacks the importer that cooked it. That is
/// what happens when the plain `galley` is run on the project of a studio that has kinds of its own.
Status CheckNoImporterIsMissing(const Survey& survey);

/// Adds to the roots of a scan the file that is spelled `on_disk`, and each place where its sidecar may be.
void AddWithSidecars(const FileTable& files, const VirtualPath& on_disk, std::vector<VirtualPath>& roots);

enum class ScanExtent : std::uint8_t {
  kChanges,
  kEverything,  ///< Every source is checked, as after a change to galley.toml.
};

/// Takes a scan's findings into the file table, the registry and the graph. scan_mutex must not have been
/// released since before the scan.
Survey AbsorbScan(Project& project, Scan scan, ScanExtent extent, ThreadPool& pool);

/// Checks `sources`, and any whose requests they change. Marks the stale ones and returns them, those whose
/// imports make requests first.
std::vector<VirtualPath> Recheck(Project& project, std::span<const VirtualPath> sources);

}  // namespace galley
