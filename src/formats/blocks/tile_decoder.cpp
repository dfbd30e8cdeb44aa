#include "formats/blocks/tile_decoder.h"

#include <zstd.h>

#include "base/byte_io.h"
#include "base/hash.h"
#include "formats/blocks/astc_decoder.h"

#define GALLEY_LANES_BODY "formats/blocks/tile_decoder-inl.h"
#include "formats/blocks/each_target.h"

namespace galley {
namespace {

/// A symbol's escape takes at most three bytes.
constexpr std::size_t kMostStreamBytesPerBlock = 3 * kMostSymbolsPerBlock;

bool ReadStream(ByteReader& reader, std::size_t most, ZSTD_DCtx& zstd, Bytes& stream) {
  const std::uint64_t size = reader.ReadVarint();
  const ByteSpan stored = reader.Take(reader.ReadVarint());
  if (reader.Failed() || size > most) return false;
  if (stored.size() == size) {
    stream.assign(stored.begin(), stored.end());
    return true;
  }
  stream.resize(static_cast<std::size_t>(size));
  return ZSTD_decompressDCtx(&zstd, stream.data(), stream.size(), stored.data(), stored.size()) == size;
}

}  // namespace

bool TileDecoder::Decode(const TileLayout& tile, ByteSpan stored, ZSTD_DCtx& zstd,
                         std::span<std::uint8_t> out) {
  if (!HasModel(tile.encoding) || tile.Count() == 0 || tile.columns > kTileSide || tile.rows > kTileSide ||
      out.size() != tile.Size())
    return false;
  ByteReader reader(stored);
  const auto checksum = reader.Read<std::uint64_t>();
  const bool is_whole = IsAstc(tile.encoding) ? DecodeAstcTile(tile, reader.Take(reader.Remaining()), out)
                                              : DecodeBcTile(tile, reader, zstd, out);
  // The checksum also catches a machine that rounds floats otherwise than the one that packed.
  return is_whole && Hash::Of(out).Short() == checksum;
}

bool TileDecoder::DecodeBcTile(const TileLayout& tile, ByteReader& reader, ZSTD_DCtx& zstd,
                               std::span<std::uint8_t> out) {
  const int channels = reader.Read<std::uint8_t>();
  if (channels != ModesOf(tile.encoding).channels && (channels != 3 || tile.encoding != BlockEncoding::kBc7))
    return false;
  for (Bytes& stream : streams_.all) {
    if (!ReadStream(reader, tile.Count() * kMostStreamBytesPerBlock, zstd, stream)) return false;
    if (&stream != &streams_[TileStream::kEscapes]) stream.resize(tile.Count() + kTileLanes);
  }
  const ByteSpan coded = reader.Take(reader.Remaining());
  if (coded.size() < static_cast<std::size_t>(kStatesPerLane * tile.Lanes()) * sizeof(std::uint32_t))
    return false;
  return GALLEY_FOR_TARGET(target_, DecodeTile)(tile, channels, streams_, coded, out.data());
}

}  // namespace galley
