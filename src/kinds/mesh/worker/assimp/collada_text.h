// What a Collada file says that Assimp does not pass on. Assimp links skins and clips to nodes rightly only
// by their ids, and then forgets the names that the artist gave them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "galley/job.h"
#include "galley/result.h"

namespace galley::assimp {

struct ColladaFacts {
  std::map<std::string, std::string, std::less<>> names;  ///< Of nodes and meshes, by id.
  std::set<std::string, std::less<>> joints;              ///< Their ids.
  bool has_clips = false;                                 ///< It divides its animations into clips.
};

inline constexpr std::string_view kXmlBlanks = " \t\r\n";

/// `text` starts after a tag's name.
std::map<std::string_view, std::string> AttributesOf(std::string_view text);

/// Assimp cannot read numbers that follow a blank.
std::string WithoutBlanksAroundText(std::string_view text);

/// Fails if the text is not a whole Collada document.
Result<ColladaFacts> ScanCollada(std::string_view text, JobContext& context);

}  // namespace galley::assimp
