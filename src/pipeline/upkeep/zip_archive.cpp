#include "pipeline/upkeep/zip_archive.h"

#include <fmt/core.h>
#include <unzip.h>

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/files/scanner.h"
#include "pipeline/files/spelling.h"
#include "pipeline/new_source.h"
#include "steps/input_limits.h"

namespace galley {
namespace {

/// minizip reads through this, since its own calls do not take every path on Windows.
struct ZipBytes {
  ByteSpan bytes;
  std::uint64_t at = 0;
  bool ran_out = false;  ///< minizip takes the missing end of an index for zeros.

  static ZipBytes& Of(void* self) { return *static_cast<ZipBytes*>(self); }

  zlib_filefunc64_def Calls() {
    zlib_filefunc64_def calls{.opaque = this};
    calls.zopen64_file = [](void* self, const void*, int) { return self; };
    calls.ztell64_file = [](void* self, void*) -> ZPOS64_T { return Of(self).at; };
    calls.zclose_file = [](void*, void*) { return 0; };
    calls.zerror_file = calls.zclose_file;
    calls.zread_file = [](void* self, void*, void* out, uLong size) -> uLong {
      ZipBytes& file = Of(self);
      const std::size_t count = std::min<std::uint64_t>(size, file.bytes.size() - file.at);
      if (count > 0) std::memcpy(out, &file.bytes[file.at], count);
      file.at += count;
      file.ran_out = file.ran_out || count < size;
      return static_cast<uLong>(count);
    };
    calls.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) -> long {
      ZipBytes& file = Of(self);
      const std::uint64_t end = file.bytes.size();
      const std::uint64_t from = origin == ZLIB_FILEFUNC_SEEK_CUR ? file.at : 0;
      const std::uint64_t to = offset + (origin == ZLIB_FILEFUNC_SEEK_END ? end : from);
      if (to <= end) file.at = to;
      return to <= end ? 0 : -1;
    };
    return calls;
  }
};

struct ZipEntry {
  VirtualPath place;
  std::uint64_t size = 0;
  unz64_file_pos position{};
};

Error DamagedZip(std::string_view what) {
  return Invalid(fmt::format("{} is damaged or cut short", what), "download or zip it again");
}

/// A name that is not UTF-8 is in code page 437, says the format.
std::string NameInUtf8(const std::string& name) {
  constexpr std::u16string_view kUpperHalf =
      u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
      u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";
  static_assert(kUpperHalf.size() == 128);
  if (ValidUtf8(name) == name) return name;
  std::string text;
  for (const char letter : name) {
    const auto code = static_cast<std::uint8_t>(letter);
    AppendUtf8(code < 128 ? char32_t{code} : kUpperHalf[code - 128U], text);
  }
  return text;
}

/// Nothing for a folder or clutter.
Result<std::optional<VirtualPath>> PlaceOf(std::string name, const unz_file_info64& info) {
  constexpr uLong kUnixType = 0170000;
  constexpr uLong kUnixLink = 0120000;
  std::ranges::replace(name, '\\', '/');
  const std::string quoted = '"' + name + '"';
  const std::optional<VirtualPath> place = VirtualPath::Parse(Composed(name));
  if (!place || ('/' + name + '/').find("/../") != std::string::npos || name.find(':') == 1)
    return Invalid(quoted + " would land outside the archive's folder", "do not trust this archive");
  if (name.find(':') != std::string::npos)
    return Invalid(quoted + " has a colon, which on Windows names a hidden stream",
                   "rename it, and zip the files again");
  if (std::ranges::any_of(name, [](char letter) { return static_cast<std::uint8_t>(letter) < ' '; }))
    return Invalid("an entry has a control character in its name", "rename it, and zip the files again");
  if (name.ends_with('/') || place->IsRoot() || IsClutter(*place)) return std::nullopt;
  if ((info.external_fa >> 16U & kUnixType) == kUnixLink)
    return Invalid(quoted + " is a link", "zip the file itself");
  if ((info.flag & 1U) != 0) return Unsupported(quoted + " has a password", "unzip it, and import the files");
  if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
    return Unsupported(quoted + " is compressed by another method than Deflate",
                       "unzip it, and import the files");
  return place;
}

Result<std::vector<ZipEntry>> ListZip(unzFile zip, ByteSize limit) {
  std::vector<ZipEntry> entries;
  std::uint64_t room = limit.bytes;
  unz_global_info64 whole{};
  if (unzGetGlobalInfo64(zip, &whole) != UNZ_OK) return DamagedZip("its index");
  for (std::uint64_t index = 0; index < whole.number_entry; ++index) {
    unz_file_info64 info{};
    ZipEntry entry;
    if ((index == 0 ? unzGoToFirstFile(zip) : unzGoToNextFile(zip)) != UNZ_OK ||
        unzGetCurrentFileInfo64(zip, &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
      return DamagedZip("its index");
    std::string name(info.size_filename, '\0');
    if (unzGetCurrentFileInfo64(zip, &info, name.data(), info.size_filename, nullptr, 0, nullptr, 0) !=
            UNZ_OK ||
        unzGetFilePos64(zip, &entry.position) != UNZ_OK)
      return DamagedZip("its index");
    GALLEY_ASSIGN(const std::optional<VirtualPath> place, PlaceOf(NameInUtf8(name), info));
    if (!place) continue;
    if (info.uncompressed_size > room)
      return PastLimit("unpacks to too many MiB", "zip_mib", limit.bytes >> 20U, "split it");
    room -= info.uncompressed_size;
    entry.place = *place;
    entry.size = info.uncompressed_size;
    entries.push_back(std::move(entry));
  }
  std::ranges::stable_sort(entries, {}, &ZipEntry::place);
  return entries;
}

/// Grows as bytes come, since the size in the index may be a lie.
Result<Bytes> ReadZipEntry(unzFile zip, const ZipEntry& entry) {
  constexpr std::uint64_t kPiece = 1U << 20U;
  const Error damaged = DamagedZip('"' + entry.place.Text() + '"');
  if (unzGoToFilePos64(zip, &entry.position) != UNZ_OK || unzOpenCurrentFile(zip) != UNZ_OK) return damaged;
  Bytes bytes;
  while (bytes.size() < entry.size) {
    const std::size_t have = bytes.size();
    const auto wanted = static_cast<unsigned>(std::min(kPiece, entry.size - have));
    bytes.resize(have + wanted);
    if (unzReadCurrentFile(zip, &bytes[have], wanted) != static_cast<int>(wanted)) return damaged;
  }
  // Closing compares the checksum.
  if (unzCloseCurrentFile(zip) != UNZ_OK) return damaged;
  return bytes;
}

}  // namespace

Result<std::vector<OutsideFile>> UnpackZip(const DiskPath& archive, const DiskPath& folder, ByteSize limit) {
  GALLEY_ASSIGN(const std::unique_ptr<Mapping> mapping, MapFile(archive));
  ZipBytes file{mapping->View()};
  zlib_filefunc64_def calls = file.Calls();
  const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen2_64("", &calls), unzClose);
  if (!zip || file.ran_out)
    return Invalid("is not a zip archive, or is cut short", "download or zip it again");

  GALLEY_ASSIGN(const std::vector<ZipEntry> entries, ListZip(zip.get(), limit));
  const std::unique_ptr<Mount> mount = MountFolder(folder);
  std::vector<OutsideFile> files;
  for (const ZipEntry& entry : entries) {
    GALLEY_ASSIGN(const Bytes bytes, ReadZipEntry(zip.get(), entry));
    const Result<bool> is_new = WriteNewFile(*mount, entry.place, bytes);
    if (!is_new && is_new.GetError().code != ErrorCode::kSystem)
      return Invalid("has two entries that would both be \"" + entry.place.Text() + '"',
                     "zip the files again");
    GALLEY_TRY(is_new);
    if (*is_new) files.push_back({folder / entry.place.Text(), entry.place});
  }
  return files;
}

}  // namespace galley
