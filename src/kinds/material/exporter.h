#pragma once

#include <memory>

#include <nlohmann/json_fwd.hpp>

#include "galley/exporter.h"
#include "galley/material_view.h"

namespace galley {

/// Exports `.json`: the same object that it gives to `galley info`.
std::unique_ptr<Exporter> MakeMaterialExporter();

/// Returns a parameter's value. Numbers that floats cannot hold keep all their digits.
nlohmann::ordered_json DescribeParameter(const MaterialParameter& parameter);

}  // namespace galley
