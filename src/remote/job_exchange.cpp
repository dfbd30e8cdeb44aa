#include "remote/job_exchange.h"

#include "formats/manifest.h"
#include "pipeline/jobs/import_cache.h"

namespace galley::remote {
namespace {

constexpr ByteSize kLargestWithinRecord{32U << 10U};

/// Cooked formats count their bytes in 32 bits.
constexpr ByteSize kLargestCooked{UINT32_MAX};

/// The objects that hold a result, in the order of their upload. Each leads a reader to the one before it.
std::vector<ObjectName> ObjectsOf(const JobResult& result) {
  std::vector<ObjectName> objects;
  if (result.cook && result.cook->size > kLargestWithinRecord)
    objects.push_back({ObjectName::Shelf::kBlobs, result.cook->output});
  objects.push_back({.hash = result.key});
  if (result.base_key != result.key) objects.push_back({.hash = result.base_key});
  return objects;
}

}  // namespace

std::function<void(bool)> AfterAll(std::size_t count, std::function<void(bool)> then) {
  struct Tally {
    std::atomic<std::size_t> left;
    std::atomic<bool> all_succeeded = true;
  };
  const auto tally = std::make_shared<Tally>();
  tally->left = count;
  return [tally, then = std::move(then)](bool succeeded) {
    if (!succeeded) tally->all_succeeded = false;
    if (--tally->left == 0) then(tally->all_succeeded);
  };
}

bool SharedCookRecord::IsValid() const {
  return result.size <= kLargestCooked && AreValidSlices(result.slices, result.size) &&
         (!cooked || Hash::Of(*cooked) == result.output);
}

JobExchange::Done JobExchange::Counting(std::atomic<std::size_t>& count, Done done) {
  return [&count, done = std::move(done)](bool is_done) {
    count += is_done ? 1 : 0;
    if (done) done(is_done);
  };
}

void JobExchange::FetchImport(const VirtualPath& source, const Hash& base_key, Priority priority, Done done) {
  cache_.Get({.hash = base_key}, kLargestRecord, priority,
             [=, this, done = Counting(found_, std::move(done))](const std::optional<Bytes>& record) {
               if (!record) return done(false);
               std::vector<Hash> keys = AdoptImportBase(services_, source, base_key, *record);
               if (!keys.empty()) return FetchFirstRecord(base_key, std::move(keys), priority, done);
               // A record that could not be read leaves nothing in the store.
               if (services_.store.GetRecord(base_key)) NoteHeld(JobResult::OfImport(base_key, base_key));
               done(true);
             });
}

void JobExchange::FetchFirstRecord(const Hash& base_key, std::vector<Hash> keys, Priority priority,
                                   const Done& done) {
  if (keys.empty()) return done(false);
  const Hash key = keys.front();
  keys.erase(keys.begin());
  cache_.Get({.hash = key}, kLargestRecord, priority, [=, this](const std::optional<Bytes>& record) {
    if (!record || !services_.store.PutRecord(key, *record))
      return FetchFirstRecord(base_key, keys, priority, done);
    NoteHeld(JobResult::OfImport(base_key, key));
    done(true);
  });
}

void JobExchange::FetchCook(const Hash& key, const Hash& extras, Priority priority, Done done) {
  cache_.Get({.hash = key}, kLargestRecord, priority,
             [=, this, done = Counting(found_, std::move(done))](const std::optional<Bytes>& first) {
               if (!first || AsText(*first) != kAsksForExtras)
                 return TakeCookRecord(key, first, priority, done);
               cache_.Get({.hash = KeyWithExtras(key, extras)}, kLargestRecord, priority,
                          [=, this](const std::optional<Bytes>& second) {
                            TakeCookRecord(key, second, priority, done);
                          });
             });
}

void JobExchange::TakeCookRecord(const Hash& key, const std::optional<Bytes>& packed, Priority priority,
                                 const Done& done) {
  const std::optional<SharedCookRecord> record = packed ? Unpack<SharedCookRecord>(*packed) : std::nullopt;
  if (!record || !record->IsValid()) return done(false);
  const CookResult& result = record->result;
  const auto conclude = [this, key, result, done](bool is_kept) {
    if (is_kept) NoteHeld(JobResult::OfCook(key, result));
    done(is_kept);
  };
  if (record->cooked) return conclude(KeepCook(key, result, *record->cooked));
  if (services_.cooked_files.Has(result.output))
    return conclude(static_cast<bool>(PutCookRecord(services_.store, key, result)));
  cache_.Get({ObjectName::Shelf::kBlobs, result.output}, result.size, priority,
             [this, key, result, conclude](const std::optional<Bytes>& cooked) {
               conclude(cooked && KeepCook(key, result, *cooked));
             });
}

bool JobExchange::KeepCook(const Hash& key, const CookResult& result, ByteSpan cooked) const {
  return cooked.size() == result.size.bytes && services_.store.PutBlob(result.output, cooked) &&
         PutCookRecord(services_.store, key, result) && services_.cooked_files.Put(result.output, cooked);
}

void JobExchange::ShareBlob(const Hash& hash, Done done) {
  cache_.Put(
      {ObjectName::Shelf::kBlobs, hash}, [this, hash] { return services_.store.GetBlob(hash); },
      std::move(done));
}

void JobExchange::Share(JobResult result, const Done& done) {
  PutFrom(std::make_shared<const JobResult>(std::move(result)), 0, Counting(shared_, done));
}

void JobExchange::PutFrom(const std::shared_ptr<const JobResult>& result, std::size_t object,
                          const Done& done) {
  const std::vector<ObjectName> objects = ObjectsOf(*result);
  if (object == objects.size()) {
    NoteHeld(*result);
    return done(true);
  }
  const auto is_lost = std::make_shared<std::atomic<bool>>();
  const auto make = [this, result, is_lost, name = objects[object]] {
    std::optional<Bytes> content = ContentOf(*result, name);
    *is_lost = !content;
    return content;
  };
  cache_.Put(objects[object], make, [this, result, object, is_lost, done](bool is_stored) {
    if (is_stored) return PutFrom(result, object + 1, done);
    // A result that this machine no longer has can never be sent, so it does not stay owed.
    if (ledger_ != nullptr) *is_lost ? ledger_->WriteOff(result->key) : ledger_->NoteOwed(*result);
    done(false);
  });
}

std::optional<Bytes> JobExchange::ContentOf(const JobResult& result, const ObjectName& name) const {
  if (!result.cook) return services_.store.GetRecord(name.hash);
  if (name.shelf == ObjectName::Shelf::kBlobs) return CookedBytes(name.hash);
  if (name.hash != result.key) return Bytes(kAsksForExtras.begin(), kAsksForExtras.end());
  const bool is_small = result.cook->size <= kLargestWithinRecord;
  const SharedCookRecord record{*result.cook, is_small ? CookedBytes(result.cook->output) : std::nullopt};
  return is_small && !record.cooked ? std::nullopt : std::optional(Pack(record));
}

std::optional<Bytes> JobExchange::CookedBytes(const Hash& output) const {
  std::optional<Bytes> stored = services_.store.GetBlob(output);
  return stored || project_ == nullptr ? std::move(stored) : project_->ReadCookedFile(output);
}

void JobExchange::Probe(const JobResult& result, const Done& done) {
  const std::vector<ObjectName> objects = ObjectsOf(result);
  const Done probed = AfterAll(objects.size(), [this, result, done](bool has_all) {
    if (has_all) NoteHeld(result);
    done(has_all);
  });
  for (const ObjectName& name : objects) cache_.Probe(name, probed);
}

void JobExchange::NoteHeld(const JobResult& result) const {
  if (ledger_ == nullptr) return;
  const ObjectName first = ObjectsOf(result).front();
  ledger_->NoteHeld(result.key, first.shelf == ObjectName::Shelf::kBlobs ? first.hash : Hash());
}

}  // namespace galley::remote
