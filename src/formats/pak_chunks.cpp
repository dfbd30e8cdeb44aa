#include <lz4.h>
#include <zstd.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/pak_view.h"

namespace galley {

std::uint64_t ChunkChecksum(const ChunkPlace& place, ByteSpan stored) {
  return Hash::Of(stored).Short() ^ Hash::Of(BytesOf(std::span(&place, 1))).Short();
}

Error DamagedChunk() {
  return Invalid("its bytes are damaged", "copy or download the pak again");
}

Status CheckChunkBounds(const PakChunk& chunk, ByteSize file_size) {
  if (chunk.size > kLargestChunk || chunk.stored_size > chunk.size || chunk.stored_size == 0)
    return DamagedChunk();
  if (InBounds(chunk.offset, chunk.stored_size, file_size.bytes)) return {};
  return Invalid("its bytes are missing: the pak is cut short", "copy or download the pak again");
}

void ChunkDecoder::Free::operator()(ZSTD_DCtx* context) const {
  ZSTD_freeDCtx(context);
}

Status ChunkDecoder::Decode(const ChunkPlace& place, std::uint64_t checksum, ByteSpan stored,
                            std::span<std::uint8_t> out) {
  if (ChunkChecksum(place, stored) != checksum) return DamagedChunk();
  if (stored.size() == out.size()) {
    std::memcpy(out.data(), stored.data(), out.size());
    return {};
  }
  if (place.codec == PakCodec::kLz4) {
    const auto size = static_cast<int>(out.size());
    const int decoded = LZ4_decompress_safe(AsText(stored).data(), reinterpret_cast<char*>(out.data()),
                                            static_cast<int>(stored.size()), size);
    return decoded == size ? Status() : DamagedChunk();
  }
  if (place.codec != PakCodec::kZstd)
    return Unsupported("its bytes are compressed in a way that this build does not read", "update galley");
  if (!zstd_) zstd_.reset(ZSTD_createDCtx());
  if (!zstd_) return Error{ErrorCode::kSystem, "there is no memory for a decoder"};
  const std::size_t decoded =
      ZSTD_decompressDCtx(zstd_.get(), out.data(), out.size(), stored.data(), stored.size());
  return decoded == out.size() ? Status() : DamagedChunk();
}

Result<Bytes> ChunkDecoder::Decode(const StoredContent& content, const ReadStored& read) {
  Bytes bytes;
  Bytes stored;
  for (const PakChunk& chunk : content.chunks) {
    GALLEY_TRY(CheckChunkBounds(chunk, content.file_size));
    stored.resize(chunk.stored_size);
    GALLEY_TRY(read(chunk.offset, stored));
    const std::size_t at = bytes.size();
    bytes.resize(at + chunk.size);
    GALLEY_TRY(Decode({content.output, at, chunk.size, content.codec}, chunk.checksum, stored,
                      std::span(bytes).subspan(at)));
  }
  if (Hash::Of(bytes) != content.output) return DamagedChunk();
  return bytes;
}

}  // namespace galley
