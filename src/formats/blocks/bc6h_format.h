// Unsigned BC6H as the Khronos Data Format Specification defines it, for the encoder and the decoder.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley {

/// Some bits of one endpoint's channel.
struct Bc6hRun {
  std::uint8_t field = 0;  ///< Three times the endpoint, plus the channel.
  std::uint8_t low = 0;
  std::uint8_t count = 0;
};

class Bc6hMode {
 public:
  /// `layout` lists the runs as the specification does: a channel, an endpoint from w to z, and then the
  /// lowest and highest bit, each one hex digit.
  constexpr Bc6hMode(std::uint32_t mode_code, int base_bits, std::array<int, 3> other_bits,
                     std::string_view layout)
      : code(mode_code), bits(base_bits), delta_bits(other_bits) {
    const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
    for (std::size_t at = 0; at < layout.size(); at += 5) {
      const int channel = layout[at] == 'r' ? 0 : layout[at] == 'g' ? 1 : 2;
      const int low = digit(layout[at + 2]);
      runs_[run_count_++] = {static_cast<std::uint8_t>(3 * (layout[at + 1] - 'w') + channel),
                             static_cast<std::uint8_t>(low),
                             static_cast<std::uint8_t>(digit(layout[at + 3]) - low + 1)};
    }
  }

  constexpr std::span<const Bc6hRun> Runs() const { return {runs_.data(), run_count_}; }
  constexpr int CodeBits() const { return code < 2 ? 2 : 5; }
  constexpr int Subsets() const { return (code & 3U) == 3 ? 1 : 2; }

  /// Otherwise every endpoint is stored whole.
  constexpr bool HasDeltas() const { return delta_bits[0] != bits; }

  std::uint32_t code;
  int bits;
  std::array<int, 3> delta_bits;

 private:
  std::array<Bc6hRun, 24> runs_{};
  std::size_t run_count_ = 0;
};

/// Four with one subset, then ten with two. Within each, from the coarsest endpoints to the finest.
inline constexpr std::array<Bc6hMode, 14> kBc6hModes = {{
    {0x03, 10, {10, 10, 10}, "rw09 gw09 bw09 rx09 gx09 bx09"},
    {0x07, 11, {9, 9, 9}, "rw09 gw09 bw09 rx08 rwaa gx08 gwaa bx08 bwaa"},
    {0x0b, 12, {8, 8, 8}, "rw09 gw09 bw09 rx07 rwbb rwaa gx07 gwbb gwaa bx07 bwbb bwaa"},
    {0x0f,
     16,
     {4, 4, 4},
     "rw09 gw09 bw09 rx03 rwff rwee rwdd rwcc rwbb rwaa gx03 gwff gwee gwdd gwcc gwbb gwaa bx03 bwff bwee "
     "bwdd bwcc bwbb bwaa"},
    {0x1e,
     6,
     {6, 6, 6},
     "rw05 gz44 bz01 by44 gw05 gy55 by55 bz22 gy44 bw05 gz55 bz33 bz55 bz44 rx05 gy03 gx05 gz03 bx05 by03 "
     "ry05 rz05"},
    {0x01,
     7,
     {6, 6, 6},
     "gy55 gz45 rw06 bz01 by44 gw06 by55 bz22 gy44 bw06 bz33 bz55 bz44 rx05 gy03 gx05 gz03 bx05 by03 ry05 "
     "rz05"},
    {0x12,
     8,
     {6, 5, 5},
     "rw07 gz44 by44 gw07 bz22 gy44 bw07 bz34 rx05 gy03 gx04 bz00 gz03 bx04 bz11 by03 ry05 rz05"},
    {0x16,
     8,
     {5, 6, 5},
     "rw07 bz00 by44 gw07 gy55 gy44 bw07 gz55 bz44 rx04 gz44 gy03 gx05 gz03 bx04 bz11 by03 ry04 bz22 rz04 "
     "bz33"},
    {0x1a,
     8,
     {5, 5, 6},
     "rw07 bz11 by44 gw07 by55 gy44 bw07 bz55 bz44 rx04 gz44 gy03 gx04 bz00 gz03 bx05 by03 ry04 bz22 rz04 "
     "bz33"},
    {0x0e,
     9,
     {5, 5, 5},
     "rw08 by44 gw08 gy44 bw08 bz44 rx04 gz44 gy03 gx04 bz00 gz03 bx04 bz11 by03 ry04 bz22 rz04 bz33"},
    {0x00,
     10,
     {5, 5, 5},
     "gy44 by44 bz44 rw09 gw09 bw09 rx04 gz44 gy03 gx04 bz00 gz03 bx04 bz11 by03 ry04 bz22 rz04 bz33"},
    {0x02,
     11,
     {5, 4, 4},
     "rw09 gw09 bw09 rx04 rwaa gy03 gx03 gwaa bz00 gz03 bx03 bwaa bz11 by03 ry04 bz22 rz04 bz33"},
    {0x06,
     11,
     {4, 5, 4},
     "rw09 gw09 bw09 rx03 rwaa gz44 gy03 gx04 gwaa gz03 bx03 bwaa bz11 by03 ry03 bz00 bz22 rz03 gy44 bz33"},
    {0x0a,
     11,
     {4, 4, 5},
     "rw09 gw09 bw09 rx03 rwaa by44 gy03 gx03 gwaa bz00 gz03 bx04 bwaa by03 ry03 bz12 rz03 bz44 bz33"},
}};

inline constexpr std::size_t kFirstBc6hModeOfTwo = 4;

}  // namespace galley
