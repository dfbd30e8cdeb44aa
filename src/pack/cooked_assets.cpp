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
  entry.Append(BytesOf(content.inputs));
  entry.Append(BytesOf(content.forms));
  if (content.codec != PakCodec::kRaw) entry.Append(content.bytes);
  return entry.Take();
}

CompressedContent FromCacheEntry(ByteSpan entry) {
  ByteReader reader(entry);
  const auto codec = reader.Read<PakCodec>();
  const auto count = reader.Read<std::uint32_t>();
  const std::span<const PakChunk> chunks = reader.TakeTable<PakChunk>(count);
  const std::span<const Hash> inputs = reader.TakeTable<Hash>(count);
  const std::span<const PakChunkForm> forms = reader.TakeTable<PakChunkForm>(count);
  const ByteSpan bytes = reader.Take(reader.Remaining());
  assert(!reader.Failed());
  return {codec,
          {chunks.begin(), chunks.end()},
          {forms.begin(), forms.end()},
          {inputs.begin(), inputs.end()},
          {bytes.begin(), bytes.end()}};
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
  const auto compress = [&](const CompressedContent& earlier) -> Result<CompressedContent> {
    GALLEY_ASSIGN(const Bytes cooked, Read(asset));
    return galley::Compress(cooked, asset.output, slice_ends, BlocksOf(asset, cooked), compression, earlier,
                            pool);
  };
  if (cache == nullptr || compression.codec == PakCodec::kRaw || asset.size < kWorthCaching)
    return compress({});

  const Hash method =
      HashOfPacked(CompressorVersion(), compression.codec, compression.level, FinderOf(asset));
  const Hash key = HashOfPacked(std::string_view("pak chunks"), method, asset.output, BytesOf(slice_ends));
  if (const std::optional<Bytes> entry = cache->Get(key)) {
    CompressedContent content = FromCacheEntry(*entry);
    if (content.codec == PakCodec::kRaw) {
      GALLEY_ASSIGN(content.bytes, Read(asset));
    }
    return content;
  }

  // An edit to a large asset leaves most of its chunks as they were in the version that was last compressed.
  const bool is_large = asset.size.bytes > kLargestChunk;
  const Hash last_version = HashOfPacked(std::string_view("last pak chunks"), method, asset.id);
  const std::optional<Bytes> last_key = is_large ? cache->Get(last_version) : std::nullopt;
  const std::optional<Bytes> last_entry = last_key ? cache->Get(LoadAt<Hash>(*last_key, 0)) : std::nullopt;
  Result<CompressedContent> content =
      compress(last_entry ? FromCacheEntry(*last_entry) : CompressedContent());
  if (content) cache->Put(key, ToCacheEntry(*content));
  if (content && is_large) cache->Put(last_version, key.bytes);
  return content;
}

std::vector<ByteSize> SliceEndsOf(const ManifestAsset& asset) {
  std::vector<ByteSize> ends;
  ends.reserve(asset.slices.size());
  for (const ManifestSlice& slice : asset.slices) ends.push_back(slice.info.end);
  return ends;
}

}  // namespace galley
