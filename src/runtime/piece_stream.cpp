#include "runtime/piece_stream.h"

#include "base/byte_io.h"
#include "base/running_hash.h"
#include "base/try.h"
#include "platform/file_snapshot.h"
#include "runtime/reports.h"

namespace galley::runtime {
namespace {

/// Reads an asset one chunk at a time, and checks each chunk before any of it is given out.
class ChunkStream final : public AssetStream {
 public:
  struct Source {
    Hash output;
    PakCodec codec = PakCodec::kRaw;
    std::vector<PakChunk> chunks;
    std::shared_ptr<const ReadableFile> file;
    Error damage;  ///< What to report if a chunk fails its check.
  };

  explicit ChunkStream(Source source) : source_(std::move(source)) {
    for (const PakChunk& chunk : source_.chunks) starts_.push_back(starts_.back() + chunk.size);
  }

  ByteSize Size() const override { return {starts_.back()}; }

  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) override {
    if (!InBounds(offset, out.size(), Size().bytes)) return Invalid("a read goes past the end of the asset");
    while (!out.empty()) {
      const auto index =
          static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
      if (held_ != index) GALLEY_TRY(Hold(index));
      const ByteSpan piece = ByteSpan(decoded_).subspan(offset - starts_[index]);
      const std::size_t size = std::min(piece.size(), out.size());
      std::memcpy(out.data(), piece.data(), size);
      out = out.subspan(size);
      offset += size;
    }
    return {};
  }

 private:
  Status Hold(std::size_t index) {
    const PakChunk& chunk = source_.chunks[index];
    held_.reset();
    GALLEY_TRY(CheckChunkBounds(chunk, source_.file->Size()));
    stored_.resize(chunk.stored_size);
    decoded_.resize(chunk.size);
    FileRead read{source_.file.get(), chunk.offset, stored_};
    reader_->Read({&read, 1});
    GALLEY_TRY(read.outcome);
    const Status decoded = decoder_.Decode({source_.output, starts_[index], chunk.size, source_.codec},
                                           chunk.checksum, stored_, decoded_);
    if (!decoded) return decoded.GetError().code == ErrorCode::kInvalid ? source_.damage : decoded;
    held_ = index;
    return {};
  }

  Source source_;
  std::vector<std::uint64_t> starts_ = {0};
  std::unique_ptr<BatchReader> reader_ = BatchReader::Make(ReadMethod::kOneByOne);
  ChunkDecoder decoder_;
  std::optional<std::size_t> held_;
  Bytes stored_;
  Bytes decoded_;
};

Result<ChunkStream::Source> PackedSource(const LayerStack& layers, const ListedAsset& listed) {
  const std::optional<FoundContent> found = layers.FindContent(listed);
  if (!found || !found->content.Fits(listed.asset)) return DamagedChunk();
  return ChunkStream::Source{
      listed.asset.output,
      found->content.codec,
      {found->content.chunks.begin(), found->content.chunks.end()},
      {found->layer->opened, OpenedPakOf(*found->layer).file.get()},
      Within(std::string(listed.asset.name) + ", in " + found->layer->path, DamagedChunk())};
}

/// A loose file has only one hash, of the whole. So it is read through once, to check that hash and to take a
/// checksum of each chunk. A later write to the file then gives an error instead of wrong bytes.
Result<ChunkStream::Source> LooseSource(const ListedAsset& listed) {
  const ManifestAsset& asset = listed.asset;
  const Error damage = DamagedCookedFile(asset);
  ChunkStream::Source source{.output = asset.output, .damage = Within(std::string(asset.name), damage)};
  GALLEY_ASSIGN(source.file, ReadableFile::Open(DiskPath(listed.layer->path) / asset.output.ToString()));
  if (source.file->Size() != asset.size) return damage;

  RunningHash hash;
  Bytes bytes;
  for (std::uint64_t offset = 0; offset < asset.size.bytes; offset += bytes.size()) {
    const auto size =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(kLargestChunk, asset.size.bytes - offset));
    bytes.resize(size);
    GALLEY_TRY(ReadRange(*source.file, offset, bytes));
    hash.Add(bytes);
    source.chunks.push_back(
        {offset, ChunkChecksum({asset.output, offset, size, source.codec}, bytes), size, size});
  }
  if (hash.Get() != asset.output) return damage;
  return source;
}

}  // namespace

Result<std::unique_ptr<AssetStream>> OpenPieces(const Layers& layers, const ListedAsset& listed) {
  Result<ChunkStream::Source> source =
      listed.layer->pak ? PackedSource(*layers, listed) : LooseSource(listed);
  if (!source) return Within(std::string(listed.asset.name), source.GetError());
  return std::make_unique<ChunkStream>(*std::move(source));
}

}  // namespace galley::runtime
