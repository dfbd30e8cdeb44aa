// Questions about an image's alpha channel.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codecs/half_image.h"

namespace galley {

bool IsOpaque(std::span<const Pixel> pixels);
bool IsOpaque(std::span<const Light> pixels);

/// True if every pixel is wholly invisible.
bool IsClear(std::span<const Pixel> pixels);
bool IsClear(std::span<const Light> pixels);

/// How many pixels have each alpha.
using AlphaCounts = std::array<std::uint64_t, 256>;
AlphaCounts CountAlphas(std::span<const Pixel> pixels);
AlphaCounts CountAlphas(std::span<const Light> pixels);

/// The share of pixels that pass an alpha test against `cutoff`, which is from 0 to 1.
double Coverage(const AlphaCounts& counts, double cutoff);

/// The new alpha for each old one.
using AlphaMap = std::array<std::uint8_t, 256>;

/// The scaling, nearest to none, that brings the share of passing pixels closest to `coverage`.
AlphaMap MatchCoverage(const AlphaCounts& counts, double cutoff, double coverage);

void MapAlpha(const AlphaMap& map, std::span<Pixel> pixels);
void MapAlpha(const AlphaMap& map, std::span<Light> pixels);

}  // namespace galley
