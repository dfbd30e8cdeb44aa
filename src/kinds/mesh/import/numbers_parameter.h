#pragma once

#include <functional>
#include <span>

#include "kinds/material/canonical.h"

namespace galley::mesh {

/// Returns a custom property of up to four numbers. Floats hold every whole number up to 2^24, and fractions
/// to a thousandth up to 2^15. If a number is rounded by more than that, the property keeps their digits as
/// text too. `digits` gives those of one number, for a reader that has more of them than a double holds.
CanonicalParameter NumbersParameter(std::string name, std::span<const double> numbers,
                                    const std::function<std::string(std::size_t)>& digits = {});

}  // namespace galley::mesh
