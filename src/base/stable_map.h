// A hash map for tables with an entry for every file of a project. std::unordered_map chases two or three
// pointers for each look-up and each entry of a pass, and at 100,000 entries those cache misses cost more
// than the walk of the disk. Here entries lie in the order in which they came, behind a small flat index.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace galley {

/// An entry keeps its address until it is erased.
template <typename Key, typename Value>
class StableMap {
 public:
  using Entry = std::pair<const Key, Value>;

  std::size_t Size() const { return entries_.size() - vacant_.size(); }
  bool IsEmpty() const { return Size() == 0; }

  void Reserve(std::size_t count) {
    if (count * 3 / 2 < buckets_.size()) return;
    const std::vector<Bucket> old =
        std::exchange(buckets_, std::vector<Bucket>(std::bit_ceil(count * 3 / 2 + 16)));
    for (const Bucket bucket : old) {
      if (bucket.entry == kNone) continue;
      std::size_t at = Wrap(bucket.hash);
      while (buckets_[at].entry != kNone) at = Wrap(at + 1);
      buckets_[at] = bucket;
    }
  }

  /// Null if there is none.
  const Value* Find(const Key& key) const {
    const std::uint32_t entry = buckets_.empty() ? kNone : buckets_[Probe(key, HashOf(key))].entry;
    return entry == kNone ? nullptr : &entries_[entry]->second;
  }
  Value* Find(const Key& key) { return const_cast<Value*>(std::as_const(*this).Find(key)); }
  bool Contains(const Key& key) const { return Find(key) != nullptr; }

  /// Does what `Find` does, for a caller that asks for keys in about the order in which they were added.
  /// `cursor` may start at any value. It remembers the place after the last entry found, and that place is
  /// tried before the index.
  const Value* FindInOrder(const Key& key, std::size_t& cursor) const {
    for (const std::size_t place : {cursor, cursor - 1}) {
      if (place >= entries_.size() || !entries_[place] || !(entries_[place]->first == key)) continue;
      cursor = place + 1;
      return &entries_[place]->second;
    }
    const std::uint32_t entry = buckets_.empty() ? kNone : buckets_[Probe(key, HashOf(key))].entry;
    if (entry == kNone) return nullptr;
    cursor = std::size_t{entry} + 1;
    return &entries_[entry]->second;
  }
  Value* FindInOrder(const Key& key, std::size_t& cursor) {
    return const_cast<Value*>(std::as_const(*this).FindInOrder(key, cursor));
  }

  /// Starts to fetch the part of the index that a look-up of `key` will need. In a large table that is a
  /// cache miss, and the processor can wait for a few dozen of them at once.
  void Prefetch(const Key& key) const {
    if (!buckets_.empty()) PrefetchAddress(&buckets_[Wrap(HashOf(key))]);
  }

  /// Looks up a few dozen keys, with their cache misses overlapping. `found` gets a value or a null for each.
  void FindEach(std::span<const Key> keys, std::span<Value*> found) {
    for (const Key& key : keys) Prefetch(key);
    for (const Key& key : keys) {
      const std::uint32_t entry = buckets_.empty() ? kNone : buckets_[Wrap(HashOf(key))].entry;
      if (entry != kNone) PrefetchAddress(&entries_[entry]);
    }
    for (std::size_t i = 0; i < keys.size(); ++i) found[i] = Find(keys[i]);
  }

  /// The key's entry, and whether it has just been made from `arguments`.
  template <typename K, typename... Arguments>
  std::pair<Entry&, bool> FindOrAdd(K&& key, Arguments&&... arguments) {
    Reserve(Size() + 1);
    const std::uint32_t hash = HashOf(key);
    Bucket& bucket = buckets_[Probe(key, hash)];
    if (bucket.entry != kNone) return {*entries_[bucket.entry], false};

    if (vacant_.empty()) {
      vacant_.push_back(static_cast<std::uint32_t>(entries_.size()));
      entries_.emplace_back();
    }
    Entry& entry = entries_[vacant_.back()].emplace(
        std::piecewise_construct, std::forward_as_tuple(std::forward<K>(key)),
        std::forward_as_tuple(std::forward<Arguments>(arguments)...));
    bucket = {hash, vacant_.back()};
    vacant_.pop_back();
    return {entry, true};
  }

  Value& operator[](const Key& key) { return FindOrAdd(key).first.second; }

  /// `key` may be the entry's own. False if there was none.
  bool Erase(const Key& key) {
    std::size_t gap = buckets_.empty() ? 0 : Probe(key, HashOf(key));
    if (buckets_.empty() || buckets_[gap].entry == kNone) return false;
    vacant_.push_back(buckets_[gap].entry);
    entries_[buckets_[gap].entry].reset();

    // Later buckets of the run move back over the gap, unless that would put them before their home.
    for (std::size_t at = Wrap(gap + 1); buckets_[at].entry != kNone; at = Wrap(at + 1)) {
      if (Wrap(at - buckets_[at].hash) >= Wrap(at - gap)) buckets_[std::exchange(gap, at)] = buckets_[at];
    }
    buckets_[gap] = {};
    if (IsEmpty()) StartAfresh();
    return true;
  }

  /// Calls `visit(key, value)`, which may erase that entry.
  void ForEach(const auto& visit) {
    for (std::size_t i = 0; i < entries_.size();
         ++i) {  // NOLINT(modernize-loop-convert): erasing may shrink it.
      if (std::optional<Entry>& entry = entries_[i]) visit(entry->first, entry->second);
    }
  }

  void ForEach(const auto& visit) const {
    for (const std::optional<Entry>& entry : entries_) {
      if (entry) visit(entry->first, entry->second);
    }
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Bucket {
    std::uint32_t hash = 0;
    std::uint32_t entry = kNone;
  };

  /// Lets an empty map give back its memory. A small one keeps it, since it may empty and fill for every job.
  void StartAfresh() {
    constexpr std::size_t kMostBucketsKept = 64;
    if (buckets_.size() > kMostBucketsKept) {
      *this = {};
    } else {
      entries_.clear();
      vacant_.clear();
    }
  }

  static void PrefetchAddress([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    // GCC counts a function that only prefetches as having no effect, and drops the calls to it.
    __asm__ __volatile__("");
#endif
  }

  static std::uint32_t HashOf(const Key& key) {
    return static_cast<std::uint32_t>((std::hash<Key>()(key) * std::uint64_t{0x9e3779b97f4a7c15}) >> 32U);
  }

  std::size_t Wrap(std::size_t at) const {
    return at & (buckets_.size() - 1);
  }

  /// The key's bucket, or the empty one where it would go.
  std::size_t Probe(const Key& key, std::uint32_t hash) const {
    for (std::size_t at = Wrap(hash);; at = Wrap(at + 1)) {
      const Bucket bucket = buckets_[at];
      if (bucket.entry == kNone || (bucket.hash == hash && entries_[bucket.entry]->first == key)) return at;
    }
  }

  std::vector<Bucket> buckets_;
  std::deque<std::optional<Entry>> entries_;
  std::vector<std::uint32_t> vacant_;
};

}  // namespace galley
