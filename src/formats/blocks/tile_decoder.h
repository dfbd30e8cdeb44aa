// Decodes a tile of GPU blocks. tile.h has the bytes.
#pragma once

#include "formats/blocks/lane_target.h"
#include "formats/blocks/tile.h"

struct ZSTD_DCtx_s;

namespace galley {

class ByteReader;

/// Keeps its buffers from one tile to the next. Use it on one thread at a time.
class TileDecoder {
 public:
  explicit TileDecoder(LaneTarget target = BestLaneTarget()) : target_(target) {}

  /// Fills `out`, which has the tile's size. Returns false if `stored` is damaged, or if the tile is not one
  /// that an encoder could have written.
  [[nodiscard]] bool Decode(const TileLayout& tile, ByteSpan stored, ZSTD_DCtx_s& zstd,
                            std::span<std::uint8_t> out);

 private:
  bool DecodeBcTile(const TileLayout& tile, ByteReader& reader, ZSTD_DCtx_s& zstd,
                    std::span<std::uint8_t> out);

  LaneTarget target_;
  TileStreams streams_;
};

}  // namespace galley
