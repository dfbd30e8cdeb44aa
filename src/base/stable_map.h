// A hash map for tables with an entry for every file of a project. std::unordered_map chases two or three
// pointers for each look-up and each step of a pass, and at 100,000 entries those cache misses cost more than
// the walk of the disk. Here entries lie in the order in which they came, behind a small flat index.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <optional>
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
    if (count * 3 / 2 < slots_.size()) return;
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::bit_ceil(count * 3 / 2 + 16)));
    for (const Slot slot : old) {
      if (slot.entry == kNone) continue;
      std::size_t at = Wrap(slot.hash);
      while (slots_[at].entry != kNone) at = Wrap(at + 1);
      slots_[at] = slot;
    }
  }

  /// Null if there is none.
  const Value* Find(const Key& key) const {
    const std::uint32_t entry = slots_.empty() ? kNone : slots_[Probe(key, HashOf(key))].entry;
    return entry == kNone ? nullptr : &entries_[entry]->second;
  }
  Value* Find(const Key& key) { return const_cast<Value*>(std::as_const(*this).Find(key)); }
  bool Contains(const Key& key) const { return Find(key) != nullptr; }

  /// The key's entry, and whether it has just been made from `arguments`.
  template <typename K, typename... Arguments>
  std::pair<Entry&, bool> FindOrAdd(K&& key, Arguments&&... arguments) {
    Reserve(Size() + 1);
    const std::uint32_t hash = HashOf(key);
    Slot& slot = slots_[Probe(key, hash)];
    if (slot.entry != kNone) return {*entries_[slot.entry], false};

    if (vacant_.empty()) {
      vacant_.push_back(static_cast<std::uint32_t>(entries_.size()));
      entries_.emplace_back();
    }
    Entry& entry = entries_[vacant_.back()].emplace(
        std::piecewise_construct, std::forward_as_tuple(std::forward<K>(key)),
        std::forward_as_tuple(std::forward<Arguments>(arguments)...));
    slot = {hash, vacant_.back()};
    vacant_.pop_back();
    return {entry, true};
  }

  Value& operator[](const Key& key) { return FindOrAdd(key).first.second; }

  /// `key` may be the entry's own. False if there was none.
  bool Erase(const Key& key) {
    std::size_t gap = slots_.empty() ? 0 : Probe(key, HashOf(key));
    if (slots_.empty() || slots_[gap].entry == kNone) return false;
    vacant_.push_back(slots_[gap].entry);
    entries_[slots_[gap].entry].reset();

    // Later slots of the run move back over the gap, unless that would put them before their home.
    for (std::size_t at = Wrap(gap + 1); slots_[at].entry != kNone; at = Wrap(at + 1)) {
      if (Wrap(at - slots_[at].hash) >= Wrap(at - gap)) slots_[std::exchange(gap, at)] = slots_[at];
    }
    slots_[gap] = {};
    if (IsEmpty()) *this = {};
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

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t entry = kNone;
  };

  static std::uint32_t HashOf(const Key& key) {
    return static_cast<std::uint32_t>((std::hash<Key>()(key) * std::uint64_t{0x9e3779b97f4a7c15}) >> 32U);
  }

  std::size_t Wrap(std::size_t at) const { return at & (slots_.size() - 1); }

  /// The key's slot, or the empty one where it would go.
  std::size_t Probe(const Key& key, std::uint32_t hash) const {
    for (std::size_t at = Wrap(hash);; at = Wrap(at + 1)) {
      const Slot slot = slots_[at];
      if (slot.entry == kNone || (slot.hash == hash && entries_[slot.entry]->first == key)) return at;
    }
  }

  std::vector<Slot> slots_;
  std::deque<std::optional<Entry>> entries_;
  std::vector<std::uint32_t> vacant_;
};

}  // namespace galley
