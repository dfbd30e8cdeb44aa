// Manifests, paks and patches, each mounted and loaded as a game would.
#include <cstring>

#include "base/byte_io.h"
#include "formats/pak_view.h"
#include "fuzz/targets/checks.h"
#include "fuzz/targets/seeds.h"
#include "fuzz/targets/target.h"
#include "fuzz/targets/walks.h"
#include "galley/asset_manager.h"
#include "runtime/content_reader.h"
#include "support/disk.h"

namespace galley::fuzz {
namespace {

Hash SealManifest(std::span<std::uint8_t> manifest) {
  if (manifest.size() < sizeof(ManifestHeader)) return {};
  const Hash checksum = Hash::Of(manifest.subspan(kManifestChecksumEnd));
  std::memcpy(&manifest[sizeof(FormatTag)], &checksum, sizeof(checksum));
  return checksum;
}

void SealChunks(Bytes& pak) {
  const Result<PakView> view = PakView::Open(pak);
  for (std::size_t i = 0; view && i < view->ContentCount(); ++i) {
    const StoredContent content = view->ContentAt(i);
    ChunkWalk walk(content);
    for (const PakChunk& chunk : content.chunks) {
      const PlacedChunk* placed = walk.Next();
      if (placed == nullptr || !CheckChunkBounds(chunk, content.file_size)) break;
      const std::uint64_t checksum =
          ChunkChecksum(placed->place, ByteSpan(pak).subspan(chunk.offset, chunk.stored_size));
      const auto place = reinterpret_cast<const std::uint8_t*>(&chunk.checksum) - pak.data();
      std::memcpy(pak.data() + place, &checksum, sizeof(checksum));
    }
  }
}

Bytes SealedPak(ByteSpan input) {
  Bytes pak(input.begin(), input.end());
  if (pak.size() < sizeof(PakHeader)) return pak;
  auto header = LoadAt<PakHeader>(pak, 0);
  const std::size_t tables = header.StoredSize();
  const std::uint64_t tables_size =
      header.tag.version == 1 ? 0
                              : std::uint64_t{header.group_count} * sizeof(PakGroupRecord) +
                                    std::uint64_t{header.reference_count} * sizeof(PakOutsideReference);
  if (InBounds(tables + tables_size, header.manifest_size, pak.size())) {
    header.groups_checksum = Hash::Of(ByteSpan(pak).subspan(tables, tables_size));
    header.manifest_checksum =
        SealManifest(std::span(pak).subspan(tables + tables_size, header.manifest_size));
  }
  header.checksum = header.RightChecksum();
  std::memcpy(pak.data(), &header, header.StoredSize());
  SealChunks(pak);
  return pak;
}

/// Where inputs are written for a game to mount. It has the frozen cook's files too.
const test::TempFolder& Stage() {
  static const test::TempFolder stage;
  if (is_empty(stage.Path())) std::filesystem::copy(Frozen("cooked/desktop"), stage.Path());
  return stage;
}

/// Whether all mounts are sound.
bool LoadEach(const ManifestView& manifest, const std::vector<std::filesystem::path>& mounts) {
  AssetManager assets({.budget = Mebibytes(16),
                       .grace = {},
                       .reload_interval = {},
                       .max_assets = 128,
                       .threads = 0,
                       .use_io_uring = false});
  bool is_sound = true;
  for (const std::filesystem::path& mount : mounts) is_sound = assets.Mount(mount.string()) && is_sound;
  for (std::size_t row = 0; row < manifest.Count(); ++row) {
    const ManifestAsset listed = manifest.At(row);
    for (const std::string_view text : {listed.name, listed.kind, listed.source, listed.failure}) Touch(text);
    for (const AssetName alias : listed.aliases) (void)manifest.Find(alias);
    WalkVariants(listed.summary);

    if (const auto stream = assets.OpenStream(listed.id)) {
      Bytes tail(std::min<std::uint64_t>((*stream)->Size().bytes, 100));
      (void)(*stream)->Read((*stream)->Size().bytes - tail.size(), tail);
    }
    const Result<AssetHandle> asset = assets.Load(listed.id);
    if (!asset) continue;
    for (std::uint32_t slot = 0; slot < asset->DependencyCount(); ++slot) (void)asset->Dependency(slot);
    const Result<SlicedBytes> bytes = asset->Data();
    Require(static_cast<bool>(bytes), "what has loaded has bytes");
    Touch(bytes->Head());
    if (bytes->SliceCount() > 1) (void)WalkCooked(listed.kind, *bytes);
  }
  assets.Update();
  assets.CollectAll();
  Require(assets.Stats().memory == ByteSize{}, "all memory comes back");
  return is_sound;
}

bool RunManifest(ByteSpan input) {
  Bytes file(input.begin(), input.end());
  SealManifest(file);
  const Result<ManifestView> manifest = ManifestView::Open(file);
  if (!manifest) return false;
  std::filesystem::remove(Stage() / kOverlayFile);
  std::filesystem::copy(Frozen("cooked/desktop") / kManifestFile, Stage().Path(),
                        std::filesystem::copy_options::overwrite_existing);
  test::WriteBytes(Stage() / (manifest->Base().IsZero() ? kManifestFile : kOverlayFile), file);
  return LoadEach(*manifest, {Stage().Path()});
}

bool RunPak(ByteSpan input, std::vector<std::filesystem::path> mounts) {
  const Bytes file = SealedPak(input);
  const Result<PakView> pak = PakView::Open(file);
  if (!pak) return false;
  (void)pak->CheckTables();
  const ReadStored read = [&](std::uint64_t offset, std::span<std::uint8_t> into) {
    Require(InBounds(offset, into.size(), file.size()), "a chunk that is read lies within the pak");
    std::memcpy(into.data(), &file[offset], into.size());
    return Status();
  };
  for (std::size_t i = 0; i < pak->ContentCount(); ++i) {
    const auto reader = runtime::ContentReader::Open(pak->ContentAt(i), read);
    if (reader && !pak->ContentAt(i).Inherits()) (void)(*reader)->ReadAll();
  }
  for (const PakGroupRecord& group : pak->Groups()) Touch(group.name.Text());
  mounts.push_back(Stage() / "input");
  test::WriteBytes(mounts.back(), file);
  return LoadEach(pak->Manifest(), mounts);
}

/// The input is mounted over a build of each version, and over the patches of their other groups.
bool RunPatch(ByteSpan input) {
  return RunPak(input, {Frozen("paks"), Frozen("from-1.quick.pak", 2), Frozen("paks", 2),
                        Frozen("update.dlc.pak", 2), Frozen("paks", 4)});
}

std::vector<Bytes> FrozenFiles(std::initializer_list<std::string_view> paths, int number = 1) {
  std::vector<Bytes> files;
  for (const std::string_view path : paths) files.push_back(test::ReadBytes(Frozen(path, number)));
  return files;
}

std::vector<Bytes> ManifestSeeds() {
  std::vector<Bytes> seeds = FrozenFiles({"cooked/desktop/assets.manifest"});
  const ManifestView base = *ManifestView::Open(seeds[0]);
  ManifestAsset failing = base.At(0);
  failing.standing = Standing::kLastGood;
  failing.failure = "it is cut short";
  seeds.push_back(WriteManifest({failing}, {base.At(1).id}, base.Checksum()));
  return seeds;
}

std::vector<Bytes> PakSeeds() {
  std::vector<Bytes> seeds = FrozenFiles(
      {"../../fuzz/seeds/pak/hill.pak", "../../fuzz/seeds/pak/tile.pak", "paks/quick.pak", "paks/plain.pak"});
  std::ranges::move(FrozenFiles({"paks/main.pak", "paks/dlc.pak"}, 2), std::back_inserter(seeds));
  return seeds;
}

std::vector<Bytes> PatchSeeds() {
  std::vector<Bytes> seeds = FrozenFiles({"update.pak"});
  std::ranges::move(FrozenFiles({"update.pak", "update.dlc.pak", "from-1.pak"}, 2),
                    std::back_inserter(seeds));
  seeds.push_back(test::ReadBytes(Frozen("update.pak", 4)));
  return seeds;
}

}  // namespace

std::vector<Target> ContainerTargets() {
  return {{"manifest", RunManifest, ManifestSeeds, true},
          {"pak", [](ByteSpan input) { return RunPak(input, {}); }, PakSeeds, true},
          {"patch", RunPatch, PatchSeeds, true}};
}

}  // namespace galley::fuzz
