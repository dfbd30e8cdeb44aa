#include "kinds/atlas/recipe.h"

#include <fmt/core.h>

#include <cmath>

#include "base/try.h"
#include "formats/texture/texture_format.h"
#include "steps/toml_file.h"

namespace galley::atlas {
namespace {

constexpr std::int64_t kRecipeVersion = 1;
constexpr std::uint32_t kWidestPadding = 256;

Status ReadWhole(const toml::node* node, std::string_view name, std::uint32_t low, std::uint32_t high,
                 std::uint32_t& value) {
  if (node == nullptr) return {};
  const std::int64_t number = node->value_exact<std::int64_t>().value_or(-1);
  if (number < low || number > high)
    return ErrorAt(*node, fmt::format("{} must be a whole number from {} to {}", name, low, high));
  value = static_cast<std::uint32_t>(number);
  return {};
}

Result<SpriteChoices> ReadChoices(const toml::table& table, SpriteChoices choices) {
  choices.line = table.source().begin.line;
  if (const toml::node* node = table.get("pivot")) {
    const toml::array* pivot = node->as_array();
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const std::optional<double> value =
          pivot != nullptr && pivot->size() == 2 ? (*pivot)[axis].value<double>() : std::nullopt;
      if (!value || !(std::abs(*value) < 1e6))
        return ErrorAt(*node, "pivot must be two numbers", "[0.5, 1] is the middle of the bottom edge");
      choices.pivot[axis] = static_cast<float>(*value);
    }
  }
  if (const toml::node* node = table.get("border")) {
    const toml::array* sides = node->as_array();
    if (sides != nullptr && sides->size() != 4)
      return ErrorAt(*node, "border must be one number, or four", "write [left, top, right, bottom]");
    for (std::size_t side = 0; side < 4; ++side)
      GALLEY_TRY(ReadWhole(sides != nullptr ? sides->get(side) : node, "a border", 0, kMaxTextureSide,
                           choices.border[side]));
  }
  return choices;
}

}  // namespace

Result<Recipe> ParseRecipe(std::string_view text, JobContext& context) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kRecipeVersion, &context));
  GALLEY_TRY(CheckKeys(root, {"version", "sprites", "page_size", "padding", "pivot", "border", "sprite"}));
  Recipe recipe;
  GALLEY_ASSIGN(recipe.globs, TextsAt(root, "sprites"));
  if (recipe.globs.empty())
    return Invalid("names no sprites", R"(add a line such as sprites = "icons/*.png")");
  GALLEY_TRY(ReadWhole(root.get("page_size"), "page_size", 4, kMaxTextureSide, recipe.page_size));
  GALLEY_TRY(ReadWhole(root.get("padding"), "padding", 0, kWidestPadding, recipe.padding));
  GALLEY_ASSIGN(recipe.defaults, ReadChoices(root, {}));

  GALLEY_ASSIGN(const toml::table* sprites, TableAt(root, "sprite"));
  for (const auto& [name, node] : *sprites) {
    GALLEY_ASSIGN(const toml::table* sprite, TableAt(*sprites, name.str()));
    GALLEY_TRY(CheckKeys(*sprite, {"pivot", "border"}));
    GALLEY_ASSIGN(recipe.sprites[std::string(name.str())], ReadChoices(*sprite, recipe.defaults));
  }
  return recipe;
}

}  // namespace galley::atlas
