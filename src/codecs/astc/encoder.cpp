#include "codecs/astc/encoder.h"

#include <bit>
#include <cassert>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "codecs/astc/search.h"

namespace galley {
namespace {

using astc::Content;

/// Tables are made when they are first needed, which takes a few milliseconds, and kept until the program
/// ends.
const astc::SearchTables& TablesFor(int side, Quality quality) {
  static std::mutex mutex;
  static std::map<int, astc::Footprint> footprints;
  static std::map<std::pair<int, Quality>, astc::SearchTables> all;
  const std::lock_guard lock(mutex);
  if (const auto found = all.find({side, quality}); found != all.end()) return found->second;
  astc::SearchTables tables = {footprints.try_emplace(side, side).first->second, astc::EffortFor(quality)};
  for (std::size_t layout = 0; layout < astc::kLayoutCount; ++layout) {
    if (const int patterns = tables.effort.layouts[layout].patterns; patterns > 0) {
      tables.walks[layout] = astc::MakePatternWalk(side, SubsetsOf(static_cast<astc::Layout>(layout)),
                                                   static_cast<std::size_t>(patterns));
    }
  }
  return all.emplace(std::pair(side, quality), std::move(tables)).first->second;
}

/// Returns a block's only pixel, or nothing if its pixels differ in the bits of `channels`.
std::optional<Pixel> OnlyPixelOf(const BlockStrip& strip, std::size_t block, Pixel channels) {
  const std::size_t side = strip.pixels.Size().height;
  const Pixel first = strip.pixels.Row(0)[block * side];
  for (std::size_t y = 0; y < side; ++y) {
    Pixel differences = 0;
    for (const Pixel pixel : strip.pixels.Row(y).subspan(block * side, side)) differences |= pixel ^ first;
    if ((differences & channels) != 0) return std::nullopt;
  }
  return first;
}

using SolidColor = std::array<std::uint16_t, 4>;

/// Writes each block for which `color_of` returns a colour, and returns the numbers of the others.
std::vector<std::uint32_t> WriteSolidBlocks(std::span<std::uint8_t> out, bool is_hdr, const auto& color_of) {
  std::vector<std::uint32_t> varied;
  varied.reserve(out.size() / kAstcBlockSize);
  for (std::uint32_t block = 0; block < out.size() / kAstcBlockSize; ++block) {
    if (const std::optional<SolidColor> color = color_of(block)) {
      PackSolidAstcBlock(*color, is_hdr, out.subspan(block * kAstcBlockSize).first<kAstcBlockSize>());
    } else {
      varied.push_back(block);
    }
  }
  return varied;
}

void Search(const astc::Source& source, Quality quality, std::span<const std::uint32_t> blocks,
            std::span<std::uint8_t> out) {
  assert(out.size() == source.strips[0].count * kAstcBlockSize && source.strips[0].count <= kMaxStripBlocks);
  if (!blocks.empty()) astc::SearchBlocks(source, TablesFor(source.side, quality), blocks, out);
}

/// Returns the 16-bit logarithm that a decoder turns into this half. Its mantissa is in three straight
/// pieces.
std::uint32_t LogarithmOf(std::uint32_t half) {
  const std::uint32_t middle = 8 * (half & 1023U) + 4;
  const std::uint32_t mantissa = middle < 1536   ? middle / 3
                                 : middle < 5632 ? (middle + 512) / 4
                                                 : (middle + 2048) / 5;
  return half == 0 ? 0 : half >> 10U << 11U | mantissa;
}

/// Turns halves into what `astc::Source` has for HDR.
void TakeLogarithms(HalfStrips& halves) {
  for (Pixel& red_green : halves.strips[0].pixels.Pixels())
    red_green = LogarithmOf(red_green & 0xffffU) | LogarithmOf(red_green >> 16U) << 16U;
  for (Pixel& blue_alpha : halves.strips[1].pixels.Pixels()) {
    const float alpha = std::min(FromHalf(static_cast<Half>(blue_alpha >> 16U)), 1.0F);
    blue_alpha = LogarithmOf(blue_alpha & 0xffffU) |
                 static_cast<std::uint32_t>(alpha * 16 * astc::OpaqueAlphaOf(Content::kHdr)) << 16U;
  }
}

void EncodeHdrStrips(const AstcEncoding& encoding, HalfStrips halves, std::span<std::uint8_t> out) {
  const std::vector<std::uint32_t> varied = WriteSolidBlocks(out, true, [&](std::size_t block) {
    const std::optional<Pixel> red_green = OnlyPixelOf(halves.strips[0], block, ~0U);
    const std::optional<Pixel> blue_alpha = OnlyPixelOf(halves.strips[1], block, ~0U);
    return red_green && blue_alpha
               ? std::optional(std::bit_cast<SolidColor>(std::array{*red_green, *blue_alpha}))
               : std::nullopt;
  });
  TakeLogarithms(halves);
  Search({static_cast<int>(encoding.side), Content::kHdr, halves.strips}, encoding.quality, varied, out);
}

}  // namespace

void EncodeAstcStrip(const AstcEncoding& encoding, const BlockStrip& strip, std::span<const float> bit_prices,
                     std::span<std::uint8_t> out) {
  assert(strip.pixels.Size().height == encoding.side &&
         (bit_prices.empty() || bit_prices.size() == strip.count));
  const bool has_all = encoding.channels == AstcChannels::kRgba;
  const std::vector<std::uint32_t> varied = WriteSolidBlocks(out, false, [&](std::size_t block) {
    const std::optional<Pixel> pixel = OnlyPixelOf(strip, block, has_all ? ~0U : MakePixel(255, 255, 0, 0));
    const auto wide = [&](int c) {
      return static_cast<std::uint16_t>(257 * ChannelOf(*pixel, has_all ? c : c / 3));
    };
    return pixel ? std::optional(SolidColor{wide(0), wide(1), wide(2), wide(3)}) : std::nullopt;
  });
  Search({static_cast<int>(encoding.side),
          has_all ? Content::kRgba : Content::kRedGreen,
          {&strip, 1},
          bit_prices},
         encoding.quality, varied, out);
}

void EncodeAstc(const AstcEncoding& encoding, std::span<const Image> images, std::size_t first,
                std::span<std::uint8_t> out) {
  ForEachStrip(out, kAstcBlockSize, [&](std::size_t done, std::size_t count, std::span<std::uint8_t> own) {
    EncodeAstcStrip(encoding, MakeStrip(images, first + done, count, encoding.side), {}, own);
  });
}

void EncodeAstcHdr(const AstcEncoding& encoding, std::span<const HalfImage> images, std::size_t first,
                   std::span<std::uint8_t> out) {
  ForEachStrip(out, kAstcBlockSize, [&](std::size_t done, std::size_t count, std::span<std::uint8_t> own) {
    EncodeHdrStrips(encoding, MakeHalfStrips(images, first + done, count, encoding.side), own);
  });
}

std::size_t AstcBlocksPerChunk(const AstcEncoding& encoding) {
  return encoding.quality == Quality::kBest ? kMaxStripBlocks / 4 : kMaxStripBlocks;
}

}  // namespace galley
