// Finds what a file outside any project needs, so that it can be brought in whole.
#pragma once

#include "pipeline/config/project_config.h"
#include "pipeline/config/step_table.h"
#include "platform/disk_path.h"
#include "vfs/virtual_path.h"

namespace galley {

struct OutsideFile {
  DiskPath location;
  VirtualPath place;  ///< From the deepest folder that holds the whole set.
};

/// `file` first, then what it reads and refers to, however deep. What cannot be found is left for the cook to
/// report. So that a stranger's file cannot pull in whatever it names, only plain files count, with no hidden
/// name on the way, under the folder four above it. A link counts if it stays there.
Result<std::vector<OutsideFile>> GatherOutsideFiles(const DiskPath& file, const StepTable& steps,
                                                    const JobLimits& limits);

}  // namespace galley
