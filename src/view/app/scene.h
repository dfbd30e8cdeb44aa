#pragma once

#include "view/app/holdings.h"
#include "view/app/snapshot.h"

namespace galley::view {

/// Of as much as is ready. Starts to stream the rest.
Snapshot TakeSnapshot(const Options& options, const Switches& switches, Holdings& holdings);

}  // namespace galley::view
