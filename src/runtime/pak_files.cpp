#include "runtime/pak_files.h"

#include <cassert>
#include <set>

#include "formats/pak_names.h"
#include "platform/file_snapshot.h"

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

/// Where the patches would be that bring the mismatched groups up to date.
std::set<std::string> PathsOfWantedPatches(const LayerStack& stack) {
  std::set<std::string> paths;
  for (const UnusedPak& unused : stack.Unused()) {
    if (unused.reason != UnusedPak::Reason::kMismatched || unused.group == kMainGroup) continue;
    for (const MainChain& build : stack.Builds()) {
      for (const Layer& patch : std::span(build).subspan(1))
        paths.insert(PatchFileName(patch.path, unused.group));
    }
  }
  return paths;
}

}  // namespace

Result<Bytes> ReadPakStart(const ReadableFile& file) {
  Bytes start(std::min<std::uint64_t>(sizeof(PakHeader), file.Size().bytes));
  GALLEY_TRY(ReadRange(file, 0, start));
  return start;
}

Result<Layer> OpenPak(const DiskPath& path, PakAccess access) {
  GALLEY_ASSIGN(auto file, ReadableFile::Open(path));
  Result<Layer> layer = LayerOfPak(std::move(file), access);
  if (!layer) return Within(path.Text(), layer.GetError());
  layer->path = path.Text();
  return layer;
}

const OpenedPak& OpenedPakOf(const Layer& layer) {
  assert(layer.pak && layer.opened);
  return *static_cast<const OpenedPak*>(layer.opened.get());
}

ReadStored ReaderOf(const Layer& layer) {
  return [file = OpenedPakOf(layer).file.get()](std::uint64_t offset, std::span<std::uint8_t> into) {
    return ReadRange(*file, offset, into);
  };
}

std::vector<Error> MountErrors::All() const {
  std::vector<Error> all = refused;
  all.insert(all.end(), unused.begin(), unused.end());
  return all;
}

MountErrors MountPaks(const DiskPath& path, LayerStack& stack, PakAccess access) {
  std::set<std::string> mismatched_before;
  for (const UnusedPak& unused : stack.Unused()) {
    if (unused.reason == UnusedPak::Reason::kMismatched) mismatched_before.insert(unused.path);
  }

  MountErrors errors;
  std::set<std::string> opened_paths;
  const auto open = [&](const DiskPath& file) {
    opened_paths.insert(file.Text());
    return OpenPak(file, access);
  };
  const auto add = [&](Result<Layer> pak) {
    if (const Status added = stack.AddFile(std::move(pak)); !added)
      errors.refused.push_back(added.GetError());
  };

  if (const Result<FileInfo> info = StatFile(path); !info || info->type != FileType::kFolder) {
    add(open(path));
  } else {
    const auto listing = ListFolder(path);
    if (!listing) return {{listing.GetError()}};
    std::vector<Result<Layer>> paks;
    for (const std::string& name : PakNames(**listing)) paks.push_back(open(path / name));
    if (paks.empty())
      return {{NotFound(path.Text() + " has no .pak file", "`galley pack -o DIR` writes them")}};
    errors.refused = stack.AddFolder(std::move(paks));
  }

  for (const std::string& wanted : PathsOfWantedPatches(stack)) {
    if (opened_paths.contains(wanted) || !StatFile(DiskPath(wanted))) continue;
    Result<Layer> patch = OpenPak(DiskPath(wanted), access);
    if (!patch || (patch->IsPatch() && !patch->pak->Identity().IsMain())) add(std::move(patch));
  }

  for (const UnusedPak& unused : stack.Unused()) {
    const bool concerns_this_mount =
        opened_paths.contains(unused.path) || !mismatched_before.contains(unused.path);
    if (unused.IsFault(unused.path == path.Text()) && concerns_this_mount)
      errors.unused.push_back(unused.error);
  }
  return errors;
}

}  // namespace galley::runtime
