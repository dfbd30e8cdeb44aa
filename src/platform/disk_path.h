#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace galley {

/// A path as the operating system takes it, in UTF-8. Unlike std::filesystem::path it is not parsed when it
/// is made, which matters when a scan makes 100,000.
class DiskPath {
 public:
  DiskPath() = default;
  explicit DiskPath(std::string text) : text_(std::move(text)) {}

  const std::string& Text() const { return text_; }
  bool IsEmpty() const { return text_.empty(); }
  bool IsAbsolute() const { return text_.starts_with('/'); }

  DiskPath operator/(std::string_view relative) const {
    std::string joined;
    joined.reserve(text_.size() + 1 + relative.size());
    joined += text_;
    if (!relative.empty() && !text_.empty() && text_.back() != '/') joined += '/';
    joined += relative;
    return DiskPath(std::move(joined));
  }

  DiskPath Parent() const {
    const std::size_t slash = text_.rfind('/');
    if (slash == std::string::npos) return DiskPath(".");
    return DiskPath(text_.substr(0, slash == 0 ? 1 : slash));
  }

  std::string_view Name() const { return std::string_view(text_).substr(text_.rfind('/') + 1); }

  friend bool operator==(const DiskPath&, const DiskPath&) = default;

 private:
  std::string text_;
};

}  // namespace galley
