// What `pack` says of the build that it wrote: what is big.
#pragma once

#include "cli/command.h"
#include "galley/settings.h"
#include "pack/rdo_estimate.h"

namespace galley::cli {

void PrintPackReport(const PackReport& report, std::span<const RdoSaving> savings, Quality quality,
                     const CommonOptions& common);

}  // namespace galley::cli
