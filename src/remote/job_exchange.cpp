#include "remote/job_exchange.h"

#include "formats/manifest.h"
#include "pipeline/jobs/import_cache.h"

namespace galley::remote {
namespace {

constexpr ByteSize kLargestWithinRecord{32U << 10U};

/// Cooked formats count their bytes in 32 bits.
constexpr ByteSize kLargestCooked{UINT32_MAX};

}  // namespace

bool SharedCookRecord::IsSound() const {
  return result.size <= kLargestCooked && AreSoundSlices(result.slices, result.size) &&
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
               keys.empty() ? done(true) : FetchFirstRecord(std::move(keys), priority, done);
             });
}

void JobExchange::FetchFirstRecord(std::vector<Hash> keys, Priority priority, const Done& done) {
  if (keys.empty()) return done(false);
  const Hash key = keys.front();
  keys.erase(keys.begin());
  cache_.Get({.hash = key}, kLargestRecord, priority, [=, this](const std::optional<Bytes>& record) {
    record&& services_.store.PutRecord(key, *record) ? done(true) : FetchFirstRecord(keys, priority, done);
  });
}

void JobExchange::FetchCook(const Hash& key, Priority priority, Done done) {
  cache_.Get({.hash = key}, kLargestRecord, priority,
             [=, this, done = Counting(found_, std::move(done))](const std::optional<Bytes>& packed) {
               const std::optional<SharedCookRecord> record =
                   packed ? Unpack<SharedCookRecord>(*packed) : std::nullopt;
               if (!record || !record->IsSound()) return done(false);
               const CookResult& result = record->result;
               if (record->cooked) return done(KeepCook(key, result, *record->cooked));
               if (services_.cooked_files.Has(result.output))
                 return done(static_cast<bool>(services_.store.PutRecord(key, Pack(result))));
               cache_.Get({ObjectName::Shelf::kBlobs, result.output}, result.size, priority,
                          [this, key, result, done](const std::optional<Bytes>& cooked) {
                            done(cooked && KeepCook(key, result, *cooked));
                          });
             });
}

bool JobExchange::KeepCook(const Hash& key, const CookResult& result, ByteSpan cooked) const {
  return cooked.size() == result.size.bytes && services_.store.PutBlob(result.output, cooked) &&
         services_.store.PutRecord(key, Pack(result)) && services_.cooked_files.Put(result.output, cooked);
}

void JobExchange::ShareRecord(const Hash& key, Done done) {
  cache_.Put(
      {.hash = key}, [this, key] { return services_.store.GetRecord(key); }, std::move(done));
}

void JobExchange::ShareBlob(const Hash& hash, Done done) {
  cache_.Put(
      {ObjectName::Shelf::kBlobs, hash}, [this, hash] { return services_.store.GetBlob(hash); },
      std::move(done));
}

void JobExchange::ShareImport(const Hash& base_key, const Hash& key, const Done& done) {
  const Done counted = Counting(shared_, done);
  ShareRecord(
      key, key == base_key ? counted : [=, this](bool is_stored) {
        is_stored ? ShareRecord(base_key, counted) : counted(false);
      });
}

void JobExchange::ShareCook(const Hash& key, const CookResult& result, const Done& done) {
  const bool is_small = result.size <= kLargestWithinRecord;
  const auto make_record = [this, result, is_small]() -> std::optional<Bytes> {
    const SharedCookRecord record{result, is_small ? services_.store.GetBlob(result.output) : std::nullopt};
    return is_small && !record.cooked ? std::nullopt : std::optional(Pack(record));
  };
  const auto put_record = [=, this, counted = Counting(shared_, done)](bool has_blob) {
    has_blob ? cache_.Put({.hash = key}, make_record, counted) : counted(false);
  };
  is_small ? put_record(true) : ShareBlob(result.output, put_record);
}

}  // namespace galley::remote
