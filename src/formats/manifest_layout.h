// The bytes of assets.manifest and assets.overlay. Little-endian, and usable straight from a mapping.
//
//   ManifestHeader
//   ManifestRow[asset_count]      sorted by id
//   ManifestName[name_count]      sorted by hash
//   AssetName[alias_count]        the runs that rows point to
//   AssetId[dependency_count]     the runs that rows point to, each in slot order
//   AssetId[removal_count]        sorted; only in an overlay
//   char[text_size]               UTF-8, with no terminators
//
// It holds no time or counter, so equal projects give equal bytes.
#pragma once

#include <cstdint>

#include "base/hash.h"
#include "formats/format_tag.h"
#include "galley/asset_id.h"

namespace galley {

inline constexpr FormatTag kManifestTag = {{'G', 'M', 'A', 'N'}, 1};

struct ManifestHeader {
  FormatTag tag = kManifestTag;
  Hash checksum;  ///< Of all that follows this field.
  Hash base;      ///< In an overlay, the checksum of the manifest that it applies to. Otherwise zero.
  std::uint32_t asset_count = 0;
  std::uint32_t name_count = 0;
  std::uint32_t alias_count = 0;
  std::uint32_t dependency_count = 0;
  std::uint32_t removal_count = 0;
  std::uint32_t text_size = 0;
};
static_assert(sizeof(ManifestHeader) == 64);

inline constexpr std::size_t kManifestChecksumEnd = sizeof(FormatTag) + sizeof(Hash);

/// Consecutive items of one of the tables.
struct ManifestRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

enum class Standing : std::uint32_t {
  kCurrent,
  kLastGood,  ///< Its source no longer cooks.
  kRetained,  ///< No source yields it, but another asset refers to it: a placeholder, or what a last good
              ///< version needs.
};

struct ManifestRow {
  AssetId id;
  Hash source_fingerprint;
  Hash output;  ///< Of the cooked bytes. In hex, it is also their file's name.
  std::uint64_t size = 0;
  ManifestRun name;
  ManifestRun kind;
  ManifestRun source;
  ManifestRun aliases;
  ManifestRun dependencies;
  std::uint32_t importer_version = 0;
  Standing standing = Standing::kCurrent;
};
static_assert(sizeof(ManifestRow) == 104);

struct ManifestName {
  AssetName name;
  std::uint64_t row = 0;
};
static_assert(sizeof(ManifestName) == 16);

}  // namespace galley
