// Where things are in a project's folder.
#pragma once

#include "pipeline/config/project_config.h"
#include "vfs/mount.h"

namespace galley {

/// Returns the project's folder as an absolute path, or says why it cannot be a project.
Result<DiskPath> FindProjectFolder(const DiskPath& given);

DiskPath GameDataFolder(const DiskPath& root, const PlatformName& platform);
DiskPath RegistryPath(const DiskPath& root, const PlatformName& platform);
DiskPath StoreFolder(const DiskPath& root);

/// Returns, sorted, the name of each platform for which .galley has a file called `<prefix><name><suffix>`.
std::vector<std::string> PlatformsWithStateFile(const DiskPath& root, std::string_view prefix,
                                                std::string_view suffix);

/// Reads galley.toml, or returns the defaults if there is none.
Result<ProjectConfig> ReadConfig(const Mount& sources);

/// Returns `error` with the name of galley.toml and its line before the message.
Error InConfigFile(const Error& error);

}  // namespace galley
