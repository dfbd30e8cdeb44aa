#pragma once

#include "galley/config_view.h"
#include "galley/exporter.h"

namespace galley {

/// A reference becomes "asset:<id>".
nlohmann::ordered_json ConfigToJson(const ConfigValue& value, std::span<const AssetId> slots);

}  // namespace galley
