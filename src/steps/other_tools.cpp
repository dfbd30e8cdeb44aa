#include "steps/other_tools.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "base/project_names.h"
#include "base/text.h"

namespace galley {
namespace {

/// Unity's binary files have a header of big-endian sizes, and then the version of the editor that wrote
/// them, such as "2021.3.5f1". The header grew from 20 to 48 bytes in Unity 2020.
bool IsBinaryUnityFile(std::string_view content) {
  if (!content.starts_with('\0')) return false;
  return std::ranges::any_of(std::array<std::size_t, 2>{20, 48}, [&](std::size_t header_size) {
    std::string_view version = content.substr(std::min(header_size, content.size()), 16);
    version = version.substr(0, version.find('\0'));
    return std::ranges::count(version, '.') == 2 &&
           version.find_first_not_of("0123456789.abcfp") == std::string_view::npos;
  });
}

}  // namespace

OtherTool ToolOfMetaFile(ByteSpan content) {
  std::string_view text = WithoutBom(AsText(content));
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  // No TOML file can start in any of these ways.
  if (text.starts_with("fileFormatVersion:")) return OtherTool::kUnity;
  if (text.starts_with('{')) return has("\"subMetas\"") ? OtherTool::kCocos : OtherTool::kUnknown;
  if (text.starts_with('(')) return has("meta_format_version") ? OtherTool::kBevy : OtherTool::kUnknown;
  return text.starts_with("<?xml") || text.starts_with("%YAML") ? OtherTool::kUnknown : OtherTool::kNone;
}

Include NoteOnFilesOf(OtherTool tool) {
  assert(tool != OtherTool::kNone);
  constexpr std::array kFiles = {"", "Unity's .meta, .prefab and .asset files", "Cocos Creator's .meta files",
                                 "Bevy's .meta files", "another tool's .meta files"};
  return {
      fmt::format("{} are left as they are, and nothing is taken from them",
                  kFiles.at(static_cast<std::size_t>(tool))),
      fmt::format("beside such a .meta, a source's id and settings are in <source>{}: commit those files too",
                  kSpareSidecarSuffix)};
}

std::optional<Include> SkipUnityFile(std::string_view /*file_name*/, ByteSpan content,
                                     const Settings& /*settings*/) {
  const bool is_unitys =
      WithoutBom(AsText(content)).starts_with("%YAML") || IsBinaryUnityFile(AsText(content));
  return is_unitys ? std::optional(NoteOnFilesOf(OtherTool::kUnity)) : std::nullopt;
}

}  // namespace galley
