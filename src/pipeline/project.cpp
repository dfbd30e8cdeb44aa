#include "pipeline/project.h"

#include <fmt/core.h>

#include "base/try.h"
#include "pipeline/config/settings_file.h"
#include "pipeline/store/hash_path.h"
#include "steps/setting_text.h"

namespace galley {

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

Project::Project(ProjectSetup setup)
    : ProjectSetup(std::move(setup)),
      sources(MountFolder(root, Durability::kOnDisk)),
      sidecar_files(MountFolder(root, Durability::kCached, NewFolders::kRefused)),
      game_data(MountFolder(GameDataFolder(work_root, platform))),
      files(*sources),
      cooked_files(*game_data),
      manifest(*game_data) {}

void Project::SetConfig(std::shared_ptr<const ProjectConfig> loaded) {
  if (loaded == config) return;
  config = std::move(loaded);
  files.SetSizeLimit(config->file_limit);
  files.SetRoles([this, settings = config](const VirtualPath& path) {
    if (settings->Ignores(path)) return FileRole::kIgnored;
    const Registered<Importer>* importer = steps.ImporterFor(path, *settings);
    if (importer == nullptr) return FileRole::kOther;
    return importer->info.owns_folder ? FileRole::kModel : FileRole::kSource;
  });
}

Result<Bytes> ReadCooked(const Project& project, const Hash& output) {
  Result<FileContent> file = project.game_data->Read(PathOfHash(output));
  if (!file && file.GetError().code != ErrorCode::kNotFound) return file.GetError();
  if (!file || Hash::Of(file->bytes) != output)
    return Invalid("its cooked file is missing or damaged", "run `galley cook`, which puts it back");
  return std::move(file->bytes);
}

}  // namespace galley
