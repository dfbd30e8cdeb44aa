// Reads a pak of any version. pak_layout.h has the bytes.
#pragma once

#include "formats/manifest.h"
#include "formats/pak_chunks.h"

namespace galley {

/// The index of a pak. It holds no bytes of its own.
class PakView {
 public:
  /// Checks the header at the start of `start`. The fields that its version lacks are zero.
  static Result<PakHeader> ReadHeader(ByteSpan start);

  /// How many bytes `Open` needs from the start of a file that has this header.
  static Result<ByteSize> IndexSize(const PakHeader& header, ByteSize file_size);

  /// Checks everything up to the end of the manifest. `index` must be aligned to 8.
  static Result<PakView> Open(ByteSpan index, ByteSize file_size);
  static Result<PakView> Open(ByteSpan whole_file) { return Open(whole_file, {whole_file.size()}); }

  /// Fails for a pak that is cut short after its index, which opens all the same.
  Status CheckLength() const;
  Status CheckTables() const;

  bool IsVersion1() const { return header_.tag.version == 1; }
  const PakIdentity& Identity() const { return header_.identity; }
  const ManifestView& Manifest() const { return manifest_; }
  ByteSize Size() const { return file_size_; }

  /// The header's checksum, which depends on every other checksum in the file.
  const Hash& Checksum() const { return header_.checksum; }

  /// Whether this and `other` are parts of one group that can be mounted together.
  bool IsPartOfSameSplit(const PakView& other) const;

  std::span<const PakGroupRecord> Groups() const { return groups_; }

  /// Each returns null if the pak has no such entry.
  const PakGroupRecord* FindGroup(std::string_view name) const;
  const PakOutsideReference* FindOutsideReference(AssetId id) const;

  std::size_t ContentCount() const { return contents_.size(); }
  StoredContent ContentAt(std::size_t index) const;
  std::optional<StoredContent> FindContent(const Hash& output) const;

 private:
  PakHeader header_;
  std::span<const PakGroupRecord> groups_;
  std::span<const PakOutsideReference> references_;
  ManifestView manifest_;
  std::span<const PakContent> contents_;
  std::span<const PakChunk> chunks_;
  std::span<const PakChunkForm> forms_;
  ByteSize file_size_;
};

}  // namespace galley
