#include "pipeline/project_folders.h"

#include <fmt/core.h>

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

DiskPath GameDataFolder(const DiskPath& root, Platform platform) {
  return root / kOutputFolder / ToString(platform);
}

DiskPath RegistryPath(const DiskPath& root, Platform platform) {
  return root / kStateFolder / fmt::format("registry-{}.db", ToString(platform));
}

DiskPath StoreFolder(const DiskPath& root) {
  return root / kStateFolder / "store";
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
