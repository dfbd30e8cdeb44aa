#include "pipeline/publish/cooked_files.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/store/hash_path.h"

namespace galley {
namespace {

constexpr std::size_t kFilesInChunk = 1024;

/// Hashes fall all over the table, so this many are looked up together.
constexpr std::size_t kLookUpsAtOnce = 32;

}  // namespace

void CookedFiles::Survey(ThreadPool& pool, Access access) {
  const std::unique_lock folder_lock(folder_mutex_);
  const std::lock_guard table_lock(table_mutex_);
  const auto listing = mount_.List({});
  const std::size_t count = listing ? (*listing)->Count() : 0;
  std::mutex found_mutex;
  std::vector<std::pair<Hash, Stamp>> found;
  pool.ParallelFor((count + kFilesInChunk - 1) / kFilesInChunk, [&](std::size_t chunk) {
    NewRecords own;
    const std::size_t end = std::min(count, (chunk + 1) * kFilesInChunk);
    for (std::size_t first = chunk * kFilesInChunk; first < end; first += kLookUpsAtOnce)
      SurveyFiles(**listing, first, std::min(kLookUpsAtOnce, end - first), access, own);
    const std::lock_guard lock(found_mutex);
    found.insert(found.end(), own.begin(), own.end());
  });
  for (const auto& [output, stamp] : found) {
    files_[output] = {stamp, true};
    all_used_at_.reset();
    changed_rows_.push_back(output);
  }
  files_.ForEach([&](const Hash& output, File& file) {
    if (!std::exchange(file.marked, false)) Forget(output);
  });
}

void CookedFiles::SurveyFiles(const FolderListing& listing, std::size_t first, std::size_t count,
                              Access access, NewRecords& found) {
  // The names lie far apart too, so all are touched before any is parsed.
  std::array<bool, kLookUpsAtOnce> is_temporary{};
  for (std::size_t i = 0; i < count; ++i)
    is_temporary[i] = listing.Name(first + i).starts_with(kTemporaryPrefix);
  std::array<Hash, kLookUpsAtOnce> outputs{};
  for (std::size_t i = 0; i < count; ++i) outputs[i] = Hash::Parse(listing.Name(first + i)).value_or(Hash());
  std::array<File*, kLookUpsAtOnce> known{};
  files_.FindEach(std::span(outputs).first(count), known);

  for (std::size_t i = 0; i < count; ++i) {
    const bool is_named_by_hash = !outputs[i].IsZero();
    if (is_named_by_hash) {
      const Result<FileInfo> info = listing.Stat(first + i);
      if (info && known[i] != nullptr && known[i]->stamp == StampOf(*info)) {
        known[i]->marked = true;
        continue;
      }
      const Result<FileContent> file = mount_.Read(PathOfHash(outputs[i]));
      if (file && Hash::Of(file->bytes) == outputs[i]) {
        found.emplace_back(outputs[i], StampOf(file->info));
        continue;
      }
    }
    // If it cannot be removed, writing it again will fail and say why.
    if (access == Access::kReadWrite && (is_named_by_hash || is_temporary[i]))
      (void)mount_.Remove(VirtualPath().Child(listing.Name(first + i)));
  }
}

std::vector<OwnedAsset> CookedFiles::Missing(const ManifestFile& manifest) {
  const std::lock_guard lock(table_mutex_);
  if (none_missing_at_ == manifest.Revision()) return {};
  std::vector<Hash> outputs;
  bool lacks_any = false;
  const auto mark_outputs = [&] {
    std::array<File*, kLookUpsAtOnce> known{};
    files_.FindEach(outputs, known);
    for (std::size_t i = 0; i < outputs.size(); ++i)
      (known[i] != nullptr ? known[i]->marked : lacks_any) = true;
    outputs.clear();
  };
  manifest.ForEach([&](const ManifestAsset& asset) {
    outputs.push_back(asset.output);
    if (outputs.size() == kLookUpsAtOnce) mark_outputs();
  });
  mark_outputs();

  std::vector<OwnedAsset> missing;
  if (lacks_any) {
    manifest.ForEach([&](const ManifestAsset& asset) {
      if (!files_.Contains(asset.output)) missing.emplace_back(asset);
    });
  }
  bool all_used = true;
  files_.ForEach([&](const Hash& /*output*/, File& file) { all_used &= std::exchange(file.marked, false); });
  all_used_at_ = all_used ? std::optional(manifest.Revision()) : std::nullopt;
  none_missing_at_ = lacks_any ? std::nullopt : std::optional(manifest.Revision());
  return missing;
}

void CookedFiles::Forget(const Hash& output) {
  none_missing_at_.reset();
  changed_rows_.push_back(output);
  files_.Erase(output);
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
    Forget(output);
  });
  return outcome;
}

bool CookedFiles::Load(RegistryFile& file, std::size_t expected_count) {
  files_.Reserve(expected_count);
  using Loaded = std::pair<Hash, Stamp>;
  const auto parse = [&](ByteSpan key, ByteSpan value) -> std::optional<Loaded> {
    const auto output = Unpack<Hash>(key);
    const auto stamp = Unpack<Stamp>(value);
    if (!output || !stamp) return std::nullopt;
    files_.Prefetch(*output);
    return Loaded(*output, *stamp);
  };
  return file.LoadAll(Table::kOutputs, parse, [&](const Loaded& loaded) {
    files_[loaded.first] = {loaded.second};
    return true;
  });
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
