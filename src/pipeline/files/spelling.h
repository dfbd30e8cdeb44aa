// One name can be spelled several ways: macOS decomposes accents, and Windows ignores letter case.
#pragma once

#include <string>
#include <string_view>

#include "vfs/virtual_path.h"

namespace galley {

/// Unicode NFC, which is how every path and name is spelled inside galley. Malformed text comes back as it
/// is.
std::string Composed(std::string_view text);
VirtualPath Composed(VirtualPath path);

/// Equal for spellings that differ only in letter case or composition.
std::string Folded(std::string_view text);

/// Whether Folded would return `text` as it is.
bool IsFolded(std::string_view text);

/// What follows the last `/` or `\`, folded.
std::string FoldedName(std::string_view written_path);

}  // namespace galley
