#include "pipeline/commands/script_folders.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <set>

#include "pipeline/commands/scripts.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/files/scanner.h"
#include "pipeline/files/spelling.h"

namespace galley {
namespace {

// A folder with more than this in and below it is not a tool's own.
constexpr std::size_t kMostToolFiles = 10000;
constexpr ByteSize kMostToolBytes = Mebibytes(1024);

/// True for what galley, an interpreter or a package manager writes, and for the clutter that a scan skips.
bool IsNeverScriptInput(std::string_view name) {
  constexpr std::array<std::string_view, 4> kFolders = {"__pycache__", "node_modules", "site-packages",
                                                        "venv"};
  const VirtualPath path = VirtualPath().Child(name);
  return IsClutter(path) || IsSidecar(path) || name.ends_with(".pyc") || name.ends_with(".log") ||
         std::ranges::count(kFolders, name) > 0;
}

std::string WithFinalSlash(const DiskPath& folder) {
  return folder.Text().ends_with('/') ? folder.Text() : folder.Text() + '/';
}

}  // namespace

std::vector<ScriptFolder> ScriptFolderWalker::Walk(const DiskPath& start) {
  std::optional<std::vector<ScriptFolder>> folders = TryWalk(start, IsAlwaysShared(start));
  if (!folders) folders = TryWalk(start, true);
  assert(folders && "shared folders have no limit");
  return std::move(folders).value_or(std::vector<ScriptFolder>());
}

std::optional<std::vector<ScriptFolder>> ScriptFolderWalker::TryWalk(const DiskPath& start, bool is_shared) {
  std::vector<ScriptFolder> folders = {{start, "", is_shared}};
  std::set<std::string> visited = {start.Text(), root_.Text()};
  std::size_t own_entries = 0;
  std::uint64_t own_bytes = 0;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    folders[i].listing = Listing(folders[i].path);
    folders[i].is_shared = folders[i].is_shared || folders[i].listing->holds_sources;
    const ScriptFolder folder = folders[i];
    const ScriptFolderListing& listing = *folder.listing;
    if (!folder.is_shared) {
      own_entries += listing.others.size() + listing.folders.size();
      own_bytes += listing.size_of_others.bytes;
      if (own_entries > kMostToolFiles || own_bytes > kMostToolBytes.bytes) return std::nullopt;
    }
    // A package's outer folders may hold nothing but its inner ones, as in studio/text/case.py.
    const bool may_lead_to_code = !listing.code.empty() || (listing.others.empty() && InProject(folder.path));
    if (i > 0 && folder.is_shared && !may_lead_to_code) continue;
    for (const std::string& name : listing.folders) {
      DiskPath child = folder.path / name;
      if (const Result<FileInfo> info = StatFile(child, Links::kDoNotFollow);
          info && info->type == FileType::kLink) {
        Result<DiskPath> target = RealPath(child);
        if (!target || IsAlwaysShared(*target)) continue;
        child = *std::move(target);
      }
      if (visited.insert(child.Text()).second)
        folders.push_back({std::move(child), folder.relative + name + '/', folder.is_shared});
    }
  }
  return folders;
}

/// True for the project's top folder and those above it, and for a folder of installed programs.
bool ScriptFolderWalker::IsAlwaysShared(const DiskPath& folder) const {
  if (WithFinalSlash(root_).starts_with(WithFinalSlash(folder))) return true;
  return !InProject(folder) && (folder.Name() == "bin" || folder.Name() == "Scripts");
}

std::optional<VirtualPath> ScriptFolderWalker::InProject(const DiskPath& path) const {
  if (path == root_) return VirtualPath();
  const std::string prefix = WithFinalSlash(root_);
  if (!path.Text().starts_with(prefix)) return std::nullopt;
  return VirtualPath::Trusted(path.Text().substr(prefix.size()));
}

std::shared_ptr<const ScriptFolderListing> ScriptFolderWalker::Listing(const DiskPath& folder) {
  const FileTime now = Now();
  const Result<FileInfo> info = StatFile(folder);
  std::shared_ptr<const ScriptFolderListing>& known = listings_[folder.Text()];
  if (known && info && known->stamp == StampOf(*info)) return known;
  ScriptFolderListing listing = ReadListing(folder);
  listing.stamp = info ? TrustedStampOf(*info, now) : Stamp::kNone;
  return known = std::make_shared<const ScriptFolderListing>(std::move(listing));
}

/// A folder that cannot be read counts as empty. The script could not import from it either.
ScriptFolderListing ScriptFolderWalker::ReadListing(const DiskPath& folder) const {
  ScriptFolderListing listing;
  const auto names = ListFolder(folder);
  std::optional<VirtualPath> inside = InProject(folder);
  // Nothing in a hidden folder is a source.
  if (inside && IsClutter(*inside)) inside.reset();
  for (std::size_t i = 0; names && i < (*names)->Count(); ++i) {
    const std::string_view name = (*names)->Name(i);
    if (IsNeverScriptInput(name)) continue;
    const bool is_source = inside && is_source_(Composed(inside->Child(name)));
    // A folder may hold 100,000 sources, so a name with an extension is taken for a file without asking.
    const bool is_source_file = is_source && name.find('.') != std::string_view::npos;
    const Result<FileInfo> info = is_source_file ? FileInfo() : StatFile(folder / name);
    if (info && info->type == FileType::kFolder) {
      listing.folders.emplace_back(name);
    } else if (!is_source && IsCodeName(name)) {
      listing.code.emplace_back(name);
    } else {
      listing.others.emplace_back(name);
      listing.holds_sources = listing.holds_sources || is_source;
      if (info && !is_source) listing.size_of_others.bytes += info->size.bytes;
    }
  }
  for (std::vector<std::string>* list : {&listing.code, &listing.others, &listing.folders})
    std::ranges::sort(*list);
  return listing;
}

}  // namespace galley
