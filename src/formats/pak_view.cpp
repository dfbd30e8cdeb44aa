#include "formats/pak_view.h"

#include "base/byte_io.h"
#include "base/even_search.h"
#include "base/try.h"

namespace galley {
namespace {

Error BrokenPak(const std::string& how) {
  return Invalid("the pak is " + how, "copy or download it again");
}

}  // namespace

ByteSize StoredContent::StoredSize() const {
  ByteSize size;
  for (const PakChunk& chunk : chunks) size += {chunk.stored_size};
  return size;
}

bool StoredContent::Fits(const ManifestAsset& asset) const {
  ByteSize end;
  std::size_t slice = 0;
  for (const PakChunk& chunk : chunks) {
    end += {chunk.size};
    if (slice < asset.slices.size() && asset.slices[slice].info.end == end) ++slice;
  }
  return end == asset.size && slice == asset.slices.size();
}

Result<PakView> PakView::Open(ByteSpan bytes) {
  GALLEY_TRY(CheckFormatTag(bytes, kPakTag, sizeof(PakHeader), "pak"));
  ByteReader reader(bytes);
  PakView view;
  view.file_ = bytes;
  view.header_ = reader.Read<PakHeader>();
  const PakHeader& header = view.header_;
  if (header.checksum != header.RightChecksum()) return BrokenPak("damaged in its header");
  const ByteSpan manifest = reader.Take(header.manifest_size);
  reader.Take((8 - manifest.size() % 8) % 8);
  view.contents_ = reader.TakeTable<PakContent>(header.content_count);
  view.chunks_ = reader.TakeTable<PakChunk>(header.chunk_count);
  if (reader.Failed()) return BrokenPak("cut short");
  const Result<ManifestView> opened = ManifestView::Open(manifest);
  if (!opened && opened.GetError().code == ErrorCode::kUnsupported) return opened.GetError();
  if (!opened || opened->Checksum() != header.manifest_checksum) return BrokenPak("damaged in its manifest");
  view.manifest_ = *opened;
  return view;
}

Status PakView::CheckLength() const {
  if (file_.size() >= header_.file_size) return {};
  return BrokenPak("cut short: it has " + std::to_string(file_.size()) + " of its " +
                   std::to_string(header_.file_size) + " bytes");
}

Status PakView::CheckTables() const {
  const ByteSpan tables(BytesOf(contents_).data(), contents_.size_bytes() + chunks_.size_bytes());
  if (Hash::Of(tables) != header_.tables_checksum) return BrokenPak("damaged in its index");
  return file_.size() > header_.file_size ? BrokenPak("longer than it was written") : Status();
}

StoredContent PakView::ContentAt(std::size_t index) const {
  const PakContent& content = contents_[index];
  const bool fits = InBounds(content.first_chunk, content.chunk_count, chunks_.size());
  return {content.output, content.codec,
          fits ? chunks_.subspan(content.first_chunk, content.chunk_count) : chunks_.first(0), file_};
}

std::optional<StoredContent> PakView::FindContent(const Hash& output) const {
  const PakContent* found = FindEven(contents_, &PakContent::output, output);
  if (found == nullptr) return std::nullopt;
  return ContentAt(static_cast<std::size_t>(found - contents_.data()));
}

}  // namespace galley
