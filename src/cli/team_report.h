// What the shared cache and the farm add to a cook's summary.
#pragma once

#include "cli/output.h"
#include "remote/team.h"

namespace galley::cli {

void PrintTeamSummary(const remote::TeamCounts& counts);
void AddTeamKeys(const remote::TeamCounts& counts, Json& summary);

}  // namespace galley::cli
