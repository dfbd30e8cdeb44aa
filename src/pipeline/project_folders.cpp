#include "pipeline/project_folders.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "pipeline/config/settings_file.h"
#include "steps/setting_text.h"

namespace galley {

Result<DiskPath> FindProjectFolder(const DiskPath& given) {
  GALLEY_ASSIGN(DiskPath root, RealPath(given));
  GALLEY_ASSIGN(const FileInfo info, StatFile(root));
  if (info.type != FileType::kFolder)
    return Invalid(given.Text() + " is not a folder", "name the folder that holds the project's files");
  return root;
}

DiskPath GameDataFolder(const DiskPath& root, const PlatformName& platform) {
  return root / kOutputFolder / ToString(platform);
}

DiskPath RegistryPath(const DiskPath& root, const PlatformName& platform) {
  return root / kStateFolder / fmt::format("registry-{}.db", ToString(platform));
}

DiskPath StoreFolder(const DiskPath& root) {
  return root / kStateFolder / "store";
}

std::vector<std::string> PlatformsWithStateFile(const DiskPath& root, std::string_view prefix,
                                                std::string_view suffix) {
  std::vector<std::string> platforms;
  const auto listing = ListFolder(root / kStateFolder);
  for (std::size_t i = 0; listing && i < (*listing)->Count(); ++i) {
    const std::string_view name = (*listing)->Name(i);
    if (name.size() > prefix.size() + suffix.size() && name.starts_with(prefix) && name.ends_with(suffix))
      platforms.emplace_back(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()));
  }
  std::sort(platforms.begin(), platforms.end());
  return platforms;
}

Result<ProjectConfig> ReadConfig(const Mount& sources) {
  const Result<FileContent> file = ReadSettingsFile(sources, VirtualPath().Child(kConfigFile));
  if (!file && file.GetError().code == ErrorCode::kNotFound) return ProjectConfig{};
  if (!file) return file.GetError();
  Result<ProjectConfig> config = ProjectConfig::Parse(AsText(file->bytes));
  if (!config) return InConfigFile(config.GetError());
  return config;
}

Error InConfigFile(const Error& error) {
  return Within(error.line > 0 ? fmt::format("{}:{}", kConfigFile, error.line) : std::string(kConfigFile),
                error);
}

}  // namespace galley
