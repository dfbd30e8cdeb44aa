// Text and paths between UTF-8 and the UTF-16 that the system takes.
#pragma once

#include <windows.h>

#include <string>
#include <string_view>

#include "platform/disk_path.h"

namespace galley::win32 {

std::wstring Wide(std::string_view text);
std::string Narrow(std::wstring_view text);

/// Absolute and behind `\\?\`, so it may be of any length, and "nul" or "a." is a name like any other.
std::wstring SystemPath(const DiskPath& path);

/// Absolute with no prefix, as other programs expect it.
std::wstring PlainPath(const DiskPath& path);

DiskPath FromSystemPath(std::wstring_view path);

/// For a call that fills a buffer and returns the length, or at least the buffer's size if that is too small.
/// Empty if it fails.
template <typename Call>
std::wstring FilledBy(Call call) {
  std::wstring text(MAX_PATH, L'\0');
  while (true) {
    const DWORD size = call(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = size < text.size();
    text.resize(fits ? size : 2 * std::size_t{size});
    if (fits) return text;
  }
}

}  // namespace galley::win32
