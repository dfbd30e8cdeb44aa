#pragma once

#include <cstdint>

namespace galley::assimp {

enum class Format : std::uint8_t { kFbx, kObj, kCollada, kPly, kStl };

}  // namespace galley::assimp
