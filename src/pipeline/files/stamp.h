#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "base/byte_io.h"
#include "base/hash.h"
#include "platform/files.h"

namespace galley {

/// A digest of a file's size, times and inode. It only ever skips hashing.
enum class Stamp : std::uint64_t {
  kNone,    ///< There is no file.
  kUnsure,  ///< Equal to no file's stamp, so the file is read again.
};

inline Stamp StampOf(const FileInfo& info) {
  const std::array<std::uint64_t, 4> facts = {
      info.size.bytes, info.inode, static_cast<std::uint64_t>(info.modified.time_since_epoch().count()),
      static_cast<std::uint64_t>(info.changed.time_since_epoch().count())};
  return Stamp{Hash::Of(BytesOf(std::span<const std::uint64_t>(facts))).Short() | 2U};
}

/// A write within the same clock tick leaves the stamp unchanged, so a young file's stamp proves nothing.
/// `now` is from before the file was examined.
inline bool IsYoung(const FileInfo& info, FileTime now) {
  using namespace std::chrono_literals;
  const bool whole_seconds = info.changed.time_since_epoch() % 1s == 0ns;
  return info.changed > now - (whole_seconds ? 3000ms : 25ms);
}

inline Stamp TrustedStampOf(const FileInfo& info, FileTime now) {
  return IsYoung(info, now) ? Stamp::kUnsure : StampOf(info);
}

inline FileTime Now() {
  return std::chrono::system_clock::now();
}

}  // namespace galley
