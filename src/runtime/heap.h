#pragma once

#include <tuple>

#include "runtime/table.h"

namespace galley::runtime {

/// The order in a Heap. The greatest rank is at the top.
struct Rank {
  int tier = 0;
  float value = 0;
  std::int64_t tie_break = 0;

  friend bool operator<(const Rank& a, const Rank& b) {
    return std::tie(a.tier, a.value, a.tie_break) < std::tie(b.tier, b.value, b.tie_break);
  }
};

inline constexpr std::uint32_t kNotInHeap = UINT32_MAX;

/// A priority queue whose members know their place, so that one can be moved or taken out.
template <typename T, std::uint32_t T::*kPlace>
class Heap {
 public:
  struct Entry {
    Rank rank;
    T* member;
  };

  Heap(Allocator& allocator, std::size_t capacity) : entries_(allocator, capacity) {}

  /// Null if it is empty.
  const Entry* Top() const { return count_ > 0 ? &entries_[0] : nullptr; }

  /// Calls `visit` with each entry before the entries below it. It skips all that are below an entry for
  /// which `visit` returns false.
  void Walk(const auto& visit, std::uint32_t place = 0) const {
    if (place >= count_ || !visit(entries_[place])) return;
    Walk(visit, 2 * place + 1);
    Walk(visit, 2 * place + 2);
  }

  void Put(T& member, Rank rank) {
    Sift(member.*kPlace == kNotInHeap ? count_++ : member.*kPlace, {rank, &member});
  }

  void Remove(T& member) {
    const std::uint32_t place = std::exchange(member.*kPlace, kNotInHeap);
    if (place != kNotInHeap && place != --count_) Sift(place, entries_[count_]);
  }

 private:
  void Sift(std::uint32_t place, Entry entry) {
    for (; place > 0 && entries_[(place - 1) / 2].rank < entry.rank; place = (place - 1) / 2)
      Set(place, entries_[(place - 1) / 2]);
    for (std::uint32_t child = 2 * place + 1; child < count_; child = 2 * place + 1) {
      if (child + 1 < count_ && entries_[child].rank < entries_[child + 1].rank) ++child;
      if (!(entry.rank < entries_[child].rank)) break;
      Set(std::exchange(place, child), entries_[child]);
    }
    Set(place, entry);
  }

  void Set(std::uint32_t place, const Entry& entry) {
    entries_[place] = entry;
    entry.member->*kPlace = place;
  }

  RawArray<Entry> entries_;
  std::uint32_t count_ = 0;
};

}  // namespace galley::runtime
