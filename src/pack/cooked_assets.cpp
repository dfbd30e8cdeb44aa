#include "pack/cooked_assets.h"

#include "base/serial.h"
#include "base/try.h"

namespace galley {
namespace {

/// A smaller asset is compressed again in less time than it takes to keep it.
constexpr ByteSize kWorthCaching = {2048};

/// The bytes of a raw content are left out, because the cooked file has them.
Bytes ToCacheEntry(const CompressedContent& content) {
  ByteWriter entry;
  entry.Write(content.codec);
  entry.Write(static_cast<std::uint32_t>(content.chunks.size()));
  entry.Append(BytesOf(content.chunks));
  entry.Append(BytesOf(content.forms));
  if (content.codec != PakCodec::kRaw) entry.Append(content.bytes);
  return entry.Take();
}

CompressedContent FromCacheEntry(ByteSpan entry) {
  ByteReader reader(entry);
  const auto codec = reader.Read<PakCodec>();
  const auto count = reader.Read<std::uint32_t>();
  const std::span<const PakChunk> chunks = reader.TakeTable<PakChunk>(count);
  const std::span<const PakChunkForm> forms = reader.TakeTable<PakChunkForm>(count);
  const ByteSpan bytes = reader.Take(reader.Remaining());
  assert(!reader.Failed());
  return {codec, {chunks.begin(), chunks.end()}, {forms.begin(), forms.end()}, {bytes.begin(), bytes.end()}};
}

}  // namespace

Result<Bytes> CookedAssets::Read(const ManifestAsset& asset) const {
  Result<FileContent> file = game_data.Read(VirtualPath::Trusted(asset.output.ToString()));
  if (!file && file.GetError().code != ErrorCode::kNotFound) return file.GetError();
  if (!file || file->bytes.size() != asset.size.bytes || Hash::Of(file->bytes) != asset.output)
    return Invalid(std::string(asset.name) + ": its cooked file is missing or damaged",
                   "run `galley cook`, which puts it back");
  return std::move(file->bytes);
}

Hash CookedAssets::FinderOf(const ManifestAsset& asset) const {
  const auto finder = finders.find(asset.kind);
  return finder != finders.end() ? finder->second.identity : Hash();
}

std::vector<BlockGrid> CookedAssets::BlocksOf(const ManifestAsset& asset, ByteSpan cooked) const {
  const auto finder = finders.find(asset.kind);
  return finder != finders.end() ? finder->second.find(cooked) : std::vector<BlockGrid>();
}

Result<CompressedContent> CookedAssets::Compress(const ManifestAsset& asset,
                                                 const std::vector<ByteSize>& slice_ends,
                                                 Compression compression, ThreadPool& pool) const {
  const bool uses_cache =
      cache != nullptr && compression.codec != PakCodec::kRaw && asset.size >= kWorthCaching;
  const Hash key =
      uses_cache ? HashOfPacked(std::string_view("pak chunks"), CompressorVersion(), asset.output,
                                BytesOf(slice_ends), compression.codec, compression.level, FinderOf(asset))
                 : Hash();
  if (const std::optional<Bytes> entry = uses_cache ? cache->Get(key) : std::nullopt) {
    CompressedContent content = FromCacheEntry(*entry);
    if (content.codec == PakCodec::kRaw) {
      GALLEY_ASSIGN(content.bytes, Read(asset));
    }
    return content;
  }
  GALLEY_ASSIGN(const Bytes cooked, Read(asset));
  CompressedContent content =
      galley::Compress(cooked, asset.output, slice_ends, BlocksOf(asset, cooked), compression, pool);
  if (uses_cache) cache->Put(key, ToCacheEntry(content));
  return content;
}

std::vector<ByteSize> SliceEndsOf(const ManifestAsset& asset) {
  std::vector<ByteSize> ends;
  ends.reserve(asset.slices.size());
  for (const ManifestSlice& slice : asset.slices) ends.push_back(slice.info.end);
  return ends;
}

}  // namespace galley
