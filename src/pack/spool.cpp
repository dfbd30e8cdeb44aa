#include "pack/spool.h"

#include <algorithm>

#include "base/try.h"

namespace galley {
namespace {

/// How much is in memory at once, unless one asset is larger.
constexpr ByteSize kWindow = Mebibytes(64);

/// Bytes that one or more assets have.
struct SpoolItem {
  const ManifestAsset* asset = nullptr;  ///< The first of those assets.
  std::vector<ByteSize> slice_ends;      ///< Where the slices of any of them end.
};

std::vector<SpoolItem> ItemsOf(std::span<const ManifestAsset> assets) {
  std::vector<SpoolItem> items;
  std::unordered_map<Hash, std::size_t> places;
  for (const ManifestAsset& asset : assets) {
    const auto [place, is_new] = places.emplace(asset.output, items.size());
    if (is_new) items.push_back({&asset});
    SpoolItem& item = items[place->second];
    // An asset with slices knows more of the bytes than, say, a raw copy of its cooked file does.
    if (item.slice_ends.empty() && !asset.slices.empty()) item.asset = &asset;
    for (const ByteSize end : SliceEndsOf(asset)) {
      if (std::ranges::count(item.slice_ends, end) == 0) item.slice_ends.push_back(end);
    }
  }
  return items;
}

}  // namespace

Result<Spool> Spool::Fill(std::span<const ManifestAsset> assets, Compression compression,
                          const CookedAssets& cooked, std::unique_ptr<DraftFile> file, ThreadPool& pool) {
  const std::vector<SpoolItem> all_items = ItemsOf(assets);
  std::span<const SpoolItem> items = all_items;
  Spool spool;
  while (!items.empty()) {
    std::size_t count = 0;
    for (ByteSize size; count < items.size() && size < kWindow; ++count) size += items[count].asset->size;
    std::vector<Result<CompressedContent>> contents(count, CompressedContent());
    pool.ParallelFor(count, [&](std::size_t i) {
      contents[i] = cooked.Compress(*items[i].asset, items[i].slice_ends, compression, pool);
    });
    for (std::size_t i = 0; i < count; ++i) {
      GALLEY_TRY(contents[i]);
      CompressedContent& content = *contents[i];
      for (PakChunk& chunk : content.chunks) chunk.offset += spool.size_.bytes;
      spool.size_ += {content.bytes.size()};
      GALLEY_TRY(file->Append(std::exchange(content.bytes, {})));
      spool.entries_.emplace(items[i].asset->output, std::move(content));
    }
    items = items.subspan(count);
  }
  spool.file_ = std::move(file);
  return spool;
}

SourcedContent Spool::Find(const Hash& output) const {
  const CompressedContent& entry = entries_.at(output);
  const auto read = [file = file_.get()](std::uint64_t offset, std::span<std::uint8_t> into) {
    return file->Read(offset, into);
  };
  return {
      {output, entry.codec, entry.chunks, size_, entry.forms}, read, "the scratch file of compressed assets"};
}

}  // namespace galley
