#include "runtime/toy_game.h"

#include <numeric>
#include <random>
#include <thread>

#include "runtime/pak_files.h"

namespace galley::test {

AssetId IdOf(std::string_view name) {
  return {Hash::Of(name).bytes};
}

Bytes Joined(const AssetHandle& handle) {
  const SlicedBytes sliced = Ok(handle.Data());
  Bytes bytes;
  for (std::uint32_t level = kMaxSlices; level-- > 0;) {
    const std::optional<SliceInfo> slice = handle.Detail({level});
    const ByteSpan part = slice ? sliced.At(bytes.size(), slice->end.bytes - bytes.size()) : ByteSpan();
    bytes.insert(bytes.end(), part.begin(), part.end());
  }
  return bytes;
}

std::uint32_t SlicesOf(const AssetHandle& handle) {
  const Result<SlicedBytes> bytes = handle.Data();
  return bytes ? bytes->SliceCount() : 0;
}

PakGroup GroupOf(const std::string& prefix) {
  return {prefix, [prefix](std::string_view source) { return source.starts_with(prefix); }};
}

Bytes ToyGame::BytesOf(const std::string& name) const {
  const ToyAsset& asset = assets.at(name);
  if (!asset.bytes.empty()) return asset.bytes;
  std::mt19937_64 random(asset.seed != 0 ? asset.seed : Hash::Of(name).Short());
  Bytes bytes(std::accumulate(asset.slices.begin(), asset.slices.end(), std::size_t{0}));
  for (std::size_t at = 0; at < bytes.size(); at += asset.is_noise ? 8 : 64) {
    const std::uint64_t word = random();
    std::memcpy(&bytes[at], &word, std::min(sizeof(word), bytes.size() - at));
  }
  return bytes;
}

std::string ToyGame::Cook() const {
  std::vector<ManifestAsset> rows;
  std::map<std::string, std::vector<AssetId>> dependencies;
  std::map<std::string, std::vector<ManifestSlice>> slices;
  std::set<std::string> files = {std::string(kManifestFile)};
  const std::filesystem::path loose = folder_ / "loose";
  for (const auto& [name, asset] : assets) {
    const Bytes bytes = BytesOf(name);
    const Hash output = Hash::Of(bytes);
    if (!std::filesystem::exists(loose / output.ToString())) WriteBytes(loose / output.ToString(), bytes);
    files.insert(output.ToString());
    for (const std::string& used : asset.uses) dependencies[name].push_back(IdOf(used));
    for (const std::string& streamed : asset.streams) dependencies[name].push_back(IdOf(streamed));
    for (std::size_t i = 0, start = 0; asset.slices.size() > 1 && i < asset.slices.size();
         start += asset.slices[i++])
      slices[name].push_back(
          {{{start + asset.slices[i]}}, Hash::Of(ByteSpan(bytes).subspan(start, asset.slices[i])).Short()});
    rows.push_back({.id = IdOf(name),
                    .name = name,
                    .kind = asset.kind,
                    .source = asset.source.empty() ? name : asset.source,
                    .output = output,
                    .size = {bytes.size()},
                    .dependencies = dependencies[name],
                    .slices = slices[name],
                    .inputs = InputsDigest{asset.seed},
                    .on_demand_count = static_cast<std::uint32_t>(asset.streams.size())});
  }
  Ok(MountFolder(DiskPath(loose.string()))
         ->Write(VirtualPath().Child(kManifestFile), WriteManifest(rows), WriteMode::kReplace));
  for (const auto& file : std::filesystem::directory_iterator(loose)) {
    if (!files.contains(file.path().filename().string())) std::filesystem::remove(file);
  }
  return loose.string();
}

std::string ToyGame::Pack(std::string_view folder, PackOptions options) const {
  const std::string loose = Cook();
  const Bytes manifest = ReadBytes(loose + "/assets.manifest");
  ThreadPool pool(1);
  for (PakGroup& group : options.groups) group.compression.level = 1;
  const std::vector<ShippedAsset> shipped = Ok(SelectAssets({Ok(ManifestView::Open(manifest))}, options));
  Ok(PackAssets(shipped, {*MountFolder(DiskPath(loose)), finders, cache}, options, DiskPath(PathOf(folder)),
                pool));
  return PathOf(folder);
}

PatchReport ToyGame::Patch(std::string_view old_folder, std::string_view new_folder,
                           std::string_view file) const {
  const auto open = [&](std::string_view name) {
    LayerStack stack;
    for (const Error& error : runtime::MountPaks(DiskPath(PathOf(name)), stack).All())
      ADD_FAILURE() << error.message;
    return stack;
  };
  return Ok(WritePatches(open(old_folder), open(new_folder), DiskPath(PathOf(file))));
}

std::string ToyGame::Install(std::string_view folder, const std::vector<std::string>& files) const {
  std::filesystem::create_directories(folder_ / folder);
  for (const std::string& file : files)
    std::filesystem::copy(folder_ / file, folder_ / folder,
                          std::filesystem::copy_options::overwrite_existing);
  return PathOf(folder);
}

void UpdateUntil(AssetManager& assets, const std::function<bool()>& is_done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  do {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it never came to pass");
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    assets.Update();
  } while (!is_done());
}

void UpdateUntilIdle(AssetManager& assets) {
  UpdateUntil(assets, [&] { return !assets.Stats().is_busy; });
}

void* CountingAllocator::Allocate(std::size_t size) {
  if (refuses) return nullptr;
  const std::size_t now = used += size;
  for (std::size_t most = peak; most < now && !peak.compare_exchange_weak(most, now);) {
  }
  return operator new(size);
}

void CountingAllocator::Free(void* block, std::size_t size) {
  std::memset(block, 0xdd, std::min<std::size_t>(size, 4096));
  operator delete(block);
  used -= size;
}

Result<UploadId> ToyUploader::Prepare(const UploadSource& source) {
  if (source.name == refused_name) return Error{ErrorCode::kSystem, "the GPU is full"};
  const std::lock_guard lock(mutex_);
  EXPECT_TRUE(source.previous == UploadId::kNone || uploads_.contains(source.previous));
  const auto upload = static_cast<UploadId>(++last_id_);
  uploads_[upload] = {source.bytes.Head().size() * source.bytes.SliceCount()};
  return upload;
}

Result<UploadProgress> ToyUploader::Upload(UploadId upload, ByteSize budget) {
  const std::lock_guard lock(mutex_);
  Record& record = uploads_.at(upload);
  record.is_done = record.left == 0;
  const ByteSize now = {std::min(record.left, budget.bytes)};
  record.left -= now.bytes;
  sent += now;
  return UploadProgress{now, record.is_done};
}

void ToyUploader::Destroy(UploadId upload) {
  const std::lock_guard lock(mutex_);
  EXPECT_EQ(uploads_.erase(upload), 1);
}

bool ToyUploader::IsDone(UploadId upload) {
  const std::lock_guard lock(mutex_);
  return uploads_.contains(upload) && uploads_.at(upload).is_done;
}

bool ToyUploader::Exists(UploadId upload) {
  const std::lock_guard lock(mutex_);
  return uploads_.contains(upload);
}

std::size_t ToyUploader::Count() {
  const std::lock_guard lock(mutex_);
  return uploads_.size();
}

}  // namespace galley::test
