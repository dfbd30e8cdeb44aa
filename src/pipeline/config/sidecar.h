// The <source>.meta file. docs/settings.md is its manual. It is only ever edited as text, so that a person's
// comments, order and line endings stay.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/project_names.h"
#include "pipeline/config/setting_entry.h"
#include "steps/key_fields.h"
#include "vfs/virtual_path.h"

namespace galley {

/// Returns where the sidecar of `source` usually is. `FileTable::SidecarOnDisk` says where it really is.
inline VirtualPath SidecarPath(const VirtualPath& source, std::string_view suffix = kSidecarSuffix) {
  return VirtualPath::Trusted(source.Text() + std::string(suffix));
}

inline bool IsSidecar(const VirtualPath& path) {
  return !SidecarSuffixOf(path.Text()).empty();
}

/// Returns `path` without its sidecar suffix, or `path` itself if it is no sidecar.
inline VirtualPath SourceOfSidecar(VirtualPath path) {
  std::string text = std::move(path).TakeText();
  text.resize(text.size() - SidecarSuffixOf(text).size());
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
  std::vector<WrittenRule> rules;  ///< Settings for the sub-assets that their patterns name.
  std::optional<Error> error;      ///< Why the sidecar cannot be used. The rest is then empty.

  bool HasNames() const { return !name.empty() || !aliases.empty(); }
  bool IsEmpty() const {
    return !HasNames() && renames.empty() && settings.empty() && rules.empty() && !error;
  }
};

void Fields(auto& visit, Is<SidecarChoices::Rename> auto& rename) {
  visit(rename.now, rename.was);
}

void Fields(auto& visit, Is<SidecarChoices> auto& choices) {
  visit(choices.name, choices.aliases, choices.renames, choices.settings, choices.rules, choices.error);
}

struct Sidecar {
  std::optional<AssetId> id;
  SidecarChoices choices;
};

/// A fault is reported in `choices.error`, along with the id if that could still be read.
Sidecar ParseSidecar(std::string_view text);

/// Describes every key that a sidecar may have.
std::vector<KeySpec> SidecarKeys();

std::string NewSidecarText(AssetId id);

/// Returns `text` with its id set or replaced.
Result<std::string> WithId(std::string_view text, AssetId id);

/// Returns `text` with a setting of the whole source set or replaced. `value` is TOML, and `name` a bare key.
Result<std::string> WithSetting(std::string_view text, std::string_view name, std::string_view value);

/// Returns `text` with `added` among its aliases, and `dropped` not among them.
Result<std::string> WithAlias(std::string_view text, std::string_view added, std::string_view dropped);

}  // namespace galley
