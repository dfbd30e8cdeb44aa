// What the exporters of meshes, skeletons and clips write alike.
#pragma once

#include "galley/space.h"
#include "steps/json_file.h"

namespace galley {

nlohmann::ordered_json DescribeAxes(const Space& space);

}  // namespace galley
