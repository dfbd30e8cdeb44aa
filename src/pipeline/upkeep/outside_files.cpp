#include "pipeline/upkeep/outside_files.h"

#include <algorithm>
#include <list>

#include "base/try.h"
#include "pipeline/files/path_resolver.h"
#include "pipeline/files/scanner.h"
#include "pipeline/files/spelling.h"
#include "pipeline/jobs/worker_pool.h"
#include "steps/guarded.h"

namespace galley {
namespace {

constexpr int kFoldersUp = 4;
constexpr int kFoldersDown = 2;
constexpr int kDeepestGlob = 8;

bool IsHidden(const VirtualPath& path) {
  return ('/' + path.Text()).find("/.") != std::string::npos;
}

/// The folders around an outside file. Only those that a path leads to are listed, since they may be huge.
class Surroundings {
 public:
  Surroundings(const DiskPath& top, const StepTable& steps) : mount_(MountFolder(top)), steps_(steps) {}

  Result<FileContent> Read(const VirtualPath& path) const { return mount_->Read(path); }

  void List(const AnchoredGlob& glob, const VirtualPath& folder, int depth,
            std::vector<std::string>& matches) const {
    for (const VirtualPath& file : Children(folder, FileType::kFile)) {
      if (auto match = glob.Match(file)) matches.push_back(*std::move(match));
    }
    for (const VirtualPath& child :
         depth > 0 ? Children(folder, FileType::kFolder) : std::vector<VirtualPath>())
      List(glob, child, depth - 1, matches);
  }

  std::optional<VirtualPath> Find(const VirtualPath& source, std::string_view written,
                                  PathSearch search) const {
    const std::optional<VirtualPath> exact = source.Parent().Resolve(written);
    if (auto found = exact ? Spell(*exact, FileType::kFile, source) : std::nullopt) return found;
    if (search != PathSearch::kNearby) return std::nullopt;

    const std::string_view name = written.substr(written.find_last_of("/\\") + 1);
    if (auto below = FindBelow(source.Parent(), name, kFoldersDown)) return below;
    // Beside the model's folder, only a folder that the written path names is tried: "../textures" for
    // "C:\art\textures\wood.png".
    const std::string_view folders =
        written.substr(0, std::max(written.size() - name.size(), std::size_t{1}) - 1);
    const auto sibling =
        FindIn(source.Parent().Parent(), folders.substr(folders.find_last_of("/\\") + 1), FileType::kFolder);
    return sibling && !HasModel(*sibling, kFoldersDown) ? FindIn(*sibling, name, FileType::kFile)
                                                        : std::nullopt;
  }

 private:
  /// `path` as it is spelled on disk.
  std::optional<VirtualPath> Spell(const VirtualPath& path, FileType type, const VirtualPath& source) const {
    if (source.IsWithin(path))
      return type == FileType::kFolder || path == source ? std::optional(path) : std::nullopt;
    const std::optional<VirtualPath> folder = Spell(path.Parent(), FileType::kFolder, source);
    return folder ? FindIn(*folder, path.Name(), type) : std::nullopt;
  }

  std::optional<VirtualPath> FindIn(const VirtualPath& folder, std::string_view name, FileType type) const {
    const std::string folded = Folded(name);
    std::vector<VirtualPath> fits = Children(folder, type);
    if (std::ranges::count(fits, folder.Child(name)) > 0) return folder.Child(name);
    std::erase_if(fits, [&](const VirtualPath& path) { return Folded(path.Name()) != folded; });
    return fits.size() == 1 ? std::optional(fits.front()) : std::nullopt;
  }

  std::optional<VirtualPath> FindBelow(const VirtualPath& folder, std::string_view name, int depth) const {
    if (auto found = FindIn(folder, name, FileType::kFile); found || depth == 0) return found;
    for (const VirtualPath& child : Children(folder, FileType::kFolder)) {
      if (auto found = FindBelow(child, name, depth - 1); found && !HasModel(child, kFoldersDown))
        return found;
    }
    return std::nullopt;
  }

  /// As in a project, a search by name does not enter a folder that has another model in it.
  bool HasModel(const VirtualPath& folder, int depth) const {
    const auto is_model = [&](const VirtualPath& file) {
      const Registered<Importer>* importer = steps_.ImporterFor(file.Extension());
      return importer != nullptr && importer->info.owns_folder;
    };
    return std::ranges::any_of(Children(folder, FileType::kFile), is_model) ||
           (depth > 0 &&
            std::ranges::any_of(Children(folder, FileType::kFolder),
                                [&](const VirtualPath& child) { return HasModel(child, depth - 1); }));
  }

  std::vector<VirtualPath> Children(const VirtualPath& folder, FileType type) const {
    std::vector<VirtualPath> children;
    const auto listing = mount_->List(folder);
    for (std::size_t i = 0; listing && i < (*listing)->Count(); ++i) {
      const std::string_view name = (*listing)->Name(i);
      Result<FileInfo> info = (*listing)->Stat(i);
      if (info && info->type == FileType::kLink) {
        const Result<VirtualPath> target = mount_->FollowLink(folder.Child(name));
        if (target && !IsHidden(*target)) info = mount_->Stat(*target, Links::kFollow);
      }
      if (info && info->type == type && !IsClutter(VirtualPath().Child(name)))
        children.push_back(folder.Child(name));
    }
    std::sort(children.begin(), children.end());
    return children;
  }

  std::unique_ptr<Mount> mount_;
  const StepTable& steps_;
};

/// Runs an importer only to see which files it names.
class GatheringContext final : public ImportContext {
 public:
  GatheringContext(const Surroundings& around, WorkerPool& workers, const JobLimits& limits,
                   VirtualPath source, Bytes bytes, std::vector<VirtualPath>& found)
      : around_(around),
        workers_(workers),
        limits_(limits),
        source_(std::move(source)),
        extension_(source_.Extension()),
        bytes_({std::move(bytes)}),
        found_(found) {}

  const Settings& GetSettings() const override { return settings_; }
  ByteSpan Source() const override { return bytes_.front(); }
  std::string_view Extension() const override { return extension_; }
  bool IsCancelled() const override { return false; }
  Status CheckLimit(Limit limit, std::uint64_t amount) override {
    return limits_.inputs.Check(limit, amount);
  }
  void Warn(std::string /*message*/, std::string /*help*/) override {}
  void Note(std::string /*message*/, std::string /*help*/) override {}
  void SetProgress(float /*fraction*/) override {}
  void Log(std::string_view /*line*/) override {}

  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    for (std::size_t index = 0; index < count; ++index) chunk(index);
  }

  Result<Bytes> RunInWorker(const WorkerTask& task, ByteSpan input, ImportContext* import) override {
    return workers_.Run(task, input, limits_, *this, import);
  }

  Result<ByteSpan> Read(std::string_view path, PathSearch search) override {
    const std::optional<VirtualPath> file = Keep(path, search);
    if (!file) return NotFound(std::string(path) + " is not there");
    GALLEY_ASSIGN(FileContent content, around_.Read(*file));
    return ByteSpan(bytes_.emplace_back(std::move(content.bytes)));
  }

  Result<std::vector<std::string>> List(std::string_view written) override {
    const AnchoredGlob glob(source_, written);
    const std::string_view rest = written.substr(std::min(written.find_first_of("*?"), written.size()));
    const auto depth = rest.find("**") != std::string_view::npos
                           ? kDeepestGlob
                           : static_cast<int>(std::ranges::count(rest, '/'));
    std::vector<std::string> matches;
    if (glob.folder) around_.List(glob, *glob.folder, depth, matches);
    return matches;
  }

  void Add(ImportedAsset asset) override {
    for (const Reference& reference : asset.references) {
      if (!reference.path.empty()) Keep(reference.path, reference.search);
    }
  }

 private:
  std::optional<VirtualPath> Keep(std::string_view path, PathSearch search) {
    std::optional<VirtualPath> file = around_.Find(source_, path, search);
    if (file && std::ranges::count(found_, *file) == 0) found_.push_back(*file);
    return file;
  }

  const Surroundings& around_;
  WorkerPool& workers_;
  const JobLimits& limits_;
  VirtualPath source_;
  std::string extension_;
  std::list<Bytes> bytes_;
  std::vector<VirtualPath>& found_;
  Settings settings_;
};

}  // namespace

Result<std::vector<OutsideFile>> GatherOutsideFiles(const DiskPath& file, const StepTable& steps,
                                                    const JobLimits& limits) {
  GALLEY_ASSIGN(const FileInfo info, StatFile(file));
  if (info.type != FileType::kFile) return Invalid("is not a file", "name the files to import");
  GALLEY_ASSIGN(DiskPath top, RealPath(file.Parent()));
  std::string from_top(file.Name());
  for (int up = 0; up < kFoldersUp && top.Parent() != top; ++up, top = top.Parent())
    from_top.insert(0, std::string(top.Name()) + '/');

  const Surroundings around(top, steps);
  ThreadPool this_thread(0);
  WorkerPool workers({}, this_thread);
  std::vector<VirtualPath> found = {VirtualPath::Trusted(from_top)};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Registered<Importer>* importer = steps.ImporterFor(found[next].Extension());
    if (importer == nullptr) continue;
    GALLEY_ASSIGN(FileContent content, around.Read(found[next]));
    GatheringContext context(around, workers, limits, found[next], std::move(content.bytes), found);
    (void)Guarded([&] { return importer->step->Import(context); });
  }

  VirtualPath common = found.front().Parent();
  for (const VirtualPath& path : found) {
    while (!path.IsWithin(common)) common = common.Parent();
  }
  std::vector<OutsideFile> files;
  files.reserve(found.size());
  for (const VirtualPath& path : found)
    files.push_back({top / path.Text(), Composed(VirtualPath::Trusted(path.RelativeTo(common)))});
  return files;
}

}  // namespace galley
