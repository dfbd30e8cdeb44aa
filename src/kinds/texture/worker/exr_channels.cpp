#include "kinds/texture/worker/exr_channels.h"

#include <algorithm>
#include <cassert>
#include <map>

#include "base/text.h"

namespace galley {
namespace {

/// The full name of each channel of a layer, by the end of that name in lower case.
using ExrLayer = std::map<std::string, std::string>;

/// How likely a layer is to be the picture. The likeliest comes first.
enum class LayerRank : std::uint8_t { kMain, kBeauty, kColor, kVector, kGray };

std::string LayerOf(const std::string& channel) {
  const std::size_t dot = channel.rfind('.');
  return dot == std::string::npos ? "" : channel.substr(0, dot);
}

std::string Named(const ExrLayer& layer, const char* letter, const char* word = "") {
  const auto found = layer.contains(letter) ? layer.find(letter) : layer.find(word);
  return found != layer.end() ? found->second : "";
}

bool IsBeautyPass(const std::string& layer) {
  const std::string pass = AsciiLower(layer.substr(layer.rfind('.') + 1));
  return pass == "combined" || pass == "beauty" || pass == "rgba";
}

std::pair<LayerRank, ExrChannels> ReadingOf(const std::string& name, const ExrLayer& layer) {
  const auto has = [&](const char* letter) { return layer.contains(letter); };
  const std::string alpha = Named(layer, "a", "alpha");
  const std::array<std::string, 4> rgba = {Named(layer, "r", "red"), Named(layer, "g", "green"),
                                           Named(layer, "b", "blue"), alpha};
  const auto missing = std::count(rgba.begin(), rgba.begin() + 3, "");
  const LayerRank color = name.empty()         ? LayerRank::kMain
                          : IsBeautyPass(name) ? LayerRank::kBeauty
                                               : LayerRank::kColor;
  if (missing < 2) return {color, {rgba, name}};
  if (has("y") && has("ry") && has("by"))
    return {color, {{layer.at("y"), layer.at("ry"), layer.at("by"), alpha}, name, false, true}};
  if (has("x") && has("y"))
    return {LayerRank::kVector, {{layer.at("x"), layer.at("y"), Named(layer, "z"), Named(layer, "w")}, name}};
  if (has("u") && has("v"))
    return {LayerRank::kVector, {{layer.at("u"), layer.at("v"), Named(layer, "w")}, name}};

  for (const std::string& gray : {rgba[0], rgba[1], rgba[2], Named(layer, "y")}) {
    if (!gray.empty())
      return {name.empty() ? LayerRank::kMain : LayerRank::kGray, {{gray, "", "", alpha}, name, true}};
  }
  const auto other =
      std::ranges::find_if(layer, [&](const auto& channel) { return channel.second != alpha; });
  if (other == layer.end()) return {LayerRank::kGray, {{alpha}, name, true}};
  return {LayerRank::kGray, {{other->second, "", "", alpha}, name, true}};
}

}  // namespace

ExrChannels ChooseExrChannels(const std::vector<std::string>& names) {
  assert(!names.empty());
  std::map<std::string, ExrLayer> layers;
  for (const std::string& name : names)
    layers[LayerOf(name)].emplace(AsciiLower(name.substr(name.rfind('.') + 1)), name);

  auto best = ReadingOf(layers.begin()->first, layers.begin()->second);
  for (const auto& [name, layer] : layers) {
    if (auto reading = ReadingOf(name, layer); reading.first < best.first) best = std::move(reading);
  }
  ExrChannels chosen = std::move(best.second);
  for (const std::string& name : names) {
    if (LayerOf(name) == chosen.layer || LayerOf(name).empty()) {
      if (std::ranges::count(chosen.names, name) == 0) chosen.left_out.push_back(name);
    }
  }
  for (const auto& [name, layer] : layers) {
    if (name != chosen.layer && !name.empty()) chosen.left_out.push_back(name + ".*");
  }
  return chosen;
}

}  // namespace galley
