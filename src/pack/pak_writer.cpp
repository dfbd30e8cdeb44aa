#include "pack/pak_writer.h"

#include <algorithm>
#include <cassert>

#include "base/byte_io.h"
#include "base/try.h"

namespace galley {
namespace {

constexpr std::size_t kWriteSize = std::size_t{1} << 20U;
constexpr std::size_t kIndexBytesPerChunk = sizeof(PakChunk) + sizeof(PakChunkForm);

std::uint64_t PaddingBefore(const StoredContent& content, std::uint64_t offset) {
  return content.codec == PakCodec::kRaw ? (kRawAlignment - offset % kRawAlignment) % kRawAlignment : 0;
}

/// All that comes before the chunks' bytes.
Bytes MakeIndex(const PakRecipe& recipe) {
  assert(std::ranges::is_sorted(recipe.outside_references, {}, &PakOutsideReference::id));
  const Bytes manifest = WriteManifest(recipe.assets, recipe.removals);
  PakHeader header{.identity = recipe.identity,
                   .manifest_checksum = LoadAt<ManifestHeader>(manifest, 0).checksum,
                   .manifest_size = manifest.size(),
                   .content_count = static_cast<std::uint32_t>(recipe.contents.size()),
                   .split = recipe.split,
                   .group_count = static_cast<std::uint32_t>(recipe.groups.size()),
                   .reference_count = static_cast<std::uint32_t>(recipe.outside_references.size())};
  for (const SourcedContent& each : recipe.contents)
    header.chunk_count += static_cast<std::uint32_t>(each.content.chunks.size());
  ByteWriter index;
  index.Write(header);
  index.Append(BytesOf(recipe.groups));
  index.Append(BytesOf(recipe.outside_references));
  header.groups_checksum = Hash::Of(index.View().subspan(sizeof(header)));
  index.Append(manifest);
  index.AlignTo(8);
  const std::size_t tables_start = index.Size();

  std::vector<PakContent> contents;
  std::vector<PakChunk> chunks;
  std::vector<PakChunkForm> forms;
  header.file_size =
      tables_start + header.content_count * sizeof(PakContent) + header.chunk_count * kIndexBytesPerChunk;
  for (const SourcedContent& each : recipe.contents) {
    const StoredContent& content = each.content;
    contents.push_back({content.output, static_cast<std::uint32_t>(chunks.size()),
                        static_cast<std::uint32_t>(content.chunks.size()), content.codec});
    header.file_size += PaddingBefore(content, header.file_size);
    for (std::size_t i = 0; i < content.chunks.size(); ++i) {
      chunks.emplace_back(content.chunks[i]).offset = header.file_size;
      forms.push_back(content.FormOf(i));
      header.file_size += content.chunks[i].stored_size;
    }
  }
  std::ranges::sort(contents, {}, &PakContent::output);
  index.Append(BytesOf(contents));
  index.Append(BytesOf(chunks));
  index.Append(BytesOf(forms));
  header.tables_checksum = Hash::Of(index.View().subspan(tables_start));
  header.checksum = header.RightChecksum();
  index.Overwrite(0, header);
  return index.Take();
}

}  // namespace

ByteSize RoomForHeaders(std::size_t group_count) {
  return {sizeof(PakHeader) + group_count * sizeof(PakGroupRecord) + sizeof(ManifestHeader) + 8};
}

ByteSize RoomFor(const ManifestAsset& asset) {
  return {sizeof(ManifestRow) + sizeof(ManifestNote) + asset.summary.size() +
          (1 + asset.aliases.size()) * sizeof(ManifestName) + asset.aliases.size_bytes() +
          asset.dependencies.size_bytes() + asset.on_demand_count * sizeof(PakOutsideReference) +
          asset.slices.size_bytes() + asset.name.size() + asset.kind.size() + asset.source.size()};
}

ByteSize RoomFor(const StoredContent& content) {
  return content.StoredSize() +
         ByteSize{sizeof(PakContent) + content.chunks.size() * kIndexBytesPerChunk + kRawAlignment};
}

Result<ByteSize> WritePak(const PakRecipe& recipe, DraftFile& file) {
  Bytes pending = MakeIndex(recipe);
  ByteSize written;
  const auto flush = [&] {
    written += {pending.size()};
    Status appended = file.Append(pending);
    pending.clear();
    return appended;
  };
  for (const auto& [content, read, origin] : recipe.contents) {
    pending.resize(pending.size() + PaddingBefore(content, written.bytes + pending.size()));
    ChunkWalk walk(content);
    while (const PlacedChunk* placed = walk.Next()) {
      const PakChunk& chunk = placed->chunk;
      pending.resize(pending.size() + chunk.stored_size);
      const std::span<std::uint8_t> stored = std::span(pending).last(chunk.stored_size);
      GALLEY_TRY(read(chunk.offset, stored));
      if (ChunkChecksum(placed->place, stored) != chunk.checksum)
        return Invalid(std::string(origin) + " changed while it was being read", "run the command again");
      if (pending.size() >= kWriteSize) GALLEY_TRY(flush());
    }
    assert(walk.IsDone());
  }
  GALLEY_TRY(flush());
  return written;
}

}  // namespace galley
