// The <source>.meta file. docs/settings.md is its manual. It is only ever edited as text, so that a person's
// comments, order and line endings stay.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/config/setting_entry.h"
#include "vfs/virtual_path.h"

namespace galley {

inline constexpr std::string_view kSidecarSuffix = ".meta";

inline VirtualPath SidecarPath(const VirtualPath& source) {
  return VirtualPath::Trusted(source.Text() + std::string(kSidecarSuffix));
}

inline bool IsSidecar(const VirtualPath& path) {
  return path.Text().ends_with(kSidecarSuffix);
}

/// `path` itself, if it is no sidecar.
inline VirtualPath SourceOfSidecar(VirtualPath path) {
  if (!IsSidecar(path)) return path;
  std::string text = std::move(path).TakeText();
  text.resize(text.size() - kSidecarSuffix.size());
  return VirtualPath::Trusted(std::move(text));
}

/// All that a sidecar says besides the id.
struct SidecarChoices {
  struct Rename {
    std::string now;  ///< "<kind>/<name>".
    std::string was;  ///< The name that the id comes from.
  };

  std::string name;
  std::vector<std::string> aliases;
  std::vector<Rename> renames;
  std::vector<SettingEntry> settings;
  std::optional<Error> error;  ///< Why the sidecar cannot be used. The rest is then empty.

  bool HasNames() const { return !name.empty() || !aliases.empty(); }
  bool IsEmpty() const { return !HasNames() && renames.empty() && settings.empty() && !error; }
};

void Fields(auto& visit, Is<SidecarChoices::Rename> auto& rename) {
  visit(rename.now, rename.was);
}

void Fields(auto& visit, Is<SidecarChoices> auto& choices) {
  visit(choices.name, choices.aliases, choices.renames, choices.settings, choices.error);
}

struct Sidecar {
  std::optional<AssetId> id;
  SidecarChoices choices;
};

/// A fault is reported in `choices.error`, along with the id if that could still be read.
Sidecar ParseSidecar(std::string_view text);

std::string NewSidecarText(AssetId id);

/// `text` with its id set or replaced.
Result<std::string> WithId(std::string_view text, AssetId id);

/// `text` with `added` among its aliases, and `dropped` not among them.
Result<std::string> WithAlias(std::string_view text, std::string_view added, std::string_view dropped);

}  // namespace galley
