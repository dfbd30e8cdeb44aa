#include "kinds/texture/usage.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace galley {
namespace {

constexpr auto kColorWords =
    std::to_array<std::string_view>({"albedo", "alb", "basecolor", "basecolour", "color", "colour", "col",
                                     "diffuse", "diff", "emissive", "emission"});
constexpr auto kNormalWords = std::to_array<std::string_view>(
    {"n", "nm", "nor", "nrm", "normal", "normals", "normalmap", "normalgl", "normaldx"});
constexpr auto kDataWords = std::to_array<std::string_view>(
    {"orm", "arm", "ao", "occlusion", "rough", "roughness", "gloss", "glossiness", "metal", "metallic",
     "metalness", "height", "heightmap", "depth", "disp", "displacement"});

std::optional<TextureUsage> UsageOfWord(std::string_view word) {
  if (std::ranges::count(kColorWords, word) > 0) return TextureUsage::kColor;
  if (std::ranges::count(kNormalWords, word) > 0) return TextureUsage::kNormal;
  if (std::ranges::count(kDataWords, word) > 0) return TextureUsage::kData;
  return std::nullopt;
}

}  // namespace

std::string_view ToString(TextureUsage usage) {
  return kUsageNames.at(static_cast<std::size_t>(usage));
}

std::optional<TextureUsage> ParseUsage(std::string_view text) {
  const auto found = std::ranges::find(kUsageNames, text);
  if (found == kUsageNames.end()) return std::nullopt;
  return static_cast<TextureUsage>(found - kUsageNames.begin());
}

InferredUsage UsageFromName(std::string_view name) {
  InferredUsage inferred = {TextureUsage::kColor, "no material uses it, and its name suggests nothing else"};
  for (const std::string_view word : WordsOfName(name)) {
    if (const auto usage = UsageOfWord(AsciiLower(word))) {
      inferred = {*usage, "its name has the word \"" + std::string(word) + '"'};
    }
  }
  return inferred;
}

InferredUsage UsageFromPath(std::string_view path) {
  // Texture libraries ship normal maps as EXR.
  const std::string extension = AsciiLower(path.substr(path.rfind('.') + 1));
  const std::string_view file = path.substr(path.rfind('/') + 1);
  if (extension == "hdr" || (extension == "exr" && UsageFromName(file).usage != TextureUsage::kNormal))
    return {TextureUsage::kHdr, "it is an HDR image, and no material uses it"};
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
