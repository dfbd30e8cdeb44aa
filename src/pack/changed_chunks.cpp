#include "pack/changed_chunks.h"

#include <algorithm>

#include "base/byte_io.h"

namespace galley {
namespace {

/// A chunk that is stored in fewer bytes than this is shipped again, since it then takes one read and not
/// two.
constexpr std::uint32_t kWorthInheriting = 128;

bool HasSameRows(ByteSpan bytes, const ChunkPlace& place, ByteSpan old_bytes, std::uint64_t old_offset) {
  if (!InBounds(old_offset, place.Reach(), old_bytes.size())) return false;
  for (std::size_t row = 0; row < place.rows; ++row) {
    if (std::memcmp(&bytes[place.offset + row * place.pitch], &old_bytes[old_offset + row * place.pitch],
                    place.RowSize()) != 0)
      return false;
  }
  return true;
}

/// Looks at the chunk's own offset, and where it would be if it had moved with the start or the end of its
/// slice.
std::optional<std::uint64_t> FindInOldVersion(ByteSpan bytes, std::span<const ByteSize> slice_ends,
                                              const ChunkPlace& place, const OldVersion& old) {
  std::vector<std::uint64_t> offsets = {place.offset, place.offset + old.bytes.size() - bytes.size()};
  const auto slice = static_cast<std::size_t>(std::ranges::upper_bound(slice_ends, ByteSize{place.offset}) -
                                              slice_ends.begin());
  for (const std::size_t end : {slice - 1, slice}) {
    if (end < std::min(slice_ends.size(), old.slice_ends.size()))
      offsets.push_back(place.offset + old.slice_ends[end].bytes - slice_ends[end].bytes);
  }
  const auto found = std::ranges::find_if(
      offsets, [&](std::uint64_t offset) { return HasSameRows(bytes, place, old.bytes, offset); });
  return found != offsets.end() ? std::optional(*found) : std::nullopt;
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
    const std::optional<std::uint64_t> offset = chunk.stored_size < kWorthInheriting
                                                    ? std::nullopt
                                                    : FindInOldVersion(bytes, slice_ends, placed->place, old);
    if (!offset) continue;
    ChunkPlace place = placed->place;
    place.is_inherited = form.is_inherited = 1;
    chunk.offset = whole_.content.file_size.bytes + BytesOf(inheritances_).size();
    chunk.stored_size = sizeof(PakInheritance);
    inheritances_.push_back({old.output, *offset});
    chunk.checksum = ChunkChecksum(place, BytesOf(inheritances_).last(sizeof(PakInheritance)));
  }
}

SourcedContent ChangedChunks::Content() const {
  SourcedContent changed = whole_;
  changed.content.chunks = chunks_;
  changed.content.forms = forms_;
  changed.content.file_size += {BytesOf(inheritances_).size()};
  changed.read = [this](std::uint64_t offset, std::span<std::uint8_t> into) {
    const std::uint64_t end_of_file = whole_.content.file_size.bytes;
    if (offset < end_of_file) return whole_.read(offset, into);
    std::ranges::copy(BytesOf(inheritances_).subspan(offset - end_of_file, into.size()), into.begin());
    return Status();
  };
  return changed;
}

}  // namespace galley
