#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace galley {

/// A place within a mount: names joined by `/`, none of them empty, `.` or `..`. So it cannot leave the
/// mount. The empty path is the mount's root.
class VirtualPath {
 public:
  VirtualPath() = default;

  /// Resolves `.` and `..`, and takes `\` for `/`. Nothing for an absolute path or one that climbs out.
  static std::optional<VirtualPath> Parse(std::string_view text) { return VirtualPath().Resolve(text); }

  /// For text that was a VirtualPath before, or a single file name.
  static VirtualPath Trusted(std::string text) {
    VirtualPath path;
    path.text_ = std::move(text);
    return path;
  }

  /// Like Parse, starting from this folder.
  std::optional<VirtualPath> Resolve(std::string_view relative) const;

  VirtualPath Child(std::string_view name) const;
  VirtualPath Parent() const;
  std::string_view Name() const { return std::string_view(text_).substr(text_.rfind('/') + 1); }

  /// In lower case, without the dot. Empty if there is none.
  std::string Extension() const;

  /// Whether this is `folder` or lies anywhere below it.
  bool IsWithin(const VirtualPath& folder) const;

  /// The way from `folder` to here, with `..` where needed.
  std::string RelativeTo(const VirtualPath& folder) const;

  const std::string& Text() const { return text_; }
  std::string TakeText() && { return std::move(text_); }
  bool IsRoot() const { return text_.empty(); }

  friend auto operator<=>(const VirtualPath&, const VirtualPath&) = default;

 private:
  std::string text_;
};

}  // namespace galley

template <>
struct std::hash<galley::VirtualPath> {
  std::size_t operator()(const galley::VirtualPath& path) const {
    return std::hash<std::string>()(path.Text());
  }
};
