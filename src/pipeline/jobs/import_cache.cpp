#include "pipeline/jobs/import_cache.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/jobs/reads.h"

namespace galley {
namespace {

constexpr std::size_t kMostReadLists = 8;

template <typename T>
std::optional<T> Get(Store& store, const Hash& key) {
  const std::optional<Bytes> packed = store.GetRecord(key);
  return packed ? Unpack<T>(*packed) : std::nullopt;
}

Status AddReadList(Store& store, const Hash& base_key, std::vector<RecordedRead> list) {
  for (RecordedRead& read : list) read.answer = {};
  ImportBaseRecord base = Get<ImportBaseRecord>(store, base_key).value_or(ImportBaseRecord{});
  const Bytes packed = Pack(list);
  if (std::any_of(base.lists.begin(), base.lists.end(),
                  [&](const auto& known) { return Pack(known) == packed; }))
    return {};
  base.lists.insert(base.lists.begin(), std::move(list));
  base.lists.resize(std::min(base.lists.size(), kMostReadLists));
  return store.PutRecord(base_key, Pack(base));
}

}  // namespace

Hash ImportBaseKey(const JobRecipe& job, std::string_view extension, const Hash& content) {
  return HashOfPacked(kRecordVersion, std::string_view("import"), job.step, job.version, job.libraries,
                      job.settings, extension, content);
}

Hash ImportKey(const Hash& base_key, const std::vector<RecordedRead>& reads) {
  return reads.empty() ? base_key : HashOfPacked(base_key, reads);
}

std::optional<CachedImport> FindImport(const JobServices& services, const VirtualPath& source,
                                       const Hash& base_key) {
  std::optional<ImportBaseRecord> base = Get<ImportBaseRecord>(services.store, base_key);
  if (!base) return std::nullopt;
  if (base->result) return CachedImport{{}, *std::move(base->result)};
  for (std::vector<RecordedRead>& reads : base->lists) {
    for (RecordedRead& read : reads)
      read.answer = PresentAnswer(services.files, source, read, AsOf::kLastScan);
    if (auto result = Get<ImportResult>(services.store, ImportKey(base_key, reads)))
      return CachedImport{std::move(reads), *std::move(result)};
  }
  return std::nullopt;
}

std::vector<Hash> AdoptImportBase(const JobServices& services, const VirtualPath& source,
                                  const Hash& base_key, ByteSpan record) {
  ImportBaseRecord theirs = Unpack<ImportBaseRecord>(record).value_or(ImportBaseRecord{});
  // What cannot be stored is a miss.
  if (theirs.result) (void)services.store.PutRecord(base_key, record);
  std::vector<Hash> keys;
  for (auto list = theirs.lists.rbegin(); list != theirs.lists.rend(); ++list) {
    (void)AddReadList(services.store, base_key, *list);
    for (RecordedRead& read : *list)
      read.answer = PresentAnswer(services.files, source, read, AsOf::kLastScan);
    keys.insert(keys.begin(), ImportKey(base_key, *list));
  }
  return keys;
}

Status StoreImport(Store& store, const Hash& base_key, const std::vector<RecordedRead>& reads,
                   const ImportResult& result) {
  if (reads.empty()) return store.PutRecord(base_key, Pack(ImportBaseRecord{result}));
  GALLEY_TRY(store.PutRecord(ImportKey(base_key, reads), Pack(result)));
  return AddReadList(store, base_key, reads);
}

}  // namespace galley
