#include "pipeline/project.h"

#include "pipeline/store/hash_path.h"
#include "pipeline/writer_lock.h"

namespace galley {

Project::Project(ProjectSetup setup)
    : ProjectSetup(std::move(setup)),
      sources(MountFolder(root, Durability::kOnDisk)),
      sidecar_files(MountFolder(root, Durability::kCached, NewFolders::kRefused)),
      game_data(MountFolder(GameDataFolder(work_root, platform))),
      script_inputs(
          root, work_root / kStateFolder / "script-files", access == Access::kReadWrite,
          [this] { return access == Access::kReadWrite && IsAnotherPlatformWritten(work_root, platform); }),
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
