#include "platform/win32/wide.h"

#include <algorithm>

namespace galley::win32 {
namespace {

constexpr std::wstring_view kLocalPrefix = LR"(\\?\)";
constexpr std::wstring_view kNetworkPrefix = LR"(\\?\UNC\)";

/// The absolute folder that `root`, the start of a path, stands for.
DiskPath Anchor(std::string_view root) {
  if (root.starts_with("//") || root.ends_with(":/")) return DiskPath(std::string(root));
  const std::wstring start = root.empty() ? L"." : Wide(root);
  return FromSystemPath(FilledBy(
      [&](wchar_t* into, DWORD size) { return GetFullPathNameW(start.c_str(), size, into, nullptr); }));
}

}  // namespace

std::wstring Wide(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  if (size > 0)
    wide.resize(
        static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

std::string Narrow(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  const auto size = static_cast<int>(text.size());
  if (size > 0) {
    narrow.resize(static_cast<std::size_t>(
        WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(), 3 * size, nullptr, nullptr)));
  }
  return narrow;
}

// The system is not asked to tidy the names: it would drop their last dots, and turn some into devices.
std::wstring PlainPath(const DiskPath& path) {
  DiskPath whole = Anchor(path.Root());
  for (std::string_view rest = std::string_view(path.Text()).substr(path.Root().size()); !rest.empty();) {
    std::string name(rest.substr(0, rest.find('/')));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    // After a colon comes a hidden stream of another file. This makes it a name that the system refuses.
    std::replace(name.begin(), name.end(), ':', '|');
    if (name != ".") whole = name == ".." ? whole.Parent() : whole / name;
  }
  std::wstring wide = Wide(whole.Text());
  std::replace(wide.begin(), wide.end(), L'/', L'\\');
  return wide;
}

std::wstring SystemPath(const DiskPath& path) {
  if (path.IsEmpty()) return {};
  std::wstring plain = PlainPath(path);
  if (plain.starts_with(kLocalPrefix)) return plain;
  return plain.starts_with(LR"(\\)") ? plain.replace(0, 2, kNetworkPrefix) : plain.insert(0, kLocalPrefix);
}

DiskPath FromSystemPath(std::wstring_view path) {
  if (path.starts_with(kNetworkPrefix)) return DiskPath("//" + Narrow(path.substr(kNetworkPrefix.size())));
  // A volume with no letter has no other name.
  if (path.starts_with(kLocalPrefix) && path.find(L':') == kLocalPrefix.size() + 1)
    path.remove_prefix(kLocalPrefix.size());
  return DiskPath(Narrow(path));
}

}  // namespace galley::win32
