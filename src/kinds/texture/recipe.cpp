#include "kinds/texture/recipe.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "formats/texture/texture_format.h"
#include "kinds/texture/usage.h"
#include "steps/toml_values.h"

namespace galley::texture_file {
namespace {

constexpr std::int64_t kFileVersion = 1;
constexpr std::string_view kChannelLetters = "rgba";
constexpr std::array<std::string_view, 4> kChannelWords = {"red", "green", "blue", "alpha"};

/// A key that fills `count` channels, from `first` on.
struct ChannelKey {
  const char* name;
  std::size_t first;
  std::size_t count;
};

/// The widest come first, so that a narrower key replaces part of a wider one.
constexpr std::array<ChannelKey, 11> kChannelKeys = {{{"rgba", 0, 4},
                                                      {"rgb", 0, 3},
                                                      {"rg", 0, 2},
                                                      {"r", 0, 1},
                                                      {"red", 0, 1},
                                                      {"g", 1, 1},
                                                      {"green", 1, 1},
                                                      {"b", 2, 1},
                                                      {"blue", 2, 1},
                                                      {"a", 3, 1},
                                                      {"alpha", 3, 1}}};

constexpr std::array<std::pair<const char*, TextureLayout>, 3> kListKeys = {
    {{"cube", TextureLayout::kCube}, {"array", TextureLayout::kArray}, {"volume", TextureLayout::kVolume}}};

Result<PicturePath> ReadPath(const toml::node& node) {
  const auto* text = node.as_string();
  if (text == nullptr)
    return ErrorAt(node, "a picture must be a path in quotes", R"(write it as "wall.png")");
  Result<Reference> reference = Reference::Parse(Kind(kTextureKind), text->get());
  if (!reference) return ErrorAt(node, reference.GetError().message, "write the path of an image file");
  if (!reference->id.IsNil() || !reference->name.empty()) {
    return ErrorAt(node,
                   fmt::format(R"("{}" names an asset, and a texture is made of image files)", text->get()),
                   "write the path of an image file");
  }
  return PicturePath{std::move(reference->path), reference->search, node.source().begin.line};
}

/// Returns an index for each of the key's channels. One letter or word stands for all of them.
Result<std::vector<std::size_t>> ReadChannelNames(const toml::node& node, const ChannelKey& key) {
  std::string letters = AsciiLower(node.value_or(std::string()));
  if (std::ranges::count(kChannelWords, letters) > 0) letters.resize(1);
  if (letters.size() == 1) letters.resize(key.count, letters.front());
  if (letters.size() != key.count || letters.find_first_not_of(kChannelLetters) != std::string::npos) {
    return ErrorAt(node,
                   fmt::format(R"(the channel for {} must be "r", "g", "b" or "a"{})", key.name,
                               key.count == 1 ? "" : fmt::format(", or {} of those letters", key.count)));
  }
  std::vector<std::size_t> indices(key.count);
  std::ranges::transform(letters, indices.begin(), [](char letter) { return kChannelLetters.find(letter); });
  return indices;
}

Status ReadConstants(const toml::node& node, const ChannelKey& key, std::span<ChannelRecipe> channels) {
  const toml::array* list = node.as_array();
  const bool has_count = list == nullptr || list->size() == key.count;
  for (std::size_t i = 0; i < key.count; ++i) {
    const toml::node* item = list != nullptr ? list->get(i) : &node;
    if (!has_count || !item->is_number()) {
      return ErrorAt(node,
                     fmt::format("{} must be a path, a table with a source, or {}", key.name,
                                 key.count == 1 ? "a number" : fmt::format("1 or {} numbers", key.count)),
                     fmt::format(R"(write {} = "wall.png")", key.name));
    }
    const double value = item->value_or(-1.0);
    if (!(value >= 0 && value <= 1))
      return ErrorAt(node, fmt::format("{} must be from 0 to 1", key.name), "divide an 8-bit level by 255");
    channels[i] = {.constant = static_cast<float>(value)};
  }
  return {};
}

Status ReadChannels(const toml::node& node, const ChannelKey& key, std::span<ChannelRecipe> channels) {
  if (!node.is_table() && !node.is_string()) return ReadConstants(node, key, channels);
  const toml::table no_options;
  const toml::table& options = node.is_table() ? *node.as_table() : no_options;
  GALLEY_TRY(CheckKeys(options, {"source", "channel", "invert"}));
  const toml::node* source = node.is_table() ? options.get("source") : &node;
  if (source == nullptr)
    return ErrorAt(node, fmt::format("{} has no source", key.name), R"(add source = "path/to/image.png")");
  ChannelRecipe recipe;
  GALLEY_ASSIGN(recipe.picture, ReadPath(*source));
  GALLEY_TRY(ReadFlag(options, "invert", recipe.inverts));
  std::vector<std::size_t> named;
  if (const toml::node* names = options.get("channel")) {
    GALLEY_ASSIGN(named, ReadChannelNames(*names, key));
  }
  for (std::size_t i = 0; i < key.count; ++i) {
    channels[i] = recipe;
    if (!named.empty() || key.count > 1) channels[i].channel = named.empty() ? key.first + i : named[i];
  }
  return {};
}

Status ReadList(const toml::node& node, const char* key, Recipe& recipe) {
  const toml::array* list = node.as_array();
  if (list == nullptr || list->empty())
    return ErrorAt(node, fmt::format("{} must be a list of pictures", key),
                   fmt::format(R"(write {} = ["a.png", "b.png"])", key));
  if (recipe.layout == TextureLayout::kCube && list->size() != 6) {
    return ErrorAt(node, fmt::format("a cube needs 6 pictures, and this has {}", list->size()),
                   "list them in the order +X, -X, +Y, -Y, +Z, -Z");
  }
  if (list->size() > kMaxTextureLayers)
    return ErrorAt(
        node, fmt::format("{} layers are more than the {} that GPUs take", list->size(), kMaxTextureLayers));
  for (const toml::node& item : *list) {
    GALLEY_ASSIGN(recipe.layers.emplace_back(), ReadPath(item));
  }
  return {};
}

Status ReadUsage(const toml::table& root, Recipe& recipe) {
  std::array<const char*, kUsageNames.size()> spellings{};
  std::ranges::transform(kUsageNames, spellings.begin(), [](std::string_view name) { return name.data(); });
  GALLEY_ASSIGN(const std::optional<std::size_t> index, ChoiceAt(root, "usage", spellings));
  if (index) recipe.usage = static_cast<TextureUsage>(*index);
  return {};
}

Status CheckTopKeys(const toml::table& root) {
  std::vector<std::string> known = {"version", "usage"};
  known.reserve(known.size() + kChannelKeys.size() + kListKeys.size());
  for (const ChannelKey& key : kChannelKeys) known.emplace_back(key.name);
  for (const auto& [key, layout] : kListKeys) known.emplace_back(key);
  const Status checked = CheckKeys(root, known);
  if (checked) return {};
  Error error = checked.GetError();
  error.help =
      "the keys are usage; r, g, b, a, rg, rgb and rgba; and cube, array or volume. Settings such as "
      "format belong in the file's .meta";
  return error;
}

using Schema = nlohmann::ordered_json;

Schema SchemaOfPath() {
  return {{"type", "string"}, {"minLength", 1}};
}

Schema WithHelp(Schema schema, std::string_view description, std::string_view default_text) {
  schema["description"] = description;
  schema["defaultText"] = default_text;
  return schema;
}

/// Accepts what ReadChannels does.
Schema SchemaOfChannels(const ChannelKey& key) {
  // The patterns of JSON Schema have no flag that ignores case.
  const std::string names = fmt::format(
      "^([rgbaRGBA]|[rgbaRGBA]{{{}}}|[Rr][Ee][Dd]|[Gg][Rr][Ee][Ee][Nn]|[Bb][Ll][Uu][Ee]|[Aa][Ll][Pp][Hh][Aa])"
      "$",
      key.count);
  Schema table = {
      {"type", "object"}, {"required", Schema::array({"source"})}, {"additionalProperties", false}};
  table["properties"] = {
      {"source", WithHelp(SchemaOfPath(), "The path of an image file.", "required")},
      {"channel", WithHelp({{"type", "string"}, {"pattern", names}},
                           "The picture's channel, or a letter for each channel that this key fills.",
                           "the channel of the same name")},
      {"invert", WithHelp({{"type", "boolean"}}, "Whether to take 1 minus the value.", "`false`")}};
  const Schema constant = {{"type", "number"}, {"minimum", 0}, {"maximum", 1}};
  const Schema list = {
      {"type", "array"}, {"items", constant}, {"minItems", key.count}, {"maxItems", key.count}};
  return WithHelp({{"anyOf", Schema::array({SchemaOfPath(), constant, list, table})}},
                  fmt::format("Fills {} from a picture, or with constants from 0 to 1.",
                              fmt::join(std::span(kChannelWords).subspan(key.first, key.count), ", ")),
                  "0, and 1 for alpha");
}

/// Accepts what ReadList does.
Schema SchemaOfList(TextureLayout layout) {
  const bool is_cube = layout == TextureLayout::kCube;
  return WithHelp({{"type", "array"},
                   {"items", SchemaOfPath()},
                   {"minItems", is_cube ? 6 : 1},
                   {"maxItems", is_cube ? 6 : kMaxTextureLayers}},
                  is_cube ? "The faces of a cube map, in the order +X, -X, +Y, -Y, +Z, -Z."
                  : layout == TextureLayout::kArray ? "The layers of an array."
                                                    : "The slices of a 3D texture.",
                  "none");
}

}  // namespace

nlohmann::ordered_json RecipeSchema() {
  Schema keys = {{"version", WithHelp({{"type", "integer"}, {"minimum", 1}, {"maximum", kFileVersion}},
                                      "The version of the file's format.", "1")},
                 {"usage", WithHelp({{"type", "string"}, {"enum", kUsageNames}}, "What the texture is for.",
                                    "that of its main picture, or else `data`")}};
  const auto has = [](auto... names) { return Schema{{"required", Schema::array({names...})}}; };
  Schema channels = Schema::array();
  Schema synonyms = Schema::array();
  for (const ChannelKey& key : kChannelKeys) {
    keys[key.name] = SchemaOfChannels(key);
    channels.push_back(has(key.name));
    if (key.count == 1 && key.name == kChannelWords.at(key.first))
      synonyms.push_back(has(key.name, kChannelLetters.substr(key.first, 1)));
  }
  // A file has either channels or one list.
  Schema forms = Schema::array({Schema{{"anyOf", channels}}});
  for (const auto& [key, layout] : kListKeys) {
    keys[key] = SchemaOfList(layout);
    forms.push_back(has(key));
  }
  return {{"$schema", "http://json-schema.org/draft-07/schema#"},
          {"title", "A galley .texture file"},
          {"type", "object"},
          {"properties", keys},
          {"additionalProperties", false},
          {"oneOf", forms},
          {"not", {{"anyOf", synonyms}}}};
}

Result<Recipe> ParseRecipe(std::string_view text, JobContext& context) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kFileVersion, &context));
  GALLEY_TRY(CheckTopKeys(root));
  Recipe recipe;
  GALLEY_TRY(ReadUsage(root, recipe));

  const char* last_key = nullptr;
  for (const ChannelKey& key : kChannelKeys) {
    const toml::node* node = root.get(key.name);
    if (node == nullptr) continue;
    if (key.count == 1 && last_key != nullptr && std::string_view(key.name).substr(0, 1) == last_key)
      return ErrorAt(*node, fmt::format("{} and {} are the same channel", last_key, key.name),
                     "remove one of them");
    GALLEY_TRY(ReadChannels(*node, key, std::span(recipe.channels).subspan(key.first, key.count)));
    last_key = key.name;
  }
  for (const auto& [key, layout] : kListKeys) {
    const toml::node* node = root.get(key);
    if (node == nullptr) continue;
    if (last_key != nullptr) {
      return ErrorAt(*node, fmt::format("{} cannot stand beside {}", key, last_key),
                     "a .texture file has either channels or one list");
    }
    recipe.layout = layout;
    GALLEY_TRY(ReadList(*node, key, recipe));
    last_key = key;
  }
  if (last_key != nullptr) return recipe;
  return Error{ErrorCode::kInvalid, "names no pictures",
               R"(add a line such as r = "ao.png" or array = ["a.png", "b.png"])", 1};
}

}  // namespace galley::texture_file
