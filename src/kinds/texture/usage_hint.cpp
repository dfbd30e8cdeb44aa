#include "kinds/texture/usage_hint.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace galley {
namespace {

/// These are in the order of MapKind and of HintStrength.
constexpr auto kMapKindNames =
    std::to_array<std::string_view>({"none", "color", "normal", "object normal", "shading", "specular",
                                     "height", "packed", "mask", "weights", "flow", "noise", "lut"});
constexpr auto kHintStrengthNames = std::to_array<std::string_view>({"weak", "firm", "confirmed"});

/// What the other files of a set say about one of them. Each is a file's name, or is empty.
struct SetFindings {
  std::string_view main_map;  ///< A colour or normal map of the same material.
  std::string_view bare;      ///< A picture with the material's name alone, which is probably its colour.
  std::string_view any_map;   ///< A map of any kind of the same material.
  std::string_view own_map;   ///< A map whose material has this file's whole name.
  std::string_view series;    ///< A file whose last letter shows that such letters only tell files apart.
};

/// Letters that name no map. These few are the compass, the axes, left and right, or far into an alphabet, so
/// that even an "n" beside them means no normal map. Others, as in "wall_b", may be variants of one material.
bool IsLetterOfSeries(std::string_view letter) {
  return letter.find_first_of("jklquvwxyJKLQUVWXY") != std::string_view::npos;
}

/// True for a word for a factor of shading that is as likely to say what a gray picture shows, as in
/// "brushed_metal" and "stone_rough".
bool DescribesSurface(std::string_view word) {
  constexpr auto kWords = std::to_array<std::string_view>({"metal", "rough", "fuzz", "transmission"});
  return std::ranges::count(kWords, AsciiLower(word)) > 0;
}

/// Returns the hint of a folder whose whole name is that of a kind of map.
std::optional<ExplainedHint> HintOfFolder(std::string_view folder) {
  const MapName name = ReadMapName(folder);
  const bool tells = name.is_firm ? name.kind != MapKind::kColor : name.kind == MapKind::kNoise;
  if (!tells || !name.is_at_end || !name.base.empty()) return std::nullopt;
  return ExplainedHint{{name.kind, HintStrength::kWeak},
                       fmt::format("it is under a folder named \"{}\"", folder)};
}

SetFindings SearchSet(std::string_view stem, const MapName& name, std::span<const std::string> set) {
  const std::string own_stem = AsciiLower(stem);
  const std::string own_base = AsciiLower(name.base);
  SetFindings found;
  std::string_view normal_map;
  std::string_view variant;
  std::string_view second_color;
  int color_letters = 0;
  for (const std::string_view path : set) {
    const std::string_view file = path.substr(path.rfind('/') + 1);
    const MapName other = ReadMapName(StemOfPath(file));
    const std::string base = AsciiLower(other.base);
    const auto note = [&](std::string_view& finding, bool applies) {
      if (applies && finding.empty()) finding = file;
    };
    note(found.bare, AsciiLower(StemOfPath(file)) == own_base);
    if (!other.is_at_end) continue;
    note(found.own_map, base == own_stem && other.kind != MapKind::kUnknown);
    // The variants "wall2a" and "wall2b" may share the normal map of "wall2".
    const bool is_of_material =
        base == own_base || (!base.empty() && name.IsLetter() && own_base.starts_with(base));
    note(normal_map, is_of_material && other.kind == MapKind::kNormal && name.kind != MapKind::kNormal);
    if (base != own_base) continue;
    note(found.any_map, other.kind != MapKind::kUnknown);
    note(found.main_map, other.kind == MapKind::kColor);
    const bool is_color_letter = other.IsLetter() && other.words.find_first_of("cdCD") == 0 &&
                                 StemOfPath(file).starts_with(stem.substr(0, stem.size() - 1));
    note(second_color, is_color_letter && ++color_letters > 1);
    note(IsLetterOfSeries(other.words) ? found.series : variant, other.kind == MapKind::kUnknown);
  }
  if (found.main_map.empty()) found.main_map = normal_map;
  // With no "button" of which they could be variants, "button_c" and "button_d" are states, such as clicked.
  if (found.series.empty() && found.bare.empty()) found.series = second_color;
  if (found.series.empty() && normal_map.empty() && name.kind != MapKind::kNormal) found.series = variant;
  return found;
}

/// The "a" of "leaf_a" is far more often the first of a series than a word. It stands for alpha only beside
/// "leaf" itself, in a set that has no "leaf_b".
std::optional<ExplainedHint> HintOfAlphaLetter(std::string_view stem, const MapName& name,
                                               std::span<const std::string> set) {
  if (AsciiLower(name.words) != "a" || name.base.empty()) return std::nullopt;
  const SetFindings found = SearchSet(stem, name, set);
  if (found.bare.empty() || !found.series.empty() || !found.any_map.empty()) return std::nullopt;
  return ExplainedHint{{MapKind::kShading, HintStrength::kWeak},
                       fmt::format("its name ends in \"{}\", its set has {}", name.words, found.bare)};
}

}  // namespace

std::optional<TextureUsage> UsageHint::LikelyUsage() const {
  if (kind == MapKind::kUnknown || kind == MapKind::kColor) return std::nullopt;
  return kind == MapKind::kNormal ? TextureUsage::kNormal : TextureUsage::kData;
}

bool UsageHint::IsShading() const {
  return kind == MapKind::kShading || kind == MapKind::kSpecular || kind == MapKind::kPacked;
}

void UsageHint::AddTo(Settings& settings) const {
  std::string text(kMapKindNames.at(static_cast<std::size_t>(kind)));
  if (kind != MapKind::kUnknown)
    text.append(", ").append(kHintStrengthNames.at(static_cast<std::size_t>(strength)));
  settings.Set(kUsageHintSetting, std::move(text));
}

std::optional<UsageHint> UsageHint::In(const Settings& settings) {
  const std::optional<std::string> text = settings.Get<std::string>(kUsageHintSetting);
  if (!text) return std::nullopt;
  UsageHint hint;
  for (std::size_t i = 0; i < kMapKindNames.size(); ++i) {
    if (text->starts_with(kMapKindNames[i])) hint.kind = static_cast<MapKind>(i);
  }
  for (std::size_t i = 0; i < kHintStrengthNames.size(); ++i) {
    if (text->ends_with(kHintStrengthNames[i])) hint.strength = static_cast<HintStrength>(i);
  }
  return hint;
}

ExplainedHint HintOfName(std::string_view stem, std::span<const std::string> set) {
  using enum HintStrength;
  const MapName name = ReadMapName(stem);
  const ExplainedHint nothing = {{}, "its name suggests no kind of map"};
  if (name.kind == MapKind::kUnknown) return HintOfAlphaLetter(stem, name, set).value_or(nothing);
  const std::string said =
      fmt::format("its name {} \"{}\"", name.is_at_end ? "ends in" : "has the word", name.words);
  if (name.kind == MapKind::kColor) return {{name.kind, name.IsLetter() ? kWeak : kFirm}, said};
  const UsageHint alone = {name.kind, name.is_firm ? kFirm : kWeak};
  if (!name.is_at_end) return {alone, said};

  const SetFindings found = SearchSet(stem, name, set);
  // The test for normals is strict enough that the set need not guard it.
  const bool is_normal = name.kind == MapKind::kNormal;
  if (!is_normal && !found.own_map.empty() && (!name.is_firm || name.base.empty()))
    return {{MapKind::kColor, kWeak}, fmt::format("{} is one of its maps", found.own_map)};
  if (name.IsLetter() && !found.series.empty()) {
    if (is_normal) return {{name.kind, kWeak}, said};
    return {{}, fmt::format("its last letter only sets it apart from {}", found.series)};
  }
  if (!found.main_map.empty() && !(is_normal && name.IsLetter())) {
    return {{name.kind, is_normal || (name.IsLetter() && !name.is_firm) ? kFirm : kConfirmed},
            fmt::format("{}, its set has {}", said, found.main_map)};
  }
  if (name.is_firm || is_normal) return {alone, said};
  if (!found.bare.empty()) {
    const bool is_firm = (name.kind == MapKind::kHeight || name.kind == MapKind::kMask) && !name.IsLetter();
    return {{name.kind, is_firm ? kFirm : kWeak}, fmt::format("{}, its set has {}", said, found.bare)};
  }
  if (DescribesSurface(name.words) && found.any_map.empty())
    return {{}, fmt::format("{} with no other map of its set beside it", said)};
  // Alone, "metal.png" is a picture of metal, "arrow_r.png" points right, and "logo_sm.png" is small.
  const bool is_whole_name = name.base.empty() && (name.kind == MapKind::kShading || name.IsLetter());
  const bool is_abbreviation =
      (name.IsLetter() || name.kind == MapKind::kSpecular) && AsciiLower(name.words) == name.words;
  return is_whole_name || is_abbreviation ? nothing : ExplainedHint{alone, said};
}

ExplainedHint HintOfPath(std::string_view path, std::span<const std::string> set) {
  ExplainedHint own = HintOfName(StemOfPath(path), set);
  // The last letter of "ao/house_c.png" tells one house from another, and does not stand for colour.
  const bool is_open = own.hint.kind == MapKind::kUnknown ||
                       (own.hint.kind == MapKind::kColor && own.hint.strength == HintStrength::kWeak);
  // A collection of maps may be sorted into folders of its own, as in "heightmaps/islands".
  constexpr int kMostFolders = 2;
  for (int count = 0; is_open && count < kMostFolders && path.find('/') != std::string_view::npos; ++count) {
    path = path.substr(0, path.rfind('/'));
    if (std::optional<ExplainedHint> hint = HintOfFolder(path.substr(path.rfind('/') + 1)))
      return *std::move(hint);
  }
  return own;
}

}  // namespace galley
