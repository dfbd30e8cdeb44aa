#pragma once

#include "formats/pak_view.h"
#include "platform/folder_update.h"

namespace galley {

/// Chunks that are to be copied into a pak. Their bounds have been checked.
struct SourcedContent {
  StoredContent content;
  ReadStored read;
  std::string_view origin;  ///< The file that `read` reads, for an error.
};

struct PakRecipe {
  PakIdentity identity;
  Hash split;
  std::vector<PakGroupRecord> groups;
  std::vector<PakOutsideReference> outside_references;  ///< Sorted by id.
  std::vector<ManifestAsset> assets;
  std::vector<AssetId> removals;
  std::vector<SourcedContent> contents;  ///< In the order in which they are to lie.
};

/// The most that each adds to the size of a pak.
ByteSize RoomForHeaders(std::size_t group_count);
ByteSize RoomFor(const ManifestAsset& asset);
ByteSize RoomFor(const StoredContent& content);

/// Returns the pak's size. Each chunk is checked as it is copied, because its file may have changed.
Result<ByteSize> WritePak(const PakRecipe& recipe, DraftFile& file);

}  // namespace galley
