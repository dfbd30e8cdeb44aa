// Reads the end of a picture's name, in the conventions of engines, painting tools and texture libraries.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kinds/texture/usage.h"

namespace galley {

/// What a name says that a picture holds. Each kind has its own test of the pixels.
enum class MapKind : std::uint8_t {
  kUnknown,
  kColor,
  kNormal,
  kObjectNormal,  ///< Normals in the space of the object or of the world.
  kShading,       ///< One factor of shading, such as roughness or occlusion.
  kSpecular,      ///< A factor of shading if it is gray, and otherwise a colour.
  kHeight,
  kPacked,   ///< A factor of shading in each channel.
  kMask,     ///< Any other values, in one channel or in each.
  kWeights,  ///< The weights of a terrain's layers, with one in each channel.
  kFlow,
  kNoise,
  kLut,
};

struct MapName {
  MapKind kind = MapKind::kUnknown;

  /// True if the words mean nothing else, as with "roughness". False for one such as "arm" or "metal".
  bool is_firm = false;
  bool is_firm_by_spelling = false;  ///< True if only its capitals or a resolution make it firm.

  /// The words that gave the kind, as the name spells them. With no kind, it is a last single letter or
  /// empty.
  std::string_view words;

  /// What comes before the words that end the name, without the separator. It is the whole name if none do.
  std::string_view base;
  bool is_at_end = false;  ///< False if `words` is empty, or was found further forward.
  std::optional<NormalConvention> convention;

  bool IsLetter() const { return words.size() == 1; }
};

/// `stem` has no folder and no extension. The result refers to it.
MapName ReadMapName(std::string_view stem);

/// Returns the name of the file at `path`, without its folder and extension.
std::string_view StemOfPath(std::string_view path);

/// Returns what is left of `stem` without any of the words for maps at its end, in lower case. So "old_metal"
/// and "Old_Metal_N" both give "old".
std::string SetNameOf(std::string_view stem);

}  // namespace galley
