// What exporters write alike.
#pragma once

#include <vector>

#include "galley/exporter.h"

namespace galley {

/// Prints 0.8 where a plain widening would print 0.800000011920929.
double AsPrinted(float value);
std::vector<double> AsPrinted(std::span<const float> values);

Bytes AsJsonFile(const nlohmann::ordered_json& json);

}  // namespace galley
