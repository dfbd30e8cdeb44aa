// What the exporters of skeletons and clips write alike.
#pragma once

#include "galley/space.h"
#include "steps/exporter.h"

namespace galley {

/// Prints 0.8 where a plain widening would print 0.800000011920929.
double AsPrinted(float value);
std::vector<double> AsPrinted(std::span<const float> values);

nlohmann::ordered_json DescribeAxes(const Space& space);

Bytes AsJsonFile(const nlohmann::ordered_json& json);

}  // namespace galley
