#include "formats/pak_view.h"

#include <cassert>

#include "base/byte_io.h"
#include "base/even_search.h"
#include "base/try.h"
#include "formats/pak_names.h"

namespace galley {
namespace {

Error BrokenPak(const std::string& how) {
  return Invalid("the pak is " + how, "copy or download it again");
}

std::uint64_t PaddingAfter(std::uint64_t manifest_size) {
  return (8 - manifest_size % 8) % 8;
}

std::uint32_t FormCount(const PakHeader& header) {
  return header.tag.version < 3 ? 0 : header.chunk_count;
}

}  // namespace

Result<PakHeader> PakView::ReadHeader(ByteSpan start) {
  GALLEY_TRY(CheckFormatTag(start, kPakTag, PakHeader::kSizeInVersion1, "pak"));
  const std::size_t size = PakHeader{LoadAt<FormatTag>(start, 0)}.StoredSize();
  if (start.size() < size) return BrokenPak("cut short");
  std::array<std::uint8_t, sizeof(PakHeader)> padded{};
  std::memcpy(padded.data(), start.data(), size);
  const auto header = LoadAt<PakHeader>(padded, 0);
  if (header.checksum != header.RightChecksum() || !IsValidGroupName(header.identity.Group()))
    return BrokenPak("damaged in its header");
  return header;
}

Result<ByteSize> PakView::IndexSize(const PakHeader& header, ByteSize file_size) {
  if (header.manifest_size > file_size.bytes) return BrokenPak("cut short");
  const ByteSize size = {header.StoredSize() + std::uint64_t{header.group_count} * sizeof(PakGroupRecord) +
                         std::uint64_t{header.reference_count} * sizeof(PakOutsideReference) +
                         header.manifest_size + PaddingAfter(header.manifest_size) +
                         std::uint64_t{header.content_count} * sizeof(PakContent) +
                         std::uint64_t{header.chunk_count} * sizeof(PakChunk) +
                         std::uint64_t{FormCount(header)} * sizeof(PakChunkForm)};
  if (size > file_size) return BrokenPak("cut short");
  return size;
}

Result<PakView> PakView::Open(ByteSpan index, ByteSize file_size) {
  PakView view;
  view.file_size_ = file_size;
  GALLEY_ASSIGN(view.header_, ReadHeader(index));
  const PakHeader& header = view.header_;
  const ByteSpan after_header = index.subspan(header.StoredSize());
  ByteReader reader(after_header);
  view.groups_ = reader.TakeTable<PakGroupRecord>(header.group_count);
  view.references_ = reader.TakeTable<PakOutsideReference>(header.reference_count);
  const ByteSpan manifest = reader.Take(header.manifest_size);
  reader.Take(PaddingAfter(manifest.size()));
  view.contents_ = reader.TakeTable<PakContent>(header.content_count);
  view.chunks_ = reader.TakeTable<PakChunk>(header.chunk_count);
  view.forms_ = reader.TakeTable<PakChunkForm>(FormCount(header));
  if (reader.Failed()) return BrokenPak("cut short");

  const ByteSpan group_tables = after_header.first(view.groups_.size_bytes() + view.references_.size_bytes());
  if (!view.IsVersion1() && Hash::Of(group_tables) != header.groups_checksum)
    return BrokenPak("damaged in its list of groups");
  const Result<ManifestView> opened = ManifestView::Open(manifest);
  if (!opened && opened.GetError().code == ErrorCode::kUnsupported) return opened.GetError();
  if (!opened || opened->Checksum() != header.manifest_checksum) return BrokenPak("damaged in its manifest");
  view.manifest_ = *opened;
  return view;
}

Status PakView::CheckLength() const {
  if (file_size_.bytes >= header_.file_size) return {};
  return BrokenPak("cut short: it has " + std::to_string(file_size_.bytes) + " of its " +
                   std::to_string(header_.file_size) + " bytes");
}

Status PakView::CheckTables() const {
  const ByteSpan tables(BytesOf(contents_).data(),
                        contents_.size_bytes() + chunks_.size_bytes() + forms_.size_bytes());
  if (Hash::Of(tables) != header_.tables_checksum) return BrokenPak("damaged in its index");
  return file_size_.bytes > header_.file_size ? BrokenPak("longer than it was written") : Status();
}

bool PakView::IsPartOfSameSplit(const PakView& other) const {
  if (Identity().Group() != other.Identity().Group() || IsVersion1() != other.IsVersion1()) return false;
  return IsVersion1() ? Identity().state == other.Identity().state : header_.split == other.header_.split;
}

const PakGroupRecord* PakView::FindGroup(std::string_view name) const {
  const auto found =
      std::ranges::find(groups_, name, [](const PakGroupRecord& each) { return each.name.Text(); });
  return found != groups_.end() ? &*found : nullptr;
}

const PakOutsideReference* PakView::FindOutsideReference(AssetId id) const {
  return FindEven(references_, &PakOutsideReference::id, id);
}

StoredContent PakView::ContentAt(std::size_t index) const {
  assert(index < ContentCount());
  const PakContent& content = contents_[index];
  const auto run_of = [&](auto table) {
    return InBounds(content.first_chunk, content.chunk_count, table.size())
               ? table.subspan(content.first_chunk, content.chunk_count)
               : table.first(0);
  };
  return {content.output, content.codec, run_of(chunks_), file_size_, run_of(forms_)};
}

std::optional<StoredContent> PakView::FindContent(const Hash& output) const {
  const PakContent* found = FindEven(contents_, &PakContent::output, output);
  if (found == nullptr) return std::nullopt;
  return ContentAt(static_cast<std::size_t>(found - contents_.data()));
}

}  // namespace galley
