// The questions that a front (the command line or the dashboard) may ask about a project.
//
// A front never sees the pipeline's tables or takes its locks. Each answer here is a copy, so it stays valid
// while a cook goes on, though it may be out of date by then. To change a project, a front uses a coordinator
// or the functions in pipeline/upkeep. The build enforces this: see the top of pipeline/project.h.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "galley/asset_registry.h"
#include "pipeline/config/step_table.h"
#include "pipeline/registry/records.h"
#include "vfs/mount.h"

namespace galley {

class Store;
struct Project;

/// Where a source stands. It costs no read of the disk.
struct SourceStatus {
  VirtualPath path;
  AssetId id;
  AssetState state = AssetState::kStale;
  bool is_stale = false;
  bool has_failed = false;    ///< The last attempt failed, whatever is under way now.
  bool is_published = false;  ///< The manifest has assets of this source.
};

/// A source's status and its record.
struct SourceSnapshot : SourceStatus {
  SourceRecord record;
};

/// A file that an importer would take, but passes over: an include, or a working file with an export beside
/// it.
struct PassedOverFile {
  std::optional<Diagnostic> note;  ///< Says why a working file is passed over. An include has none.
};

/// The value that one setting has for one asset, and why.
struct EffectiveSetting {
  std::string name;
  std::optional<SettingValue>
      value;                 ///< There is none if the setting is unset and its default is no single value.
  std::string default_text;  ///< In that case, this says what happens instead.
  std::string origin;        ///< "default", a file and line such as "galley.toml:7", or the cooker's reason.
  std::string help;
  bool has_effect =
      true;  ///< False if someone chose the value, and the cooker has no use for it in this asset.
};

/// Every method is safe on any thread, once the project has been scanned.
class ProjectView {
 public:
  /// `store` may be null. Both must outlive the view.
  ProjectView(Project& project, Store* store) : project_(&project), store_(store) {}

  // The project as a whole.

  const DiskPath& Root() const;
  const PlatformName& GetPlatform() const;
  Quality GetQuality() const;
  const StepTable& Steps() const;

  /// Returns the last version of galley.toml that was valid.
  std::shared_ptr<const ProjectConfig> Config() const;

  /// Reads galley.toml as it is on disk now, and returns its first mistake.
  Status CheckConfigFile() const;

  /// Returns every diagnostic of every file, sorted by path.
  std::vector<Diagnostic> Diagnostics() const;

  /// Returns the warnings about rules of galley.toml that have no effect. It may go through every file.
  std::vector<Diagnostic> RuleWarnings() const;

  // Sources. Each function that names a path returns nothing if there is no source there.

  /// Returns all sources, sorted by path.
  std::vector<SourceStatus> Sources() const;
  std::optional<SourceStatus> FindSource(const VirtualPath& path) const;
  std::optional<SourceStatus> FindSource(AssetId id) const;
  std::optional<SourceSnapshot> ReadSource(const VirtualPath& path) const;

  /// Returns the source's record, or an empty one.
  SourceRecord RecordOf(const VirtualPath& path) const;

  /// Says in a few words why a stale source must be cooked again.
  std::string WhyStale(const VirtualPath& path) const;

  /// Returns each setting of the asset's cooker, and then of its source's importer, as the files say now.
  std::vector<EffectiveSetting> SettingsOf(const VirtualPath& source, AssetId asset) const;

  /// Returns what galley.toml and the sidecar choose for a whole source, which need not have cooked.
  Settings ChosenFor(const VirtualPath& source) const;

  /// Returns the sources that this one refers to.
  std::vector<VirtualPath> TargetsOf(const VirtualPath& source) const;

  /// Returns the file that one of the reads in the record of `source` means now.
  std::optional<VirtualPath> Resolve(const VirtualPath& source, const RecordedRead& read) const;

  // Files, whether or not they are sources. The answers are those of the last scan.

  /// Returns nothing if there is no such file.
  std::optional<ByteSize> SizeOfFile(const VirtualPath& path) const;
  bool HasSidecarFile(const VirtualPath& path) const;

  /// Returns the path as it is spelled on disk, where accents may be decomposed.
  VirtualPath OnDisk(const VirtualPath& path) const;
  std::optional<VirtualPath> TargetOfLink(const VirtualPath& path) const;
  bool IsLinkToFolder(const VirtualPath& path) const;

  /// Returns the sources whose imports read `file`.
  std::set<std::string> ReadersOf(const VirtualPath& file) const;
  bool HasReaders(const VirtualPath& file) const;
  std::optional<PassedOverFile> FindPassedOver(const VirtualPath& path) const;

  /// Fails with the reason if a file at `path` would not be a source.
  Status CheckCanBeSource(const VirtualPath& path) const;

  /// Returns what scans found wrong, such as a link that leads nowhere, sorted by path.
  std::vector<Diagnostic> FileProblems() const;

  // Bytes. These read the disk, and hold up no cook.

  const Mount& SourceFolder() const;
  const Mount& GameData() const;

  /// Returns the cooked file of that hash, checked against it.
  Result<Bytes> ReadCooked(const Hash& output) const;

  /// Returns a product of the import of `source`, if the store has it or it is the source's present content.
  std::optional<Bytes> ReadProduct(const VirtualPath& source, const Hash& product) const;

  /// Returns the path on disk of a cooked file's preview, or an empty text if none has been made.
  std::string PreviewPath(const Hash& output) const;
  std::optional<Bytes> ReadPreview(const Hash& output) const;

  /// Draws the preview on this thread. The PNG is also kept in .galley, where it is only a cache.
  Result<Bytes> MakePreview(const Cooker& cooker, const Hash& output) const;

 private:
  Project* project_;
  Store* store_;
};

}  // namespace galley
