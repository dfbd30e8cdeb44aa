#include "kinds/texture/usage_names.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/text.h"

namespace galley {
namespace {

/// What a word does in a name.
enum class WordRole : std::uint8_t {
  kEveryday,   ///< It names a kind of map, and has other meanings too.
  kFirm,       ///< It names a kind of map, and nothing else.
  kQualifier,  ///< It may follow the word for the map, and says nothing of its kind.
  kMap,        ///< A qualifier that makes the word before it firm, as in "flowmap".
  kOpenGl,
  kDirectX,
  kObjectSpace,
  kLeadIn,  ///< It may come before the word for the map, and is then no part of the material's name.
};

struct WordMeaning {
  WordRole role = WordRole::kQualifier;
  MapKind kind = MapKind::kUnknown;
};

/// WordsOfName would divide these at their digit.
constexpr auto kDirect3dWords = std::to_array<std::string_view>({"d3d", "direct3d"});

std::unordered_map<std::string_view, WordMeaning> MakeWordTable() {
  using enum MapKind;
  using enum WordRole;
  std::unordered_map<std::string_view, WordMeaning> table;
  const auto add = [&](WordRole role, MapKind kind, std::string_view words) {
    for (const std::string_view word : WordsOfName(words)) table[word] = {role, kind};
  };
  add(kFirm, kColor,
      "albedo alb basecolor basecolour bc color colour col diffuse diff emissive emission glow");
  add(kEveryday, kColor, "c d e");
  add(kFirm, kNormal, "nrm nrml nml nmap ddn ddna");
  add(kEveryday, kNormal, "n nm nor norm normal normals local");
  add(kFirm, kShading,
      "ao occ occlusion roughness rgh glossiness smoothness metallic metalness cavity curvature opacity "
      "thickness anisotropy");
  add(kEveryday, kShading,
      "o r rough gloss metal alpha transparency translucency transmission fuzz scattering");
  add(kFirm, kSpecular, "spec specular specularity");
  add(kEveryday, kSpecular, "s sc sm");
  add(kFirm, kHeight, "height hgt disp displacement displace elevation parallax sdf");
  add(kEveryday, kHeight, "h z hm heights bump depth dem");
  add(kFirm, kPacked, "orm rma mra mrao rmao aorm mro");
  add(kEveryday, kPacked, "arm mr ram");
  add(kFirm, kMask, "msk ordp ormh msdf");
  add(kFirm, kWeights, "blendmap weightmap splatalpha");
  add(kEveryday, kMask, "m mask masks ord");
  add(kEveryday, kWeights, "splat control weights packed");
  add(kFirm, kFlow, "dudv");
  add(kEveryday, kFlow, "flow velocity");
  add(kFirm, kNoise, "bluenoise perlin worley dither bayer");
  add(kEveryday, kNoise, "noise");
  add(kFirm, kLut, "lut luts clut hald haldclut");
  add(kEveryday, kLut, "lookup brdf");
  add(kQualifier, kUnknown,
      "tex texture png jpg tga tif exr bit px lod var final baked raw level strength copy");
  add(kMap, kUnknown, "map maps");
  add(kOpenGl, kUnknown, "gl ogl opengl");
  add(kDirectX, kUnknown, "dx directx");
  for (const std::string_view word : kDirect3dWords) table[word] = {kDirectX, kUnknown};
  add(kObjectSpace, kUnknown, "object world os ws objectspace worldspace");
  add(kLeadIn, kUnknown, "ambient base mixed bent tangent space");
  return table;
}

std::optional<WordMeaning> MeaningOfWord(std::string_view word) {
  static const auto table = MakeWordTable();
  const auto found = table.find(AsciiLower(word));
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

/// Returns the text from the start of one word of a name to the end of a later one.
std::string_view SpanOfWords(std::string_view first, std::string_view last) {
  return {first.data(), static_cast<std::size_t>(last.data() + last.size() - first.data())};
}

/// Returns where a known word starts that is run together with what precedes it, as in "terrainheight" or
/// "normalgl", or else zero. A short word would be found by chance, as "rough" is in "through".
std::size_t StartOfJoinedWord(std::string_view word) {
  constexpr std::size_t kShortest = 6;
  constexpr std::size_t kLongest = 12;
  for (std::size_t length = std::min(word.size() - 1, kLongest); length >= 2; --length) {
    if (length < kShortest && length > 4) continue;
    const std::optional<WordMeaning> meaning = MeaningOfWord(word.substr(word.size() - length));
    if (meaning &&
        (length >= kShortest || meaning->role == WordRole::kMap ||
         (length == 4 && (meaning->kind == MapKind::kMask || meaning->kind == MapKind::kSpecular ||
                          (meaning->kind == MapKind::kFlow && meaning->role == WordRole::kFirm))) ||
         (length == 2 && (meaning->role == WordRole::kOpenGl || meaning->role == WordRole::kDirectX))))
      return word.size() - length;
  }
  return 0;
}

/// Returns the last letter of a name such as "stone01n" or "rock_n2", which WordsOfName leaves out, or
/// nothing.
std::string_view LetterBesideNumber(std::string_view stem) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t at = stem.find_last_not_of(kDigits);
  if (at == std::string_view::npos || at < 2) return {};
  const std::string_view letter = stem.substr(at, 1);
  // A k after a number is that of a resolution.
  const bool is_set_off = at + 1 < stem.size() ? stem[at - 1] == '_' || stem[at - 1] == '-'
                                               : kDigits.find(stem[at - 1]) != std::string_view::npos &&
                                                     AsciiLower(letter) != "k";
  return is_set_off && !WordsOfName(letter).empty() ? letter : std::string_view();
}

/// Returns the word of `stem` that names Direct3D, as in "rock_n_D3D" and "RockNormalD3D11", or nothing.
std::string_view Direct3dWordOf(std::string_view stem) {
  const std::string lower = AsciiLower(stem);
  const auto is_letter = [&](std::size_t at) {
    return at < lower.size() && lower[at] >= 'a' && lower[at] <= 'z';
  };
  for (const std::string_view word : kDirect3dWords) {
    const std::size_t at = lower.rfind(word);
    if (at == std::string::npos || is_letter(at + word.size())) continue;
    // The "d3d" in "world3d" and "WORLD3D" starts no word.
    if (at == 0 || !is_letter(at - 1) || (stem[at] == 'D' && stem[at - 1] == lower[at - 1]))
      return stem.substr(at, word.size());
  }
  return {};
}

/// Returns the words of a name, with those that WordsOfName leaves out or divides because of a digit.
std::vector<std::string_view> WordsOfStem(std::string_view stem) {
  const std::string_view direct3d = Direct3dWordOf(stem);
  if (!direct3d.empty()) {
    const auto at = static_cast<std::size_t>(direct3d.data() - stem.data());
    std::vector<std::string_view> words = WordsOfName(stem.substr(0, at));
    words.push_back(direct3d);
    for (const std::string_view word : WordsOfName(stem.substr(at + direct3d.size()))) words.push_back(word);
    return words;
  }
  std::vector<std::string_view> words = WordsOfName(stem);
  if (const std::string_view letter = LetterBesideNumber(stem); !letter.empty()) words.push_back(letter);
  return words;
}

/// Takes the words of a name one by one, from its end.
class BackwardWords {
 public:
  explicit BackwardWords(std::string_view stem) : words_(WordsOfStem(stem)) { Prepare(); }

  /// Returns the last word that has not been taken, or nothing.
  std::string_view Last() const { return words_.empty() ? std::string_view() : words_.back(); }
  const std::optional<WordMeaning>& Meaning() const { return meaning_; }
  bool Is(WordRole role) const { return meaning_ && meaning_->role == role; }
  MapKind Kind() const { return meaning_ ? meaning_->kind : MapKind::kUnknown; }

  std::string_view Take() {
    const std::string_view word = words_.back();
    words_.pop_back();
    Prepare();
    return word;
  }

 private:
  void Prepare() {
    meaning_.reset();
    if (words_.empty()) return;
    // The changes of case in "DirectX", "OpenGL" and "SplatAlpha" do not end words.
    if (words_.size() > 1 && Last().size() <= 5) {
      const std::string_view both = SpanOfWords(words_[words_.size() - 2], Last());
      if (MeaningOfWord(both)) {
        words_.pop_back();
        words_.back() = both;
      }
    }
    const std::string_view word = Last();
    meaning_ = MeaningOfWord(word);
    if (const std::size_t start = meaning_ ? 0 : StartOfJoinedWord(word); start > 0) {
      words_.back() = word.substr(0, start);
      words_.push_back(word.substr(start));
      meaning_ = MeaningOfWord(Last());
    }
  }

  std::vector<std::string_view> words_;
  std::optional<WordMeaning> meaning_;
};

/// What the words around the one for the map say.
struct NameQualifiers {
  bool says_map = false;
  bool is_object_space = false;
  std::optional<NormalConvention> convention;

  /// Returns false if the last word is no qualifier.
  bool Note(const BackwardWords& words) {
    if (words.Is(WordRole::kOpenGl)) convention = NormalConvention::kOpenGl;
    if (words.Is(WordRole::kDirectX)) convention = NormalConvention::kDirectX;
    says_map |= words.Is(WordRole::kMap);
    is_object_space |= words.Is(WordRole::kObjectSpace);
    return words.Meaning() && words.Kind() == MapKind::kUnknown;
  }
};

bool IsOneChannelKind(MapKind kind) {
  return kind == MapKind::kShading || kind == MapKind::kSpecular || kind == MapKind::kHeight;
}

/// Adds the earlier words of a name such as "OcclusionRoughnessMetallic" or "AlbedoTransparency".
void TakeCompound(BackwardWords& words, MapName& name) {
  if (!IsOneChannelKind(name.kind) || name.IsLetter()) return;
  // In "Metal_Height" the first word names the material.
  const auto joins = [&] {
    return words.Last().size() > 1 && (words.Is(WordRole::kFirm) ||
                                       (name.kind == MapKind::kShading && words.Kind() == MapKind::kShading));
  };
  if (words.Kind() == MapKind::kColor && joins() &&
      words.Last().data() + words.Last().size() == name.words.data()) {
    name = {.kind = MapKind::kColor, .is_firm = true, .words = SpanOfWords(words.Take(), name.words)};
    return;
  }
  while (IsOneChannelKind(words.Kind()) && joins()) {
    const bool has_height =
        name.kind == MapKind::kHeight || name.kind == MapKind::kMask || words.Kind() == MapKind::kHeight;
    name = {.kind = has_height ? MapKind::kMask : MapKind::kPacked,
            .is_firm = true,
            .words = SpanOfWords(words.Take(), name.words)};
  }
}

/// True for a name in Unreal's style, such as "T_Rock_M"; for an abbreviation in capitals, as in "Rock_ARM";
/// and for a word before a texture library's resolution, as in "rock_arm_2k".
bool IsSpelledAsConvention(std::string_view stem, std::string_view word) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const bool is_capitals = std::ranges::none_of(word, is_lower);
  if (is_capitals && (stem.starts_with("T_") || (word.size() > 1 && std::ranges::any_of(stem, is_lower))))
    return true;
  const std::string_view rest =
      stem.substr(static_cast<std::size_t>(word.data() + word.size() - stem.data()));
  return word.size() > 1 && (rest.size() == 3 || rest.size() == 4) && rest[0] == '_' &&
         rest.find_first_not_of("12468", 1) == rest.size() - 1 && (rest.back() == 'k' || rest.back() == 'K');
}

/// Finds a word that tells wherever it is, as in "heightmap_island" or "lut_dusk". The end of the name counts
/// for more, so that only a look-up table is firm.
void ReadEarlierWords(BackwardWords& words, MapName& name) {
  for (bool says_map = false; !words.Last().empty(); words.Take()) {
    const MapKind kind = words.Kind();
    const bool is_firm = words.Is(WordRole::kFirm) || says_map;
    says_map = words.Is(WordRole::kMap);
    if (kind == MapKind::kUnknown || kind == MapKind::kColor || words.Last().size() < 3) continue;
    if (kind == MapKind::kLut ? is_firm || name.kind == MapKind::kUnknown
                              : name.kind == MapKind::kUnknown &&
                                    (is_firm || kind == MapKind::kNormal || kind == MapKind::kNoise)) {
      name.kind = kind;
      name.is_firm = is_firm && kind == MapKind::kLut;
      name.words = words.Last();
      name.is_at_end = false;
    }
  }
}

/// Takes the words that end the name, and leaves the others.
MapName ReadEndOfName(std::string_view stem, BackwardWords& words) {
  NameQualifiers qualifiers;
  while (qualifiers.Note(words)) words.Take();
  if (words.Kind() == MapKind::kUnknown && words.Last().size() != 1)
    return {.base = stem, .convention = qualifiers.convention};

  MapName name{.kind = words.Kind(), .is_firm = words.Is(WordRole::kFirm), .words = words.Last()};
  words.Take();
  TakeCompound(words, name);
  const char* start = name.words.data();
  const bool is_normal = name.kind == MapKind::kNormal;
  const bool says_map = qualifiers.says_map;
  while (words.Is(WordRole::kLeadIn) || (is_normal && qualifiers.Note(words))) start = words.Take().data();

  name.is_firm |= says_map || (is_normal && qualifiers.convention);
  name.is_firm_by_spelling = !name.is_firm && IsSpelledAsConvention(stem, name.words);
  name.is_firm |= name.is_firm_by_spelling;
  if (is_normal && qualifiers.is_object_space) name.kind = MapKind::kObjectNormal;
  name.base = stem.substr(0, static_cast<std::size_t>(start - stem.data()));
  name.base = name.base.substr(0, name.base.find_last_not_of("_-. ") + 1);
  name.is_at_end = true;
  name.convention = qualifiers.convention;
  return name;
}

}  // namespace

MapName ReadMapName(std::string_view stem) {
  BackwardWords words(stem);
  MapName name = ReadEndOfName(stem, words);
  ReadEarlierWords(words, name);
  return name;
}

std::string_view StemOfPath(std::string_view path) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return file.substr(0, file.rfind('.'));
}

std::string SetNameOf(std::string_view stem) {
  // The limit keeps the time for a name of many words linear.
  constexpr int kMostEndings = 4;
  for (int count = 0; count < kMostEndings; ++count) {
    BackwardWords words(stem);
    const MapName name = ReadEndOfName(stem, words);
    if (!name.is_at_end) break;
    stem = name.base;
  }
  return AsciiLower(stem);
}

}  // namespace galley
