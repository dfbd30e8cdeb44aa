#include "pipeline/publish/cooked_files.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/store/hash_path.h"

namespace galley {
namespace {

constexpr std::size_t kFilesInChunk = 1024;

}  // namespace

void CookedFiles::Survey(ThreadPool& pool, Access access) {
  const std::unique_lock folder_lock(folder_mutex_);
  const std::lock_guard table_lock(table_mutex_);
  const auto listing = mount_.List({});
  const std::size_t count = listing ? (*listing)->Count() : 0;
  std::mutex found_mutex;
  std::vector<std::pair<Hash, Stamp>> found;
  pool.ParallelFor((count + kFilesInChunk - 1) / kFilesInChunk, [&](std::size_t chunk) {
    for (std::size_t i = chunk * kFilesInChunk; i < std::min(count, (chunk + 1) * kFilesInChunk); ++i) {
      if (const auto file = SurveyFile(**listing, i, access)) {
        const std::lock_guard lock(found_mutex);
        found.push_back(*file);
      }
    }
  });
  for (const auto& [output, stamp] : found) {
    files_[output] = {stamp, true};
    all_used_at_.reset();
    changed_rows_.push_back(output);
  }
  files_.ForEach([&](const Hash& output, File& file) {
    if (std::exchange(file.marked, false)) return;
    changed_rows_.push_back(output);
    files_.Erase(output);
  });
}

std::optional<std::pair<Hash, Stamp>> CookedFiles::SurveyFile(const FolderListing& listing, std::size_t index,
                                                              Access access) {
  const std::string_view name = listing.Name(index);
  const std::optional<Hash> output = Hash::Parse(name);
  if (output) {
    const Result<FileInfo> info = listing.Stat(index);
    File* known = files_.Find(*output);
    if (info && known != nullptr && known->stamp == StampOf(*info)) {
      known->marked = true;
      return std::nullopt;
    }
    const Result<FileContent> file = mount_.Read(PathOfHash(*output));
    if (file && Hash::Of(file->bytes) == *output) return std::pair(*output, StampOf(file->info));
  }
  // If it cannot be removed, writing it again will fail and say why.
  if (access == Access::kReadWrite && (output || name.starts_with(kTemporaryPrefix)))
    (void)mount_.Remove(VirtualPath().Child(name));
  return std::nullopt;
}

std::vector<OwnedAsset> CookedFiles::Missing(const ManifestFile& manifest) {
  const std::lock_guard lock(table_mutex_);
  std::vector<OwnedAsset> missing;
  manifest.ForEach([&](const ManifestAsset& asset) {
    File* file = files_.Find(asset.output);
    file != nullptr ? (void)(file->marked = true) : (void)missing.emplace_back(asset);
  });
  bool all_used = true;
  files_.ForEach([&](const Hash& /*output*/, File& file) { all_used &= std::exchange(file.marked, false); });
  all_used_at_ = all_used ? std::optional(manifest.Revision()) : std::nullopt;
  return missing;
}

bool CookedFiles::Has(const Hash& output) {
  const std::shared_lock folder_lock(folder_mutex_);
  return IsIntact(output);
}

bool CookedFiles::IsIntact(const Hash& output) {
  std::unique_lock lock(table_mutex_);
  File* file = files_.Find(output);
  if (file == nullptr) return false;
  file->doomed = false;
  const Stamp stamp = file->stamp;
  lock.unlock();
  const Result<FileInfo> info = mount_.Stat(PathOfHash(output), Links::kDoNotFollow);
  return info && StampOf(*info) == stamp;
}

Status CookedFiles::Put(const Hash& output, ByteSpan bytes) {
  const std::shared_lock folder_lock(folder_mutex_);
  const std::lock_guard file_lock(file_mutexes_[output.Short() % file_mutexes_.size()]);
  if (IsIntact(output)) return {};
  GALLEY_ASSIGN(const FileInfo info, mount_.Write(PathOfHash(output), bytes, WriteMode::kDirect));
  const std::lock_guard table_lock(table_mutex_);
  files_[output] = {StampOf(info)};
  all_used_at_.reset();
  changed_rows_.push_back(output);
  return {};
}

Status CookedFiles::Sweep(const ManifestFile& manifest, Grace grace) {
  const std::unique_lock folder_lock(folder_mutex_);
  const std::lock_guard table_lock(table_mutex_);
  if (all_used_at_ == manifest.Revision()) return {};
  manifest.ForEach([&](const ManifestAsset& asset) {
    if (File* file = files_.Find(asset.output)) file->marked = true;
  });
  Status outcome;
  files_.ForEach([&](const Hash& output, File& file) {
    const bool unused = !std::exchange(file.marked, false);
    const bool was_doomed = std::exchange(file.doomed, unused);
    if (!unused || (grace == Grace::kUntilNextSweep && !was_doomed)) return;
    if (Status removed = mount_.Remove(PathOfHash(output)); !removed) {
      outcome = std::move(removed);
      return;
    }
    changed_rows_.push_back(output);
    files_.Erase(output);
  });
  return outcome;
}

bool CookedFiles::LoadRow(ByteSpan key, ByteSpan value) {
  const auto output = Unpack<Hash>(key);
  const auto stamp = Unpack<Stamp>(value);
  if (output && stamp) files_[*output] = {*stamp};
  return output && stamp;
}

std::vector<Row> CookedFiles::TakeChangedRows(RowSelection selection) {
  const std::lock_guard lock(table_mutex_);
  if (selection == RowSelection::kAll) {
    files_.ForEach([&](const Hash& output, const File& /*file*/) { changed_rows_.push_back(output); });
  }
  std::vector<Row> rows;
  for (const Hash& output : std::exchange(changed_rows_, {})) {
    const File* file = files_.Find(output);
    Row& row = rows.emplace_back(Row{std::string(AsText(output.bytes))});
    if (file != nullptr) row.value = Pack(file->stamp);
  }
  return rows;
}

}  // namespace galley
