// The bytes of a .pak. Little-endian, and usable straight from a mapping.
//
//   PakHeader
//   a manifest                    of the assets in this pak, and in a patch of those removed; padded to 8
//   PakContent[content_count]     sorted by hash
//   PakChunk[chunk_count]         the runs that contents point to
//   the chunks' bytes             in load order; a raw content starts at a multiple of 16
//
// The index comes first, so that a pak that is cut short loses only its last assets. Mounting checks the
// header and the manifest. The two tables need no check of their own then, because a chunk's checksum covers
// its place in them.
#pragma once

#include <array>
#include <cstdint>

#include "base/hash.h"
#include "formats/format_tag.h"

namespace galley {

inline constexpr FormatTag kPakTag = {{'G', 'P', 'A', 'K'}, 1};
inline constexpr std::string_view kPakSuffix = ".pak";

/// The group that every installation has.
inline constexpr std::string_view kMainGroup = "main";

/// No chunk is larger once decoded, and none crosses from one slice into the next.
inline constexpr std::uint32_t kLargestChunk = 256 * 1024;
inline constexpr std::uint32_t kRawAlignment = 16;

enum class PakCodec : std::uint32_t { kRaw, kZstd, kLz4 };

/// Where a pak belongs among others.
struct PakIdentity {
  Hash build;  ///< Of all that a game can see in the build that this pak is part of, or that this patch leads
               ///< to.
  Hash base;   ///< The build that a patch applies to. Zero in any other pak.
  std::array<char, 32> group{};  ///< Padded with zeros. Empty in a patch.
  std::uint32_t part = 0;
  std::uint32_t part_count = 1;  ///< Of the group.

  bool IsPatch() const { return !base.IsZero(); }
  std::string_view Group() const {
    const std::string_view padded(group.data(), group.size());
    return padded.substr(0, padded.find('\0'));
  }
};

struct PakHeader {
  FormatTag tag = kPakTag;
  Hash checksum;  ///< Of the rest of the header.
  PakIdentity identity;
  Hash manifest_checksum;  ///< As the manifest's own header has it.
  Hash tables_checksum;
  std::uint64_t file_size = 0;
  std::uint64_t manifest_size = 0;
  std::uint32_t content_count = 0;
  std::uint32_t chunk_count = 0;

  Hash RightChecksum() const {
    return Hash::Of(ByteSpan(reinterpret_cast<const std::uint8_t*>(this), sizeof(*this))
                        .subspan(sizeof(tag) + sizeof(checksum)));
  }
};
static_assert(sizeof(PakHeader) == 152);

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

}  // namespace galley
