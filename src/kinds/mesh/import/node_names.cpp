#include "kinds/mesh/import/node_names.h"

#include <charconv>

#include "base/text.h"

namespace galley::mesh {
namespace {

using collision::Fit;

constexpr std::array<std::pair<std::string_view, Fit>, 4> kShapePrefixes = {
    {{"ucx_", Fit::kHull}, {"ubx_", Fit::kBox}, {"usp_", Fit::kSphere}, {"ucp_", Fit::kCapsule}}};

struct ShapeSuffix {
  std::string_view word;
  std::string_view separators;
  Fit fit = Fit::kMesh;
  bool is_drawn = false;
};

// Godot also takes "_col", which is as often a column or a colour.
constexpr std::array<ShapeSuffix, 4> kShapeSuffixes = {{{"convcolonly", "-$_", Fit::kHull, false},
                                                        {"colonly", "-$_", Fit::kMesh, false},
                                                        {"convcol", "-$_", Fit::kHull, true},
                                                        {"col", "-$", Fit::kMesh, true}}};

/// Returns where the digits at the end of `text` start.
std::size_t StartOfLastNumber(std::string_view text) {
  return text.find_last_not_of("0123456789") + 1;
}

/// Removes a word that follows one of the separators at the end of `stem`, if it is there.
bool TakeLastWord(std::string_view& stem, std::string_view word, std::string_view separators) {
  if (stem.size() <= word.size()) return false;
  const std::size_t separator = stem.size() - word.size() - 1;
  if (separators.find(stem[separator]) == std::string_view::npos ||
      AsciiLower(stem.substr(separator + 1)) != word)
    return false;
  stem = stem.substr(0, separator);
  return true;
}

std::optional<std::uint32_t> TakeLevel(std::string_view& stem) {
  const std::string_view digits = stem.substr(StartOfLastNumber(stem));
  std::string_view before = stem.substr(0, stem.size() - digits.size());
  std::uint32_t level = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), level).ec != std::errc())
    return std::nullopt;
  if (before.ends_with('_')) before.remove_suffix(1);
  if (AsciiLower(before) == "lod") {
    before = {};
  } else if (!TakeLastWord(before, "lod", "_-. ")) {
    return std::nullopt;
  }
  stem = before;
  return level;
}

/// Blender's FBX exporter calls the object Rock, within an instance of a collection, `Instance|Rock|Dupli|2`.
std::string_view WithoutInstance(std::string_view name) {
  const std::size_t end = name.rfind("|Dupli|");
  if (end == std::string_view::npos) return name;
  name = name.substr(0, end);
  return name.substr(name.rfind('|') + 1);
}

}  // namespace

NodeName NodeName::Parse(std::string_view name) {
  name = WithoutInstance(name);
  NodeName parsed{name, name};
  if (const std::size_t digits = StartOfLastNumber(name);
      digits > 0 && name[digits - 1] == '.' && name.size() >= digits + 3) {
    parsed.original = parsed.stem = name.substr(0, digits - 1);
    parsed.copy = name.substr(digits - 1);
  }
  for (const auto& [prefix, fit] : kShapePrefixes) {
    if (AsciiLower(name.substr(0, prefix.size())) != prefix) continue;
    parsed.stem.remove_prefix(std::min(prefix.size(), parsed.stem.size()));
    parsed.fit = fit;
    parsed.names_owner = true;
    parsed.is_drawn = false;
    return parsed;
  }
  for (const ShapeSuffix& suffix : kShapeSuffixes) {
    if (parsed.fit || !TakeLastWord(parsed.stem, suffix.word, suffix.separators)) continue;
    parsed.fit = suffix.fit;
    parsed.is_drawn = suffix.is_drawn;
  }
  if (parsed.is_drawn) parsed.level = TakeLevel(parsed.stem);
  return parsed;
}

std::string_view WithoutNumber(std::string_view stem) {
  const std::size_t digits = StartOfLastNumber(stem);
  return digits > 1 && digits < stem.size() && stem[digits - 1] == '_' ? stem.substr(0, digits - 1) : stem;
}

}  // namespace galley::mesh
