// Chooses which of an EXR's channels make the picture.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace galley {

struct ExrChannels {
  /// The channels for red, green, blue and alpha. A name is empty where the file has none.
  std::array<std::string, 4> names;
  std::string layer;
  bool is_gray = false;               ///< True if the first channel also stands for green and blue.
  bool is_luminance_chroma = false;   ///< True if the first three are Y, RY and BY.
  std::vector<std::string> left_out;  ///< The other channels of that layer, and each other layer as "name.*".
};

/// Renderers put a layer's name and a dot before each channel's. `names` must not be empty.
ExrChannels ChooseExrChannels(const std::vector<std::string>& names);

}  // namespace galley
