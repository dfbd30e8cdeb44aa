#include "steps/json_file.h"

#include <charconv>
#include <nlohmann/json.hpp>

namespace galley {

double AsPrinted(float value) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), value).ptr;
  double widened = 0;
  std::from_chars(text.data(), end, widened);
  return widened;
}

std::vector<double> AsPrinted(std::span<const float> values) {
  std::vector<double> printed;
  for (const float value : values) printed.push_back(AsPrinted(value));
  return printed;
}

Bytes AsJsonFile(const nlohmann::ordered_json& json) {
  const std::string text = json.dump(2) + '\n';
  return {text.begin(), text.end()};
}

}  // namespace galley
