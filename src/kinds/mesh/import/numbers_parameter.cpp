#include "kinds/mesh/import/numbers_parameter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace galley::mesh {

CanonicalParameter NumbersParameter(std::string name, std::span<const double> numbers,
                                    const std::function<std::string(std::size_t)>& digits) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  CanonicalParameter parameter{std::move(name)};
  bool is_rounded = false;
  for (const double number : numbers) {
    parameter.numbers.push_back(
        std::isnan(number) ? 0 : static_cast<float>(std::clamp(number, -kLargest, kLargest)));
    // Above 2^53, the double may itself be rounded.
    is_rounded |= !(std::abs(parameter.numbers.back() - number) <= 0.001) || std::abs(number) >= 0x1p53;
  }
  for (std::size_t i = 0; is_rounded && i < numbers.size(); ++i)
    parameter.text += (i > 0 ? "," : "") + (digits ? digits(i) : fmt::format("{}", numbers[i]));
  return parameter;
}

}  // namespace galley::mesh
