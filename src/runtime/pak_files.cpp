#include "runtime/pak_files.h"

#include <cassert>
#include <set>

#include "formats/pak_names.h"
#include "platform/file_snapshot.h"
#include "runtime/pak_readers.h"

namespace galley::runtime {
namespace {

Result<std::unique_ptr<Mapping>> SnapshotIndex(const ReadableFile& file) {
  GALLEY_ASSIGN(const Bytes start, ReadPakStart(file));
  GALLEY_ASSIGN(const PakHeader header, PakView::ReadHeader(start));
  GALLEY_ASSIGN(const ByteSize size, PakView::IndexSize(header, file.Size()));
  return SnapshotStart(file, size);
}

Result<Layer> LayerOfPak(std::unique_ptr<ReadableFile> file, PakAccess access) {
  GALLEY_ASSIGN(auto index, access == PakAccess::kMapped ? file->Map() : SnapshotIndex(*file));
  GALLEY_ASSIGN(const PakView pak, PakView::Open(index->View(), file->Size()));
  const ByteSpan mapped = access == PakAccess::kMapped ? index->View() : ByteSpan();
  Layer layer{.pak = pak, .opened = std::make_shared<OpenedPak>(OpenedPak{std::move(file), mapped})};
  layer.manifest = {{pak.Manifest()}, std::move(index)};
  return layer;
}

Result<Layer> Named(const std::string& name, Result<Layer> layer) {
  if (!layer) return Within(name, layer.GetError());
  layer->path = name;
  return layer;
}

/// Where the patches would be that bring the mismatched groups up to date.
std::set<std::string> PathsOfWantedPatches(const LayerStack& stack) {
  std::set<std::string> paths;
  for (const UnusedPak& unused : stack.Unused()) {
    if (unused.reason != UnusedPak::Reason::kMismatched || unused.group == kMainGroup) continue;
    for (const MainChain& build : stack.Builds()) {
      for (const Layer& patch : std::span(build).subspan(1)) {
        if (OpenedPakOf(patch).file->Native()) paths.insert(PatchFileName(patch.path, unused.group));
      }
    }
  }
  return paths;
}

}  // namespace

Result<Bytes> ReadPakStart(const ReadableFile& file) {
  Bytes start(std::min<std::uint64_t>(sizeof(PakHeader), file.Size().bytes));
  GALLEY_TRY(file.Read(0, start));
  return start;
}

Result<Layer> OpenPak(const DiskPath& path, PakAccess access) {
  GALLEY_ASSIGN(auto file, ReadableFile::Open(path));
  return Named(path.Text(), LayerOfPak(std::move(file), access));
}

const OpenedPak& OpenedPakOf(const Layer& layer) {
  assert(layer.pak && layer.opened);
  return *static_cast<const OpenedPak*>(layer.opened.get());
}

ReadStored ReaderOf(const Layer& layer) {
  return [file = OpenedPakOf(layer).file.get()](std::uint64_t offset, std::span<std::uint8_t> into) {
    return file->Read(offset, into);
  };
}

std::vector<Error> MountErrors::All() const {
  std::vector<Error> all = refused;
  all.insert(all.end(), unused.begin(), unused.end());
  return all;
}

PakSource::PakSource(const DiskPath& path, PakAccess access, MountId mount)
    : path_(path.Text()), access_(access), mount_(mount) {
  if (const Result<FileInfo> info = StatFile(path); !info || info->type != FileType::kFolder) {
    Open(path);
    return;
  }
  is_folder_ = true;
  const auto listing = ListFolder(path);
  if (!listing) {
    paks_.emplace_back(listing.GetError());
    return;
  }
  for (const std::string& name : PakNames(**listing)) Open(path / name);
  if (paks_.empty())
    paks_.emplace_back(NotFound(path_ + " has no .pak file", "`galley pack -o DIR` writes them"));
}

PakSource::PakSource(std::string name, std::shared_ptr<const PakReader> reader, MountId mount)
    : path_(std::move(name)), mount_(mount), listed_paths_{path_} {
  paks_.push_back(AsOwn(Named(path_, LayerOfPak(FileOfReader(std::move(reader)), PakAccess::kRead))));
}

void PakSource::Open(const DiskPath& file) {
  listed_paths_.insert(file.Text());
  paks_.push_back(AsOwn(OpenPak(file, access_)));
}

Result<Layer> PakSource::AsOwn(Result<Layer> pak) const {
  if (pak) pak->mount = mount_;
  return pak;
}

MountErrors PakSource::AddTo(LayerStack& stack) {
  std::set<std::string> mismatched_before;
  for (const UnusedPak& unused : stack.Unused()) {
    if (unused.reason == UnusedPak::Reason::kMismatched) mismatched_before.insert(unused.path);
  }

  MountErrors errors;
  std::set<std::string> opened_paths = listed_paths_;
  const auto add = [&](Result<Layer> pak) {
    if (const Status added = stack.AddFile(std::move(pak)); !added)
      errors.refused.push_back(added.GetError());
  };
  if (is_folder_) {
    errors.refused = stack.AddFolder(paks_);
  } else {
    add(paks_.front());
  }

  for (const std::string& wanted : PathsOfWantedPatches(stack)) {
    const auto known = group_patches_.find(wanted);
    if (known == group_patches_.end() && (listed_paths_.contains(wanted) || !StatFile(DiskPath(wanted))))
      continue;
    const Result<Layer> patch =
        known != group_patches_.end() ? known->second : AsOwn(OpenPak(DiskPath(wanted), access_));
    opened_paths.insert(wanted);
    if (patch && (!patch->IsPatch() || patch->pak->Identity().IsMain())) continue;
    if (patch) group_patches_.emplace(wanted, *patch);
    add(patch);
  }

  for (const UnusedPak& unused : stack.Unused()) {
    const bool concerns_this_mount =
        opened_paths.contains(unused.path) || !mismatched_before.contains(unused.path);
    if (unused.IsFault(unused.path == path_) && concerns_this_mount) errors.unused.push_back(unused.error);
  }
  return errors;
}

}  // namespace galley::runtime
