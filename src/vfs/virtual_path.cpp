#include "vfs/virtual_path.h"

#include <algorithm>

#include "base/text.h"

namespace galley {
namespace {

bool IsAbsolute(std::string_view text) {
  const auto is_slash = [&](std::size_t at) {
    return at < text.size() && (text[at] == '/' || text[at] == '\\');
  };
  return is_slash(0) || (is_slash(2) && text[1] == ':');
}

}  // namespace

std::optional<VirtualPath> VirtualPath::Resolve(std::string_view relative) const {
  if (IsAbsolute(relative) || relative.find('\0') != std::string_view::npos) return std::nullopt;
  VirtualPath path = *this;
  while (!relative.empty()) {
    const std::string_view name = relative.substr(0, relative.find_first_of("/\\"));
    relative.remove_prefix(std::min(name.size() + 1, relative.size()));
    if (name == "..") {
      if (path.IsRoot()) return std::nullopt;
      path = path.Parent();
    } else if (!name.empty() && name != ".") {
      path = path.Child(name);
    }
  }
  return path;
}

VirtualPath VirtualPath::Child(std::string_view name) const {
  VirtualPath child;
  child.text_.reserve(text_.size() + 1 + name.size());
  if (!IsRoot()) child.text_.append(text_).push_back('/');
  child.text_ += name;
  return child;
}

VirtualPath VirtualPath::Parent() const {
  const std::size_t slash = text_.rfind('/');
  return slash == std::string::npos ? VirtualPath() : Trusted(text_.substr(0, slash));
}

std::string VirtualPath::Extension() const {
  const std::string_view name = Name();
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? std::string() : AsciiLower(name.substr(dot + 1));
}

bool VirtualPath::IsWithin(const VirtualPath& folder) const {
  if (folder.IsRoot()) return true;
  return text_.starts_with(folder.text_) &&
         (text_.size() == folder.text_.size() || text_[folder.text_.size()] == '/');
}

std::string VirtualPath::RelativeTo(const VirtualPath& folder) const {
  std::string way;
  VirtualPath common = folder;
  for (; !IsWithin(common); common = common.Parent()) way += "../";
  return way + text_.substr(std::min(common.IsRoot() ? 0 : common.text_.size() + 1, text_.size()));
}

}  // namespace galley
