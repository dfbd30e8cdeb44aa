#include "pipeline/project.h"

#include "pipeline/store/hash_path.h"
#include "pipeline/writer_lock.h"

namespace galley {

ProjectMounts ProjectMounts::OnDisk(const ProjectSetup& setup) {
  return {MountFolder(setup.root, Durability::kOnDisk),
          MountFolder(setup.root, Durability::kCached, NewFolders::kRefused),
          MountFolder(GameDataFolder(setup.work_root, setup.platform))};
}

Project::Project(ProjectSetup setup, ProjectMounts mounts)
    : ProjectSetup(std::move(setup)),
      sources(std::move(mounts.sources)),
      sidecar_files(std::move(mounts.sidecar_files)),
      game_data(std::move(mounts.game_data)),
      script_inputs(
          root, work_root / kStateFolder / "script-files", access == Access::kReadWrite,
          [this] { return access == Access::kReadWrite && IsAnotherPlatformWritten(work_root, platform); }),
      files(*sources),
      cooked_files(*game_data),
      manifest(*game_data) {}

SourceRecord Project::UnlockAndReadRecord(const SourceEntry& entry, ProjectLock& lock) {
  AssertLocked();
  const std::optional<RecordLocation> location = registry.Locate(entry);
  lock.unlock();
  if (!location) return {};
  if (std::optional<SourceRecord> record = location->Read()) return *std::move(record);

  // The record is damaged, or was erased just now. Only the registry can tell which, and deal with it.
  const ProjectLock again(mutex);
  SourceEntry* still = registry.Find(location->path);
  return still != nullptr ? registry.GetRecord(*still) : SourceRecord();
}

void Project::SetConfig(std::shared_ptr<const ProjectConfig> loaded) {
  assert(mutex.IsHeldByThisThread());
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
