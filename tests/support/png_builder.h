// Makes PNG files for tests. It stores the pixels uncompressed, so it needs no library.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "galley/bytes.h"

namespace galley::test {

inline void AppendBigEndian(std::size_t value, Bytes& to) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) to.push_back(static_cast<std::uint8_t>(value >> shift));
}

inline constexpr auto kCrcOfByte = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; std::uint32_t & crc : table) {
    crc = byte++;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0xedb88320U);
  }
  return table;
}();

/// Any kind of PNG, chunk by chunk.
class PngBuilder {
 public:
  enum ColorType : std::uint8_t { kGray = 0, kRgb = 2, kPalette = 3, kGrayAlpha = 4, kRgba = 6 };

  PngBuilder(std::uint32_t width, std::uint32_t height, ColorType type, std::uint8_t depth = 8,
             bool interlaced = false) {
    Bytes header;
    AppendBigEndian(width, header);
    AppendBigEndian(height, header);
    for (const int field : {int{depth}, int{type}, 0, 0, interlaced ? 1 : 0})
      header.push_back(static_cast<std::uint8_t>(field));
    Chunk("IHDR", header);
  }

  PngBuilder& Chunk(std::string_view type, const Bytes& data) {
    AppendBigEndian(data.size(), file_);
    std::uint32_t crc = ~0U;
    for (const ByteSpan part : {AsBytes(type), ByteSpan(data)}) {
      for (const std::uint8_t byte : part) {
        file_.push_back(byte);
        crc = (crc >> 8U) ^ kCrcOfByte[(crc ^ byte) & 255U];
      }
    }
    AppendBigEndian(~crc, file_);
    return *this;
  }

  /// Each of the `scanlines` starts with its filter type.
  Bytes Finish(const Bytes& scanlines) {
    Bytes stream = {0x78, 0x01};
    for (std::size_t at = 0; at < scanlines.size(); at += 0xffff) {
      const std::size_t size = std::min<std::size_t>(0xffff, scanlines.size() - at);
      stream.push_back(at + size == scanlines.size() ? 1 : 0);
      for (const std::size_t byte : {size, size >> 8U, ~size, ~size >> 8U})
        stream.push_back(static_cast<std::uint8_t>(byte));
      for (std::size_t i = 0; i < size; ++i) stream.push_back(scanlines[at + i]);
    }
    std::uint32_t low = 1;
    std::uint32_t high = 0;
    for (const std::uint8_t byte : scanlines) {
      low = (low + byte) % 65521;
      high = (high + low) % 65521;
    }
    AppendBigEndian(high << 16U | low, stream);
    return Chunk("IDAT", stream).Chunk("IEND", {}).file_;
  }

 private:
  Bytes file_ = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
};

/// `rgba` has four bytes for each pixel, top row first.
inline Bytes MakePng(std::uint32_t width, std::uint32_t height, ByteSpan rgba) {
  Bytes scanlines;
  for (std::size_t i = 0; i < rgba.size(); ++i) {
    if (i % (4 * std::size_t{width}) == 0) scanlines.push_back(0);
    scanlines.push_back(rgba[i]);
  }
  return PngBuilder(width, height, PngBuilder::kRgba).Finish(scanlines);
}

inline Bytes SolidPng(std::uint32_t width, std::uint32_t height, std::array<std::uint8_t, 4> color) {
  Bytes rgba(std::size_t{4} * width * height);
  for (std::size_t i = 0; i < rgba.size(); ++i) rgba[i] = color[i % 4];
  return MakePng(width, height, rgba);
}

}  // namespace galley::test
