// Recognises the files of other engines that have the same extensions as galley's own: `.meta`, `.prefab` and
// `.asset`. They come with most bought art, and galley must neither read them as its own nor change them.
#pragma once

#include <cstdint>
#include <optional>

#include "galley/importer.h"

namespace galley {

enum class OtherTool : std::uint8_t { kNone, kUnity, kCocos, kBevy, kUnknown };

/// Returns the tool that wrote a `.meta` file, or kNone if the file is galley's, even a broken one.
OtherTool ToolOfMetaFile(ByteSpan content);

/// What people are told about the files of `tool`. A project shows it once, however many there are.
Include NoteOnFilesOf(OtherTool tool);

/// The IncludeTest of an importer whose extension Unity also uses. It keeps Unity's files from being sources.
std::optional<Include> SkipUnityFile(std::string_view file_name, ByteSpan content, const Settings& settings);

}  // namespace galley
