// The .atlas file. docs/textures.md is its manual.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "galley/job.h"
#include "galley/result.h"

namespace galley::atlas {

struct SpriteChoices {
  std::array<float, 2> pivot{0.5F, 0.5F};
  std::array<std::uint32_t, 4> border{};
  std::uint32_t line = 0;
};

struct Recipe {
  std::vector<std::string> globs;
  std::uint32_t page_size = 2048;
  std::uint32_t padding = 2;
  SpriteChoices defaults;
  std::map<std::string, SpriteChoices> sprites;
};

Result<Recipe> ParseRecipe(std::string_view text, JobContext& context);

}  // namespace galley::atlas
