#include "kinds/mesh/worker/blender/unpack.h"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/try.h"

namespace galley::blender {
namespace {

constexpr std::size_t kPieceSize = 1U << 20U;

/// Is given each piece in turn. False stops the stream.
using PieceTaker = std::function<bool(ByteSpan)>;

bool StreamZstd(ByteSpan file, const PieceTaker& take) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer in{file.data(), file.size(), 0};
  Bytes piece(kPieceSize);
  while (stream) {
    ZSTD_outBuffer out{piece.data(), piece.size(), 0};
    const std::size_t wanted = ZSTD_decompressStream(stream.get(), &out, &in);
    if (ZSTD_isError(wanted) != 0 || !take({piece.data(), out.pos})) break;
    if (in.pos == in.size && (wanted == 0 || out.pos < out.size)) return wanted == 0;
  }
  return false;
}

bool StreamGzip(ByteSpan file, const PieceTaker& take) {
  z_stream stream{};
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) return false;
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);
  Bytes piece(kPieceSize);
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_in = const_cast<std::uint8_t*>(file.data());
    stream.avail_in = static_cast<uInt>(std::min(file.size(), kPieceSize));
    stream.next_out = piece.data();
    stream.avail_out = kPieceSize;
    status = inflate(&stream, Z_NO_FLUSH);
    file = file.subspan(static_cast<std::size_t>(stream.next_in - file.data()));
    if (!take({piece.data(), kPieceSize - stream.avail_out})) return false;
  }
  return status == Z_STREAM_END;
}

}  // namespace

Result<std::optional<Bytes>> Unpacked(ByteSpan file, JobContext& context) {
  const bool is_zstd = AsText(file).starts_with("\x28\xb5\x2f\xfd");
  if (!is_zstd && !AsText(file).starts_with("\x1f\x8b"))
    return std::optional(Bytes(file.begin(), file.end()));
  const auto stream = is_zstd ? StreamZstd : StreamGzip;

  // Neither format is bound to state its size, so a first pass measures it and keeps nothing.
  std::size_t size = 0;
  Status allowed;
  const bool is_whole = stream(file, [&](ByteSpan piece) {
    size += piece.size();
    allowed = context.CheckLimit(Limit::kUnpackedBytes, size);
    return static_cast<bool>(allowed);
  });
  GALLEY_TRY(allowed);

  Bytes bytes;
  bytes.reserve(is_whole ? size : 0);
  const auto keep = [&](ByteSpan piece) {
    bytes.insert(bytes.end(), piece.begin(), piece.end());
    return true;
  };
  return is_whole && stream(file, keep) ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace galley::blender
