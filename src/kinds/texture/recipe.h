// The .texture file. docs/texture-sources.md is its manual.
#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "kinds/texture/canonical.h"
#include "kinds/texture/image_file.h"

namespace galley::texture_file {

struct PicturePath {
  std::string path;
  PathSearch search = PathSearch::kRelative;
  std::uint32_t line = 0;
};

/// Where one channel of the texture comes from.
struct ChannelRecipe {
  std::optional<PicturePath> picture;
  std::optional<std::size_t> channel;  ///< If the file names none, the picture's pixels decide.
  bool inverts = false;
  float constant = 0;  ///< The value where there is no picture.
};

struct Recipe {
  std::optional<TextureUsage> usage;
  TextureLayout layout = TextureLayout::kFlat;
  std::vector<PicturePath> layers;  ///< Any layout but the flat one has these, and no channels.
  std::array<ChannelRecipe, 4> channels = {{{}, {}, {}, {.constant = 1}}};
};

Result<Recipe> ParseRecipe(std::string_view text, JobContext& context);

/// Returns the JSON Schema of the files that ParseRecipe accepts.
nlohmann::ordered_json RecipeSchema();

}  // namespace galley::texture_file
