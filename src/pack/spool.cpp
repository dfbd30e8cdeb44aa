#include "pack/spool.h"

#include <lz4hc.h>
#include <zstd.h>

#include <algorithm>

#include "base/try.h"

namespace galley {
namespace {

/// How much is in memory at once, unless one asset is larger.
constexpr ByteSize kWindow = Mebibytes(64);

/// Bytes that one or more assets have.
struct SpoolItem {
  const ManifestAsset* asset = nullptr;  ///< The first of those assets.
  std::vector<ByteSize> cuts;            ///< Where the slices of any of them end.
};

std::vector<SpoolItem> ItemsOf(std::span<const ManifestAsset> assets) {
  std::vector<SpoolItem> items;
  std::unordered_map<Hash, std::size_t> places;
  for (const ManifestAsset& asset : assets) {
    const auto [place, is_new] = places.emplace(asset.output, items.size());
    if (is_new) items.push_back({&asset});
    for (const ManifestSlice& slice : asset.slices) items[place->second].cuts.push_back(slice.info.end);
  }
  return items;
}

struct PendingChunk {
  std::size_t item = 0;
  std::size_t offset = 0;
  ByteSpan raw;
  Bytes compressed;  ///< Empty if the piece is stored raw.
};

/// Nothing unless it saves a thirty-second, which is what makes decoding worth its time.
Bytes Compress(ByteSpan raw, Compression compression) {
  if (compression.codec == PakCodec::kRaw) return {};
  Bytes out(raw.size() - 1 - raw.size() / 32);
  std::size_t size = 0;
  if (compression.codec == PakCodec::kLz4) {
    size = static_cast<std::size_t>(LZ4_compress_HC(AsText(raw).data(), reinterpret_cast<char*>(out.data()),
                                                    static_cast<int>(raw.size()),
                                                    static_cast<int>(out.size()), compression.level));
  } else {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                    &ZSTD_freeCCtx);
    size =
        ZSTD_compressCCtx(context.get(), out.data(), out.size(), raw.data(), raw.size(), compression.level);
    if (ZSTD_isError(size) != 0) size = 0;
  }
  out.resize(size);
  return out;
}

Result<Bytes> ReadCooked(const Mount& game_data, const ManifestAsset& asset) {
  Result<FileContent> file = game_data.Read(VirtualPath::Trusted(asset.output.ToString()));
  if (!file && file.GetError().code != ErrorCode::kNotFound) return file.GetError();
  if (!file || file->bytes.size() != asset.size.bytes || Hash::Of(file->bytes) != asset.output)
    return Invalid(std::string(asset.name) + ": its cooked file is missing or damaged",
                   "run `galley cook`, which puts it back");
  return std::move(file->bytes);
}

void CutIntoPieces(std::size_t item, ByteSpan bytes, std::vector<ByteSize> cuts,
                   std::vector<PendingChunk>& pieces) {
  cuts.push_back({bytes.size()});
  std::ranges::sort(cuts);
  std::size_t at = 0;
  for (const ByteSize cut : cuts) {
    while (at < cut.bytes) {
      pieces.push_back({item, at, bytes.subspan(at, std::min<std::size_t>(cut.bytes - at, kLargestChunk))});
      at += pieces.back().raw.size();
    }
  }
}

}  // namespace

Result<Spool> Spool::Fill(std::span<const ManifestAsset> assets, Compression compression,
                          const Mount& game_data, std::unique_ptr<DraftFile> file, ThreadPool& pool) {
  const std::vector<SpoolItem> all_items = ItemsOf(assets);
  std::span<const SpoolItem> items = all_items;
  Spool spool;
  std::uint64_t offset = 0;
  while (!items.empty()) {
    std::size_t count = 0;
    for (ByteSize size; count < items.size() && size < kWindow; ++count) size += items[count].asset->size;
    std::vector<Result<Bytes>> cooked(count, Bytes());
    pool.ParallelFor(count, [&](std::size_t i) { cooked[i] = ReadCooked(game_data, *items[i].asset); });
    std::vector<PendingChunk> pieces;
    for (std::size_t i = 0; i < count; ++i) {
      GALLEY_TRY(cooked[i]);
      CutIntoPieces(i, *cooked[i], items[i].cuts, pieces);
      spool.entries_[items[i].asset->output] = {};
    }
    pool.ParallelFor(pieces.size(),
                     [&](std::size_t i) { pieces[i].compressed = Compress(pieces[i].raw, compression); });

    for (const PendingChunk& piece : pieces) {
      if (!piece.compressed.empty())
        spool.entries_[items[piece.item].asset->output].codec = compression.codec;
    }
    for (const PendingChunk& piece : pieces) {
      const Hash& output = items[piece.item].asset->output;
      Entry& entry = spool.entries_[output];
      const ByteSpan stored = piece.compressed.empty() ? piece.raw : ByteSpan(piece.compressed);
      const auto size = static_cast<std::uint32_t>(piece.raw.size());
      entry.chunks.push_back({offset, ChunkChecksum({output, piece.offset, size, entry.codec}, stored),
                              static_cast<std::uint32_t>(stored.size()), size});
      GALLEY_TRY(file->Append(stored));
      offset += stored.size();
    }
    items = items.subspan(count);
  }
  spool.size_ = {offset};
  spool.file_ = std::move(file);
  return spool;
}

SourcedContent Spool::Find(const Hash& output) const {
  const Entry& entry = entries_.at(output);
  const auto read = [file = file_.get()](std::uint64_t offset, std::span<std::uint8_t> into) {
    return file->Read(offset, into);
  };
  return {{output, entry.codec, entry.chunks, size_}, read, "the scratch file of compressed assets"};
}

}  // namespace galley
