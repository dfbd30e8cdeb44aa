// The bytes of assets.manifest and assets.overlay. Little-endian, and usable straight from a mapping.
//
//   ManifestHeader
//   ManifestRow[asset_count]      sorted by id
//   ManifestName[name_count]      sorted by hash
//   ManifestSlice[slice_count]    the runs that rows point to, each coarsest first
//   AssetName[alias_count]        the runs that rows point to
//   AssetId[dependency_count]     the runs that rows point to, each in slot order
//   AssetId[removal_count]        sorted; only in an overlay
//   ManifestNote[note_count]      what few rows have
//   char[text_size]               UTF-8 with no terminators, and summaries
//
// It holds no time or counter, so equal projects give equal bytes.
#pragma once

#include <cstdint>

#include "base/hash.h"
#include "formats/format_tag.h"
#include "galley/asset_id.h"
#include "galley/sliced_bytes.h"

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
  std::uint32_t slice_count = 0;
  std::uint32_t note_count = 0;
};
static_assert(sizeof(ManifestHeader) == 72);

inline constexpr std::size_t kManifestChecksumEnd = sizeof(FormatTag) + sizeof(Hash);

/// Consecutive items of one of the tables.
struct ManifestRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Says how an asset in the manifest relates to the present sources.
enum class Standing : std::uint32_t {
  kCurrent,
  kLastGood,  ///< Its source no longer cooks.
  kRetained,  ///< No source yields it, but another asset refers to it: a placeholder, or what a last good
              ///< version needs.
};

/// Of the sources and settings that an asset was cooked from, but not of the tools that cooked it.
enum class InputsDigest : std::uint64_t {};

/// An asset with no levels of detail has no slices listed. Otherwise they rise, and the last ends where it
/// does.
struct ManifestSlice {
  SliceInfo info;
  std::uint64_t checksum = 0;  ///< The first eight bytes of its hash.
};
static_assert(sizeof(ManifestSlice) == 24);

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
  ManifestRun slices;
  InputsDigest inputs{};
  std::uint32_t importer_version = 0;
  Standing standing = Standing::kCurrent;
  std::uint32_t on_demand_count = 0;  ///< How many of the last dependencies are not loaded with it.
  std::uint32_t note = 0;             ///< Counted from 1. Zero for none.
};
static_assert(sizeof(ManifestRow) == 128);

struct ManifestNote {
  ManifestRun summary;  ///< In a format of the asset's kind.
  ManifestRun failure;  ///< Of a last good version: why its source no longer cooks.
};
static_assert(sizeof(ManifestNote) == 16);

struct ManifestName {
  AssetName name;
  std::uint64_t row = 0;
};
static_assert(sizeof(ManifestName) == 16);

}  // namespace galley
