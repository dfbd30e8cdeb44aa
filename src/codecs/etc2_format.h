// ETC2 and EAC as the Khronos Data Format Specification defines them. A block is a big-endian 64-bit number,
// and its pixels are in order of column.
#pragma once

#include <array>

namespace galley {

/// Each table's small and large step of brightness. A pixel takes either, up or down.
inline constexpr std::array<std::array<int, 2>, 8> kEtcSteps = {
    {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};

/// The T and H modes each make four colours from two, and one of these distances.
inline constexpr std::array<int, 8> kEtcDistances = {3, 6, 11, 16, 23, 32, 41, 64};

/// Indices 0 to 3 subtract these, and 4 to 7 add one less.
inline constexpr std::array<std::array<int, 4>, 16> kEacSteps = {{{3, 6, 9, 15},
                                                                  {3, 7, 10, 13},
                                                                  {2, 5, 8, 13},
                                                                  {2, 4, 6, 13},
                                                                  {3, 6, 8, 12},
                                                                  {3, 7, 9, 11},
                                                                  {4, 7, 8, 11},
                                                                  {3, 5, 8, 11},
                                                                  {2, 6, 8, 10},
                                                                  {2, 5, 8, 10},
                                                                  {2, 4, 8, 10},
                                                                  {2, 5, 7, 10},
                                                                  {3, 4, 7, 10},
                                                                  {1, 2, 3, 10},
                                                                  {4, 6, 8, 9},
                                                                  {3, 5, 7, 9}}};

/// The place in a block's bits of pixel `i`, counted by rows.
constexpr int EtcPlace(int i) {
  return i % 4 * 4 + i / 4;
}

}  // namespace galley
