// The bytes of a .pak, which is either one part of a group or a patch for a group. Little-endian.
//
//   PakHeader
//   PakGroupRecord[group_count]             sorted by name; only in main.pak and in patches for main
//   PakOutsideReference[reference_count]    sorted by id
//   a manifest                              of the assets in this pak, and in a patch of those that have left
//                                           its group; padded to 8
//   PakContent[content_count]               sorted by hash
//   PakChunk[chunk_count]                   the runs that contents point to
//   PakChunkForm[chunk_count]               one for each chunk
//   the chunks' bytes                       in load order; a raw content starts at a multiple of 16
//
// All but the chunks' bytes is the index. It comes first, so that a pak that is cut short loses only its last
// assets. Mounting checks all of it up to the end of the manifest. The last three tables need no check of
// their own then, because a chunk's checksum covers its place in them.
//
// A group's *content hash* covers all that a game can see of the group. A *build hash* covers the names and
// the content hashes of all groups. main.pak records those content hashes, and so decides which paks of the
// other groups may be mounted with it. A group stores all the bytes of its own assets, so it depends on no
// other group's files.
//
// Version 3 has no tiles of ASTC blocks.
//
// Version 2 also has no table of forms, so each of its chunks holds a run of bytes.
//
// Version 1 also has a header of 152 bytes and neither of the first two tables. It has no content hashes:
// every pak and patch carries the hash of the whole build, one patch covers all groups, and a group may rely
// on bytes in main.pak.
#pragma once

#include <array>
#include <cstdint>

#include "base/hash.h"
#include "formats/format_tag.h"
#include "galley/asset_id.h"

namespace galley {

inline constexpr FormatTag kPakTag = {{'G', 'P', 'A', 'K'}, 4};
inline constexpr std::string_view kPakSuffix = ".pak";

/// The group that every installation has.
inline constexpr std::string_view kMainGroup = "main";

/// No chunk is larger once decoded, and none crosses from one slice into the next.
inline constexpr std::uint32_t kLargestChunk = 256 * 1024;
inline constexpr std::uint32_t kRawAlignment = 16;

enum class PakCodec : std::uint32_t {
  kRaw,
  kZstd,
  kLz4,
  kBlocks,  ///< Each chunk that is not raw starts with a `ChunkMethod`.
};

/// How a chunk of the codec `kBlocks` is compressed.
enum class ChunkMethod : std::uint8_t {
  kZstd,

  /// A byte gives the size of a block. Then zstd holds the first byte of every block, the second of every
  /// block, and so on.
  kBytePlanes,

  /// A byte gives the `BlockEncoding`, and the tile follows. blocks/tile.h has its bytes.
  kTile,
};

/// A group's name, padded with zeros.
struct PakGroupName {
  std::array<char, 32> padded{};

  static PakGroupName Of(std::string_view text) {
    PakGroupName name;
    text.copy(name.padded.data(), name.padded.size());
    return name;
  }
  std::string_view Text() const {
    const std::string_view text(padded.data(), padded.size());
    return text.substr(0, text.find('\0'));
  }
};

/// Where a pak belongs among others.
struct PakIdentity {
  /// What a player has once this pak is mounted. In main.pak, in a patch for main and in version 1, that is a
  /// build hash. Otherwise it is the content hash of the group.
  Hash state;
  Hash base;           ///< The state that a patch applies to. Zero in any other pak.
  PakGroupName group;  ///< Empty in a patch of version 1.
  std::uint32_t part = 0;
  std::uint32_t part_count = 1;  ///< Of the group.

  bool IsPatch() const { return !base.IsZero(); }

  /// A patch of version 1 counts as a patch for main, because every player gets it.
  std::string_view Group() const { return group.Text().empty() ? kMainGroup : group.Text(); }
  bool IsMain() const { return Group() == kMainGroup; }
};

struct PakHeader {
  FormatTag tag = kPakTag;
  Hash checksum;  ///< Of the rest of the header.
  PakIdentity identity;
  Hash manifest_checksum;  ///< As the manifest's own header has it.
  Hash tables_checksum;    ///< Of the contents, the chunks and their forms.
  std::uint64_t file_size = 0;
  std::uint64_t manifest_size = 0;
  std::uint32_t content_count = 0;
  std::uint32_t chunk_count = 0;

  // Version 1 ends here.

  /// The same in all parts of a group. It covers the group's content, and which part holds each asset, so
  /// parts can be mounted together exactly if they have the same value. Zero in a patch.
  Hash split;
  Hash groups_checksum;  ///< Of the group records and the outside references.
  std::uint32_t group_count = 0;
  std::uint32_t reference_count = 0;

  static constexpr std::size_t kSizeInVersion1 = 152;

  std::size_t StoredSize() const { return tag.version == 1 ? kSizeInVersion1 : sizeof(*this); }
  Hash RightChecksum() const {
    return Hash::Of(ByteSpan(reinterpret_cast<const std::uint8_t*>(this), StoredSize())
                        .subspan(sizeof(tag) + sizeof(checksum)));
  }
};
static_assert(sizeof(PakHeader) == 192);

/// What a build holds in one of its groups other than main.
struct PakGroupRecord {
  PakGroupName name;
  Hash content;

  /// In a patch, the group's content hash in the build that the patch applies to, if that build has the
  /// group. This is how a pak of version 1, which has no content hash, gets one.
  Hash base_content;
};
static_assert(sizeof(PakGroupRecord) == 64);

/// An asset that this pak's assets refer to on demand, and that is in another group which a player may lack.
/// A patch lists those of its whole group.
struct PakOutsideReference {
  AssetId id;
  PakGroupName group;
};
static_assert(sizeof(PakOutsideReference) == 48);

/// The cooked bytes of every asset whose output has this hash.
struct PakContent {
  Hash output;
  std::uint32_t first_chunk = 0;
  std::uint32_t chunk_count = 0;
  PakCodec codec = PakCodec::kRaw;
  std::uint32_t unused = 0;
};
static_assert(sizeof(PakContent) == 32);

struct PakChunk {
  std::uint64_t offset = 0;       ///< In the pak.
  std::uint64_t checksum = 0;     ///< See ChunkChecksum.
  std::uint32_t stored_size = 0;  ///< If it equals `size` the chunk is raw, whatever the content's codec.
  std::uint32_t size = 0;
};
static_assert(sizeof(PakChunk) == 24);

/// Chunks follow each other in *bands*, each of which covers a run of the content's bytes. That run is seen
/// as rows of equal length, and the band's chunks lie side by side in them, as the tiles of a picture do.
struct PakChunkForm {
  std::uint16_t rows = 1;
  std::uint8_t joins_band = 0;  ///< 1 if the chunk is in the band of the chunk before it.

  /// 1 if the stored bytes start with a `PakInheritance`. Only a patch has such chunks.
  std::uint8_t is_inherited = 0;
};
static_assert(sizeof(PakChunkForm) == 4);

inline constexpr std::size_t kMostChunksInBand = 64;

/// Says that a chunk's decoded bytes are also in the content `base`, which a pak below the patch holds. They
/// are named by their place, because players may have that content cut and compressed in different ways. If
/// the chunk has more stored bytes, they are a zstd frame of its differences: the exclusive-or of its rows
/// with those of the base.
struct PakInheritance {
  Hash base;
  std::uint64_t offset =
      0;  ///< Of the first row. The others follow as far apart as they do in the chunk's own band.
};
static_assert(sizeof(PakInheritance) == 24);

}  // namespace galley
