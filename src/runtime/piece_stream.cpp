#include "runtime/piece_stream.h"

#include "base/byte_io.h"
#include "base/try.h"

namespace galley::runtime {
namespace {

Status CheckRange(std::uint64_t offset, std::size_t size, ByteSize whole) {
  return InBounds(offset, size, whole.bytes) ? Status() : Invalid("a read goes past the end of the asset");
}

class LooseStream final : public AssetStream {
 public:
  explicit LooseStream(std::unique_ptr<ReadableFile> file) : file_(std::move(file)) {}

  ByteSize Size() const override { return file_->Size(); }

  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) override {
    GALLEY_TRY(CheckRange(offset, out.size(), Size()));
    FileRead read{file_.get(), offset, out};
    reader_->Read({&read, 1});
    return read.outcome;
  }

 private:
  std::unique_ptr<ReadableFile> file_;
  std::unique_ptr<BatchReader> reader_ = BatchReader::Make(ReadMethod::kOneByOne);
};

/// Holds one chunk at a time, as stored and decoded.
class PakStream final : public AssetStream {
 public:
  PakStream(Layers layers, const FoundContent& found) : layers_(std::move(layers)), found_(found) {
    for (const PakChunk& chunk : found.content.chunks) starts_.push_back(starts_.back() + chunk.size);
  }

  ByteSize Size() const override { return {starts_.back()}; }

  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) override {
    GALLEY_TRY(CheckRange(offset, out.size(), Size()));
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
    const StoredContent& content = found_.content;
    const PakChunk& chunk = content.chunks[index];
    held_.reset();
    GALLEY_TRY(CheckChunkBounds(chunk, content.file));
    stored_.resize(chunk.stored_size);
    decoded_.resize(chunk.size);
    FileRead read{&PakFileOf(*found_.layer), chunk.offset, stored_};
    reader_->Read({&read, 1});
    GALLEY_TRY(read.outcome);
    GALLEY_TRY(decoder_.Decode({content.output, starts_[index], chunk.size, content.codec}, chunk.checksum,
                               stored_, decoded_));
    held_ = index;
    return {};
  }

  Layers layers_;
  FoundContent found_;
  std::vector<std::uint64_t> starts_ = {0};
  std::unique_ptr<BatchReader> reader_ = BatchReader::Make(ReadMethod::kOneByOne);
  ChunkDecoder decoder_;
  std::optional<std::size_t> held_;
  Bytes stored_;
  Bytes decoded_;
};

Result<std::unique_ptr<AssetStream>> OpenEitherWay(const Layers& layers, const ListedAsset& listed) {
  if (listed.layer->pak) {
    const std::optional<FoundContent> found = layers->FindContent(listed.asset.output);
    if (!found || !found->content.Fits(listed.asset)) return DamagedChunk();
    return std::make_unique<PakStream>(layers, *found);
  }
  GALLEY_ASSIGN(auto file, ReadableFile::Open(DiskPath(listed.layer->path) / listed.asset.output.ToString()));
  if (file->Size() != listed.asset.size)
    return Invalid("its cooked file is damaged", "cook the project again");
  return std::make_unique<LooseStream>(std::move(file));
}

}  // namespace

Result<std::unique_ptr<AssetStream>> OpenPieces(const Layers& layers, const ListedAsset& listed) {
  auto stream = OpenEitherWay(layers, listed);
  if (!stream) return Within(std::string(listed.asset.name), stream.GetError());
  return stream;
}

}  // namespace galley::runtime
