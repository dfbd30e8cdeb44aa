// Reduces a changed asset to the chunks that a player does not have yet.
#pragma once

#include "base/byte_io.h"
#include "pack/pak_writer.h"

namespace galley {

/// The version of an asset that a player has.
struct OldVersion {
  Hash output;
  Bytes bytes;
  std::vector<ByteSize> slice_ends;
};

/// The chunks of a new version, of which those that the old version holds, or nearly holds, are inherited
/// from it.
class ChangedChunks {
 public:
  /// `bytes` are the decoded bytes of `whole`, which must inherit nothing itself.
  ChangedChunks(SourcedContent whole, ByteSpan bytes, std::span<const ByteSize> slice_ends,
                const OldVersion& old);

  /// The result points into this object.
  SourcedContent Content() const;

 private:
  SourcedContent whole_;
  std::vector<PakChunk> chunks_;
  std::vector<PakChunkForm> forms_;

  /// The stored bytes of the inherited chunks. Their offsets count as if these followed the file of the whole
  /// content.
  ByteWriter inherited_;
};

}  // namespace galley
