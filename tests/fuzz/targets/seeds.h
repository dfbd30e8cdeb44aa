// Sound inputs, from tests/frozen and tests/fuzz/seeds.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "galley/bytes.h"

namespace galley::fuzz {

/// A file in one of the numbered folders of tests/frozen.
std::filesystem::path Frozen(std::string_view path, int number = 1);

/// Each file of a folder under tests/fuzz, in order of name. None if there is no such folder.
std::vector<Bytes> FilesIn(const std::filesystem::path& folder);

/// Each distinct asset of that kind, on either platform.
std::vector<Bytes> CookedSeeds(std::string_view kind);

}  // namespace galley::fuzz
