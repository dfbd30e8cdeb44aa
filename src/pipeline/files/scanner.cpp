#include "pipeline/files/scanner.h"

#include <algorithm>
#include <mutex>

#include "base/text.h"
#include "pipeline/files/spelling.h"

namespace galley {
namespace {

constexpr std::size_t kNamesInChunk = 1024;

bool IsClutterName(std::string_view name) {
  if (name.starts_with('.') || name.starts_with("~$") || name.ends_with('~')) return true;
  if (name.starts_with('#') && name.ends_with('#')) return true;
  if (name == "Thumbs.db" || name == "thumbs.db" || name == "desktop.ini" || name == "Desktop.ini" ||
      name == "__MACOSX")
    return true;
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return false;
  // Half the files of a project are sidecars.
  if (name.substr(dot) == kSidecarSuffix) return false;
  const std::string extension = AsciiLower(name.substr(dot + 1));
  if (extension.starts_with("blend"))
    return extension.size() > 5 && extension.find_first_not_of("0123456789@", 5) == std::string::npos;
  constexpr std::array<std::string_view, 8> kTemporary = {"tmp", "temp", "bak",  "swp",
                                                          "swo", "orig", "part", "crdownload"};
  return std::find(kTemporary.begin(), kTemporary.end(), extension) != kTemporary.end();
}

bool IsGalleysOwn(std::string_view path) {
  return path == kOutputFolder || path == kConfigFile;
}

class Scanner {
 public:
  Scanner(const Mount& mount, const ProjectConfig& config, ThreadPool& pool, const FolderHook& before_listing)
      : mount_(mount), config_(config), pool_(pool), before_listing_(before_listing) {}

  Scan Run(std::vector<VirtualPath> roots) {
    Scan::Piece piece;
    for (const VirtualPath& root : roots) {
      if (IsReachable(root))
        Visit(root, mount_.Stat(root, root.IsRoot() ? Links::kFollow : Links::kDoNotFollow), piece);
    }
    scan_.pieces.push_back(std::move(piece));
    while (!unwalked_.empty()) {
      std::vector<VirtualPath> level = std::exchange(unwalked_, {});
      std::sort(level.begin(), level.end());
      pool_.ParallelFor(level.size(), [&](std::size_t index) { Walk(level[index]); });
      scan_.folders.insert(scan_.folders.end(), level.begin(), level.end());
    }
    scan_.roots = std::move(roots);
    return std::move(scan_);
  }

 private:
  /// Whether a walk from the top would come to `path`.
  bool IsReachable(const VirtualPath& path) const {
    if (IsClutter(path)) return false;
    for (VirtualPath folder = path.Parent(); !folder.IsRoot(); folder = folder.Parent()) {
      const Result<FileInfo> info = mount_.Stat(folder, Links::kDoNotFollow);
      if (!info || info->type != FileType::kFolder || config_.Ignores(Composed(folder))) return false;
    }
    return true;
  }

  void Walk(const VirtualPath& folder) {
    if (before_listing_) before_listing_(folder);
    const auto listing = mount_.List(folder);
    if (!listing) return CannotRead(folder, listing.GetError());
    const FolderListing& names = **listing;
    pool_.ParallelFor((names.Count() + kNamesInChunk - 1) / kNamesInChunk, [&](std::size_t chunk) {
      const std::size_t end = std::min(names.Count(), (chunk + 1) * kNamesInChunk);
      Scan::Piece piece{folder};
      piece.files.reserve(end - chunk * kNamesInChunk);
      const bool is_ascii = IsAscii(folder.Text());
      for (std::size_t i = chunk * kNamesInChunk; i < end; ++i) {
        const std::string_view name = names.Name(i);
        if (name.starts_with(kTemporaryPrefix)) Keep(scan_.litter, folder.Child(name));
        if (IsClutterName(name) || (folder.IsRoot() && IsGalleysOwn(name))) continue;
        const Result<FileInfo> info = names.Stat(i);
        const bool is_plain = info && info->type == FileType::kFile && is_ascii && IsAscii(name);
        is_plain ? piece.Add(name, *info, started_) : Visit(folder.Child(name), info, piece);
      }
      Keep(scan_.pieces, std::move(piece));
    });
  }

  void Visit(VirtualPath path, const Result<FileInfo>& info, Scan::Piece& piece) {
    if (!info) return CannotRead(path, info.GetError());
    if (!IsAscii(path.Text()) && !HasUsableName(path, *info)) return;
    if (info->type == FileType::kFile) {
      piece.Add(path.RelativeTo(piece.folder), *info, started_);
    } else if (info->type != FileType::kOther && (path.IsRoot() || !config_.Ignores(Composed(path)))) {
      info->type == FileType::kFolder ? Keep(unwalked_, std::move(path)) : VisitLink(path, piece);
    }
  }

  void VisitLink(const VirtualPath& path, Scan::Piece& piece) {
    const Result<VirtualPath> target = mount_.FollowLink(path);
    const Result<FileInfo> info = mount_.Stat(path, Links::kFollow);
    if (!target && target.GetError().code == ErrorCode::kInvalid) {
      return Warn(path, "is a link that leaves the project, so it is not followed",
                  "copy what it points to into the project");
    }
    if (!target || !info || path.IsWithin(*target)) {
      return Warn(path, "is a link that loops or leads nowhere, so it is not followed",
                  "mend or delete the link");
    }
    Keep(scan_.links, Scan::Link{path, *target, info->type});
    if (info->type == FileType::kFile) Visit(path, info, piece);
  }

  bool HasUsableName(const VirtualPath& path, const FileInfo& info) {
    if (ValidUtf8(path.Text()) != path.Text()) {
      Warn(path, "is skipped, because its name is not valid UTF-8", "rename it");
      return false;
    }
    const VirtualPath composed = Composed(path);
    if (info.type == FileType::kFolder || composed == path) return true;
    const Result<FileInfo> twin = mount_.Stat(composed, Links::kDoNotFollow);
    if (!twin || twin->inode == info.inode) return true;
    Warn(path, "is there twice, with its accents spelled in two ways (NFC and NFD); the NFC file is used",
         "delete one of the two");
    return false;
  }

  void CannotRead(const VirtualPath& path, const Error& error) {
    if (error.code == ErrorCode::kNotFound) return;
    Keep(scan_.unreadable, path);
    Keep(scan_.problems, Diagnostic{Severity::kError, path.Text(), 0, error.message, error.help});
  }

  void Warn(const VirtualPath& path, std::string message, std::string help) {
    Keep(scan_.problems, Diagnostic{Severity::kWarning, path.Text(), 0, std::move(message), std::move(help)});
  }

  template <typename T>
  void Keep(std::vector<T>& list, T item) {
    const std::lock_guard lock(mutex_);
    list.push_back(std::move(item));
  }

  const Mount& mount_;
  const ProjectConfig& config_;
  ThreadPool& pool_;
  const FolderHook& before_listing_;
  FileTime started_ = Now();
  std::mutex mutex_;
  Scan scan_;
  std::vector<VirtualPath> unwalked_;
};

}  // namespace

void Scan::Piece::Add(std::string_view name, const FileInfo& info, FileTime now) {
  names += name;
  files.push_back({StampOf(info), info.size, static_cast<std::uint32_t>(name.size()), IsYoung(info, now)});
}

void Scan::Piece::ForEach(const std::function<void(VirtualPath&, const File&)>& visit) const {
  VirtualPath path;
  std::size_t at = 0;
  for (const File& file : files) {
    std::string text = std::move(path).TakeText();
    text.assign(folder.Text()).append(folder.IsRoot() ? "" : "/").append(names, at, file.name_size);
    path = VirtualPath::Trusted(std::move(text));
    visit(path, file);
    at += file.name_size;
  }
}

bool IsClutter(const VirtualPath& path) {
  for (VirtualPath part = path; !part.IsRoot(); part = part.Parent()) {
    if (IsClutterName(part.Name()) || IsGalleysOwn(part.Text())) return true;
  }
  return false;
}

Scan ScanProject(const Mount& mount, const ProjectConfig& config, std::vector<VirtualPath> roots,
                 ThreadPool& pool, const FolderHook& before_listing) {
  // A root within another would be found twice.
  std::sort(roots.begin(), roots.end());
  std::vector<VirtualPath> outermost;
  for (VirtualPath& root : roots) {
    bool covered = std::binary_search(outermost.begin(), outermost.end(), root);
    for (VirtualPath above = root; !covered && !above.IsRoot();) {
      above = above.Parent();
      covered = std::binary_search(outermost.begin(), outermost.end(), above);
    }
    if (!covered) outermost.push_back(std::move(root));
  }
  return Scanner(mount, config, pool, before_listing).Run(std::move(outermost));
}

}  // namespace galley
