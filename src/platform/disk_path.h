#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "platform/traits.h"

namespace galley {

/// A path as the operating system takes it, in UTF-8. Unlike std::filesystem::path it is not parsed when it
/// is made, which matters when a scan makes 100,000. Its separator is `/` on every system.
class DiskPath {
 public:
  DiskPath() = default;
  explicit DiskPath(std::string text) : text_(std::move(text)) {
    if constexpr (kIsWindows) std::replace(text_.begin(), text_.end(), '\\', '/');
  }

  const std::string& Text() const { return text_; }
  bool IsEmpty() const { return text_.empty(); }

  DiskPath operator/(std::string_view relative) const {
    std::string joined;
    joined.reserve(text_.size() + 1 + relative.size());
    joined += text_;
    if (!relative.empty() && !text_.empty() && text_.back() != '/') joined += '/';
    joined += relative;
    return DiskPath(std::move(joined));
  }

  /// "/", and on Windows also "C:/", "C:" or "//server/share/". Empty if it starts with none.
  std::string_view Root() const;

  /// Whether it has a root, so that it cannot be joined to a folder.
  bool IsAbsolute() const { return !Root().empty(); }

  /// A root is its own parent.
  DiskPath Parent() const;
  std::string_view Name() const;

  friend bool operator==(const DiskPath&, const DiskPath&) = default;

 private:
  std::string text_;
};

}  // namespace galley
