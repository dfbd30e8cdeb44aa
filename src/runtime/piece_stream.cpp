#include "runtime/piece_stream.h"

#include "base/byte_io.h"
#include "base/running_hash.h"
#include "base/try.h"
#include "platform/file_snapshot.h"
#include "runtime/content_reader.h"
#include "runtime/reports.h"

namespace galley::runtime {
namespace {

/// Reads an asset a few chunks at a time.
class ChunkStream final : public AssetStream {
 public:
  struct Source {
    std::unique_ptr<ContentReader> reader;
    std::shared_ptr<const void> kept;  ///< What the reader points into.
    std::string place;                 ///< Names the asset and its file, for an error.
    std::optional<Error> damage;       ///< What to report in place of a chunk that fails its check.
  };

  explicit ChunkStream(Source source) : source_(std::move(source)) {}

  ByteSize Size() const override { return source_.reader->Size(); }

  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) override {
    if (!InBounds(offset, out.size(), Size().bytes)) return Invalid("a read goes past the end of the asset");
    const Status read = source_.reader->Read(offset, out);
    if (read) return {};
    return Within(source_.place, read.GetError().code == ErrorCode::kInvalid
                                     ? source_.damage.value_or(read.GetError())
                                     : read.GetError());
  }

 private:
  Source source_;
};

Result<ChunkStream::Source> PackedSource(const Layers& layers, const ListedAsset& listed) {
  const std::optional<FoundContent> found = layers->FindContent(listed);
  if (!found || !found->content.Fits(listed.asset)) return DamagedChunk();
  GALLEY_ASSIGN(std::unique_ptr<ContentReader> reader, ContentReader::Open(*layers, *found));
  return ChunkStream::Source{std::move(reader), layers,
                             std::string(listed.asset.name) + ", in " + found->layer->path};
}

struct LooseChunks {
  std::unique_ptr<ReadableFile> file;
  std::vector<PakChunk> chunks;
};

/// A loose file has only one hash, of the whole. So it is read through once, to check that hash and to take a
/// checksum of each chunk. A later write to the file then gives an error instead of wrong bytes.
Result<ChunkStream::Source> LooseSource(const ListedAsset& listed) {
  const ManifestAsset& asset = listed.asset;
  const Error damage = DamagedCookedFile(asset);
  const auto loose = std::make_shared<LooseChunks>();
  GALLEY_ASSIGN(loose->file, ReadableFile::Open(DiskPath(listed.layer->path) / asset.output.ToString()));
  const ReadableFile& file = *loose->file;
  if (file.Size() != asset.size) return damage;

  RunningHash hash;
  Bytes bytes;
  for (std::uint64_t offset = 0; offset < asset.size.bytes; offset += bytes.size()) {
    const auto size =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(kLargestChunk, asset.size.bytes - offset));
    bytes.resize(size);
    GALLEY_TRY(file.Read(offset, bytes));
    hash.Add(bytes);
    loose->chunks.push_back({offset, ChunkChecksum({asset.output, offset, size}, bytes), size, size});
  }
  if (hash.Get() != asset.output) return damage;
  const auto read = [&file](std::uint64_t offset, std::span<std::uint8_t> into) {
    return file.Read(offset, into);
  };
  GALLEY_ASSIGN(std::unique_ptr<ContentReader> reader,
                ContentReader::Open({asset.output, PakCodec::kRaw, loose->chunks, asset.size}, read));
  return ChunkStream::Source{std::move(reader), loose, std::string(asset.name), damage};
}

}  // namespace

Result<std::unique_ptr<AssetStream>> OpenPieces(const Layers& layers, const ListedAsset& listed) {
  Result<ChunkStream::Source> source = listed.layer->pak ? PackedSource(layers, listed) : LooseSource(listed);
  if (!source) return Within(std::string(listed.asset.name), source.GetError());
  return std::make_unique<ChunkStream>(*std::move(source));
}

}  // namespace galley::runtime
