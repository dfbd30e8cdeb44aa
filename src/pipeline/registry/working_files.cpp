#include "pipeline/registry/working_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/registry/sidecar_reader.h"

namespace galley {
namespace {

/// Up to and including the dot.
std::string StemOf(const VirtualPath& path) {
  return path.Text().substr(0, path.Text().size() - path.Extension().size());
}

bool HasExport(const Project& project, const VirtualPath& path, std::string extension) {
  const auto is_there = [&] {
    const VirtualPath beside = VirtualPath::Trusted(StemOf(path) + extension);
    return project.files.Facts(beside).exists && !project.config->Ignores(beside);
  };
  if (is_there()) return true;
  for (char& letter : extension)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return is_there();
}

/// A sidecar that cannot be read counts as asking, so that its error is reported.
bool IsAskedFor(const Project& project, const VirtualPath& path, const std::string& setting) {
  const SidecarChoices choices = ReadSidecar(project, path).own.value_or(Sidecar()).choices;
  if (choices.error || !project.steps.Check(choices, *project.config)) return true;
  const Settings settings = project.config->SettingsFor(path, project.platform, choices);
  return settings.Get<bool>(setting).value_or(false);
}

bool GivesWayToExport(Project& project, const VirtualPath& path, const Exports& exports) {
  const bool is_skipped = std::ranges::any_of(exports.extensions,
                                              [&](const std::string& extension) {
                                                return HasExport(project, path, extension);
                                              }) &&
                          !IsAskedFor(project, path, exports.setting);
  std::optional<Diagnostic>& note = project.working_files[path];
  note.reset();
  if (is_skipped) {
    note = {Severity::kNote, path.Text(), 0,
            fmt::format("a .{} file is skipped, because an export of the same name is beside it",
                        path.Extension()),
            fmt::format("to cook it too, set {} = true in its sidecar or in galley.toml", exports.setting)};
  }
  return is_skipped;
}

bool HasOwnSidecar(Project& project, const VirtualPath& path) {
  const SourceEntry* entry = project.registry.Find(path);
  const Stamp stamp = project.files.Facts(path).sidecar;
  if (entry != nullptr && stamp != Stamp::kNone && entry->sidecar_stamp == stamp) return entry->has_sidecar;
  return ReadSidecar(project, path).own.has_value();
}

/// What has a sidecar has been a source, and stays one however it is broken.
bool IsInclude(Project& project, const VirtualPath& path, IncludeTest test) {
  project.working_files.erase(path);
  if (HasOwnSidecar(project, path)) return false;
  const Result<HashedBytes> file = project.files.Read(path);
  if (!file) return false;
  const std::optional<Include> include =
      test(path.Name(), file->bytes, project.config->SettingsFor(path, project.platform));
  if (!include) return false;
  std::optional<Diagnostic>& note = project.working_files[path];
  if (!include->note.empty()) note = {Severity::kNote, path.Text(), 0, include->note, include->help};
  return true;
}

}  // namespace

bool MayBeSkipped(const Importer& importer) {
  return importer.GetIncludeTest() != nullptr || importer.GetExports();
}

bool IsSkipped(Project& project, const VirtualPath& path, const Importer& importer) {
  project.AssertLocked();
  if (const IncludeTest test = importer.GetIncludeTest()) return IsInclude(project, path, test);
  return GivesWayToExport(project, path, importer.GetExports().value());
}

void AddWorkingFiles(const Project& project, std::vector<VirtualPath>& paths) {
  project.AssertLocked();
  const auto& known = project.working_files;
  for (std::size_t i = 0, count = known.empty() ? 0 : paths.size(); i < count; ++i) {
    const std::string stem = StemOf(paths[i]);
    for (auto next = known.lower_bound(VirtualPath::Trusted(stem));
         next != known.end() && next->first.Text().starts_with(stem); ++next)
      paths.push_back(next->first);
  }
}

}  // namespace galley
