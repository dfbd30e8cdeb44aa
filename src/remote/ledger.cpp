#include "remote/ledger.h"

#include <algorithm>
#include <cassert>
#include <random>
#include <unordered_set>

#include "pipeline/store/database.h"
#include "platform/files.h"

namespace galley::remote {
namespace {

/// Raise this when LedgerContent changes. The checksum covers it, so a file of another version counts as
/// empty.
constexpr std::uint32_t kLedgerVersion = 1;

Bytes LedgerSealKey() {
  return Pack(std::string_view("cache ledger"), kLedgerVersion, kRecordVersion);
}

LedgerContent ReadLedger(const DiskPath& path) {
  const Result<FileContent> file = ReadFile(path);
  const std::optional<ByteSpan> packed = file ? Unsealed(LedgerSealKey(), file->bytes) : std::nullopt;
  return (packed ? Unpack<LedgerContent>(*packed) : std::nullopt).value_or(LedgerContent());
}

}  // namespace

CacheLedger::CacheLedger(DiskPath file) : file_(std::move(file)), content_(ReadLedger(file_)) {
  for (const JobResult& result : std::exchange(content_.owed, {})) owed_.emplace(result.key, result);
}

void CacheLedger::Save() {
  const std::lock_guard lock(mutex_);
  if (!has_changed_) return;
  assert(content_.owed.empty());
  for (const auto& [key, result] : owed_) content_.owed.push_back(result);
  const Bytes bytes = Sealed(LedgerSealKey(), Pack(content_));
  content_.owed = {};
  // If the write fails, the next cook finds the same holes by comparing the older ledger with the manifest.
  // Replacing the file would make ext4 flush it at once, and the checksum already catches a torn write.
  has_changed_ = !CreateFolders(file_.Parent()) || !WriteFile(file_, bytes, WriteMode::kDirect);
}

void CacheLedger::NoteHeld(const Hash& key, const Hash& blob) {
  const std::lock_guard lock(mutex_);
  owed_.erase(key);
  const auto [place, is_new] = HeldIndex().try_emplace(key, content_.held.size());
  if (is_new) content_.held.push_back({key});
  content_.held[place->second].blob = blob;
  has_changed_ = true;
}

void CacheLedger::NoteOwed(const JobResult& result) {
  const std::lock_guard lock(mutex_);
  const auto [owed, is_new] = owed_.try_emplace(result.key, result);
  if (!is_new && result.replaces) owed->second = result;
  has_changed_ |= is_new || result.replaces;
}

void CacheLedger::WriteOff(const Hash& key) {
  const std::lock_guard lock(mutex_);
  has_changed_ |= owed_.erase(key) > 0;
}

bool CacheLedger::Knows(const Hash& key) {
  const std::lock_guard lock(mutex_);
  return owed_.contains(key) || HeldIndex().contains(key);
}

std::vector<JobResult> CacheLedger::Owed() const {
  const std::lock_guard lock(mutex_);
  std::vector<JobResult> owed;
  owed.reserve(owed_.size());
  for (const auto& [key, result] : owed_) owed.push_back(result);
  return owed;
}

std::size_t CacheLedger::OwedCount() const {
  const std::lock_guard lock(mutex_);
  return owed_.size();
}

std::vector<ObjectName> CacheLedger::Sample(std::size_t count) const {
  const std::lock_guard lock(mutex_);
  const std::vector<HeldResult>& held = content_.held;
  std::minstd_rand random(std::random_device{}());
  std::vector<ObjectName> sample;
  // One result comes from each of `parts` equal parts of the list. If those are few, both objects of each
  // fit.
  const std::size_t parts = std::min(count, held.size());
  const bool has_room_for_both = held.size() * 2 <= count;
  for (std::size_t part = 0; part < parts; ++part) {
    std::uniform_int_distribution<std::size_t> place(held.size() * part / parts,
                                                     held.size() * (part + 1) / parts - 1);
    const HeldResult& result = held[place(random)];
    const bool takes_blob = !result.blob.IsZero() && (has_room_for_both || random() % 2 == 0);
    if (takes_blob) sample.push_back({ObjectName::Shelf::kBlobs, result.blob});
    if (!takes_blob || has_room_for_both) sample.push_back({.hash = result.key});
  }
  assert(sample.size() <= count);
  return sample;
}

void CacheLedger::ForgetHeld() {
  const std::lock_guard lock(mutex_);
  content_ = {};
  held_index_.reset();
  has_changed_ = true;
}

std::chrono::sys_seconds CacheLedger::SilentAt() const {
  const std::lock_guard lock(mutex_);
  return content_.silent_at;
}

void CacheLedger::SetSilentAt(std::chrono::sys_seconds time) {
  const std::lock_guard lock(mutex_);
  has_changed_ |= std::exchange(content_.silent_at, time) != time;
}

bool CacheLedger::IsSettledAt(const Hash& version) const {
  const std::lock_guard lock(mutex_);
  return content_.settled_version == version;
}

std::vector<PublishedSource> CacheLedger::Unsettled(const std::vector<PublishedSource>& sources) const {
  const std::lock_guard lock(mutex_);
  std::unordered_set<ResultsDigest> seen(content_.settled.begin(), content_.settled.end());
  std::vector<PublishedSource> unsettled;
  for (const PublishedSource& source : sources) {
    // Sources with the same digest have the same results, so one of them stands for all.
    if (seen.insert(source.digest).second) unsettled.push_back(source);
  }
  return unsettled;
}

bool CacheLedger::Settle(const SourceResults& source) {
  const std::lock_guard lock(mutex_);
  bool owes_any = false;
  for (const JobResult& result : source.shared) {
    owes_any |= owed_.contains(result.key);
    if (const auto place = HeldIndex().find(result.key); place != HeldIndex().end())
      content_.held[place->second].source = source.digest;
  }
  if (!owes_any) content_.settled.push_back(source.digest);
  has_changed_ = true;
  return !owes_any;
}

void CacheLedger::KeepOnly(const std::vector<PublishedSource>& sources, const Hash& version) {
  std::unordered_set<ResultsDigest> kept(sources.size());
  for (const PublishedSource& source : sources) kept.insert(source.digest);
  const std::lock_guard lock(mutex_);
  std::erase_if(content_.settled, [&](ResultsDigest digest) { return !kept.contains(digest); });
  std::erase_if(content_.held, [&](const HeldResult& result) { return !kept.contains(result.source); });
  held_index_.reset();
  content_.settled_version = version;
  has_changed_ = true;
}

std::unordered_map<Hash, std::size_t>& CacheLedger::HeldIndex() {
  if (!held_index_) {
    held_index_.emplace(content_.held.size());
    for (std::size_t place = 0; place < content_.held.size(); ++place)
      held_index_->emplace(content_.held[place].key, place);
  }
  return *held_index_;
}

}  // namespace galley::remote
