#include "kinds/texture/usage.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace galley {
namespace {

constexpr std::array<std::string_view, 5> kUsages = {"color", "normal", "data", "hdr", "ui"};

constexpr auto kColorWords =
    std::to_array<std::string_view>({"albedo", "alb", "basecolor", "basecolour", "color", "colour", "col",
                                     "diffuse", "diff", "emissive", "emission"});
constexpr auto kNormalWords = std::to_array<std::string_view>(
    {"n", "nor", "nrm", "normal", "normals", "normalmap", "normalgl", "normaldx"});
constexpr auto kDataWords = std::to_array<std::string_view>(
    {"orm", "arm", "ao", "occlusion", "rough", "roughness", "metal", "metallic", "metalness", "height",
     "heightmap", "depth", "disp", "displacement"});

bool IsUpper(char c) {
  return c >= 'A' && c <= 'Z';
}

/// Bytes beyond ASCII count as letters, so that the last letter of "jardín" is not the word "n".
bool IsLower(char c) {
  return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

/// Words end at anything but a letter, and at a change of case as in "brickNormal" and "AOMap".
std::size_t WordLength(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && IsUpper(text[end])) ++end;
  if (end > 1 && end < text.size() && IsLower(text[end])) return end - 1;
  while (end < text.size() && IsLower(text[end])) ++end;
  return end;
}

std::optional<TextureUsage> UsageOfWord(std::string_view word) {
  if (std::ranges::count(kColorWords, word) > 0) return TextureUsage::kColor;
  if (std::ranges::count(kNormalWords, word) > 0) return TextureUsage::kNormal;
  if (std::ranges::count(kDataWords, word) > 0) return TextureUsage::kData;
  return std::nullopt;
}

}  // namespace

std::string_view ToString(TextureUsage usage) {
  return kUsages.at(static_cast<std::size_t>(usage));
}

std::optional<TextureUsage> ParseUsage(std::string_view text) {
  const auto found = std::ranges::find(kUsages, text);
  if (found == kUsages.end()) return std::nullopt;
  return static_cast<TextureUsage>(found - kUsages.begin());
}

InferredUsage UsageFromName(std::string_view name) {
  InferredUsage inferred = {TextureUsage::kColor, "no material uses it, and its name suggests nothing else"};
  while (!name.empty()) {
    const std::string_view word = name.substr(0, WordLength(name));
    if (const auto usage = UsageOfWord(AsciiLower(word))) {
      inferred = {*usage, "its name has the word \"" + std::string(word) + '"'};
    }
    name.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return inferred;
}

InferredUsage UsageFromPath(std::string_view path) {
  for (std::size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/')) {
    const std::string folder = AsciiLower(path.substr(0, slash));
    if (folder == "ui" || folder == "sprites") {
      return {TextureUsage::kUi,
              "it is under " + std::string(path.substr(0, slash + 1)) + " and no material uses it"};
    }
    path.remove_prefix(slash + 1);
  }
  return UsageFromName(path.substr(0, path.rfind('.')));
}

}  // namespace galley
