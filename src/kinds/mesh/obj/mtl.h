// Parses MTL files into statements, and leaves what they mean to materials.h.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "geometry/vectors.h"

namespace galley::mesh::obj {

struct MtlStatement {
  std::string keyword;  ///< As it is written.
  std::string arguments;
};

struct MtlMaterial {
  std::string file;  ///< The path of the MTL file, for messages.
  bool is_from_blender = false;

  /// By their keywords in lower case. Of two with one keyword, the later counts.
  std::map<std::string, MtlStatement, std::less<>> statements;
};

struct MtlLibrary {
  std::map<std::string, MtlMaterial> materials;
  std::string last_name;  ///< The name of the material that was defined last.
};

/// Adds the materials of one file. A material that is defined again gets the statements of both definitions.
void ParseMtl(std::string_view text, const std::string& file, MtlLibrary& library);

/// The arguments of a statement that names a map.
struct MtlMap {
  std::string path;
  Float2 scale{1, 1};
  Float2 offset{};
  float bump_scale = 1;
  float gain = 1;
  bool clamps = false;
  std::string channel;                     ///< From `-imfchan`.
  std::vector<std::string> other_options;  ///< Those that change the map, and that no member stands for.
};

/// The path may have spaces and quotes, and options may come before or after it.
MtlMap ParseMap(std::string_view arguments);

}  // namespace galley::mesh::obj
