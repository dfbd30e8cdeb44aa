#include "platform/disk_path.h"

namespace galley {

std::string_view DiskPath::Root() const {
  const std::string_view text = text_;
  if (kIsWindows && text.starts_with("//")) {
    const std::size_t share = text.find('/', 2);
    const std::size_t end = share == std::string_view::npos ? share : text.find('/', share + 1);
    return end == std::string_view::npos ? text : text.substr(0, end + 1);
  }
  const auto is_letter = [](char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); };
  const std::size_t drive = kIsWindows && text.size() >= 2 && text[1] == ':' && is_letter(text[0]) ? 2 : 0;
  return text.substr(0, text.substr(drive).starts_with('/') ? drive + 1 : drive);
}

DiskPath DiskPath::Parent() const {
  const std::string_view root = Root();
  const std::size_t slash = text_.rfind('/');
  if (slash != std::string::npos && slash >= root.size()) return DiskPath(text_.substr(0, slash));
  return DiskPath(root.empty() ? "." : std::string(root));
}

std::string_view DiskPath::Name() const {
  return std::string_view(text_).substr(std::max(text_.rfind('/') + 1, Root().size()));
}

}  // namespace galley
