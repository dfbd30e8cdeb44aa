#include "pack/changed_chunks.h"

#include <algorithm>
#include <set>

#include "pack/compression.h"

namespace galley {
namespace {

/// A chunk that is stored in fewer bytes than this is shipped again, since it then takes one read and not
/// two.
constexpr std::uint32_t kWorthInheriting = 128;

/// Returns the chunk's own offset, and where it was if it has moved with the start or the end of its slice.
std::set<std::uint64_t> LikelyOldOffsets(ByteSpan bytes, std::span<const ByteSize> slice_ends,
                                         const ChunkPlace& place, const OldVersion& old) {
  std::set<std::uint64_t> offsets = {place.offset, place.offset + old.bytes.size() - bytes.size()};
  const auto slice = static_cast<std::size_t>(std::ranges::upper_bound(slice_ends, ByteSize{place.offset}) -
                                              slice_ends.begin());
  for (const std::size_t end : {slice - 1, slice}) {
    if (end < std::min(slice_ends.size(), old.slice_ends.size()))
      offsets.insert(place.offset + old.slice_ends[end].bytes - slice_ends[end].bytes);
  }
  std::erase_if(offsets,
                [&](std::uint64_t offset) { return !InBounds(offset, place.Reach(), old.bytes.size()); });
  return offsets;
}

/// Returns the stored bytes of the chunk as an inherited one, or nothing unless that halves them.
Bytes Inherit(ByteSpan bytes, std::span<const ByteSize> slice_ends, const PlacedChunk& placed,
              const OldVersion& old) {
  if (placed.chunk.stored_size < kWorthInheriting) return {};
  const Bytes rows = RowsOf(bytes, placed.place);
  ChunkPlace old_place = placed.place;
  PakInheritance inheritance = {old.output};
  Bytes least_differences;
  std::size_t most_alike = rows.size() / 4;
  for (const std::uint64_t offset : LikelyOldOffsets(bytes, slice_ends, placed.place, old)) {
    old_place.offset = offset;
    Bytes differences = RowsOf(old.bytes, old_place);
    std::ranges::transform(differences, rows, differences.begin(), std::bit_xor<std::uint8_t>());
    const auto alike = static_cast<std::size_t>(std::ranges::count(differences, 0));
    if (alike <= most_alike) continue;
    most_alike = alike;
    least_differences = std::move(differences);
    inheritance.offset = offset;
  }
  if (least_differences.empty()) return {};
  ByteWriter stored;
  stored.Write(inheritance);
  if (most_alike < rows.size()) stored.Append(CompressWithZstd(least_differences, Compression().level));
  return stored.Size() < placed.chunk.stored_size / 2 ? stored.Take() : Bytes();
}

}  // namespace

ChangedChunks::ChangedChunks(SourcedContent whole, ByteSpan bytes, std::span<const ByteSize> slice_ends,
                             const OldVersion& old)
    : whole_(std::move(whole)) {
  assert(!whole_.content.Inherits());
  ChunkWalk walk(whole_.content);
  while (const PlacedChunk* placed = walk.Next()) {
    PakChunkForm& form = forms_.emplace_back(whole_.content.FormOf(chunks_.size()));
    PakChunk& chunk = chunks_.emplace_back(placed->chunk);
    const Bytes stored = Inherit(bytes, slice_ends, *placed, old);
    if (stored.empty()) continue;
    ChunkPlace place = placed->place;
    place.is_inherited = form.is_inherited = 1;
    chunk = {whole_.content.file_size.bytes + inherited_.Size(), ChunkChecksum(place, stored),
             static_cast<std::uint32_t>(stored.size()), chunk.size};
    inherited_.Append(stored);
  }
}

SourcedContent ChangedChunks::Content() const {
  SourcedContent changed = whole_;
  changed.content.chunks = chunks_;
  changed.content.forms = forms_;
  changed.content.file_size += {inherited_.Size()};
  changed.read = [this](std::uint64_t offset, std::span<std::uint8_t> into) {
    const std::uint64_t end_of_file = whole_.content.file_size.bytes;
    if (offset < end_of_file) return whole_.read(offset, into);
    std::ranges::copy(inherited_.View().subspan(offset - end_of_file, into.size()), into.begin());
    return Status();
  };
  return changed;
}

}  // namespace galley
