// Rewrites OBJ and MTL text into the narrow form that Assimp reads rightly. In silence, Assimp skips an
// indented line, drops a vertex with a number such as ".5", accepts an index past the end, and ignores a
// map's options.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "galley/job.h"
#include "galley/result.h"

namespace galley::assimp {

struct MapOptions {
  std::array<float, 2> scale{1, 1};
  std::array<float, 2> offset{};
  float bump_scale = 1;
};

/// What an MTL says that Assimp does not pass on.
struct MtlMaterial {
  std::optional<float> roughness;
  std::map<std::string, MapOptions> maps;  ///< By path.
};

using MtlMaterials = std::map<std::string, MtlMaterial>;

Status CheckNotUtf16(std::string_view text);

/// No BOM, LF line ends, and no blanks around a line.
std::string PlainLines(std::string_view text);

/// An error has the line.
Result<std::string> PlainObj(std::string_view text, JobContext& context);

/// For a format with no end mark, where a last number that has lost digits looks whole.
void NoteIfUnended(std::string_view text, JobContext& context);

std::string PlainMtl(std::string_view text, MtlMaterials& materials);

}  // namespace galley::assimp
