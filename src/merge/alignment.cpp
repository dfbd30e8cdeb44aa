#include "merge/alignment.h"

#include <algorithm>
#include <unordered_map>

namespace galley::merge {
namespace {

using Side = std::optional<std::size_t> Indices::*;

/// Each distinct element has one row, and a list is a sequence of the rows' numbers.
class Aligner {
 public:
  explicit Aligner(const Sides<std::vector<Element>>& lists) : lists_(lists) {
    orders_.base = Number(lists.base, &Indices::base);
    orders_.ours = Number(lists.ours, &Indices::ours);
    orders_.theirs = Number(lists.theirs, &Indices::theirs);
  }

  Alignment Run() {
    const auto is_everywhere = [&](std::size_t row) { return IsShared(row) && rows_[row].base; };
    const Sides<Order> old = orders_.Map([&](const Order& order) { return Filtered(order, is_everywhere); });
    AppendUnshared(0, 0);
    for (const std::size_t row :
         old.ours == old.base && old.theirs != old.base ? orders_.theirs : orders_.ours) {
      if (!IsShared(row)) continue;
      merged_.push_back(row);
      AppendUnshared(rows_[row].ours.value() + 1, rows_[row].theirs.value() + 1);
    }

    const auto matters = [&](std::size_t row) {
      return is_everywhere(row) && lists_.ours[rows_[row].ours.value()].order_matters;
    };
    const Sides<Order> strict = orders_.Map([&](const Order& order) { return Filtered(order, matters); });
    Alignment alignment{.loses_order =
                            strict.HasTwoChanges() || strict.Changed() != Filtered(merged_, matters)};
    alignment.rows.reserve(merged_.size());
    for (const std::size_t row : merged_) alignment.rows.push_back(rows_[row]);
    return alignment;
  }

 private:
  using Order = std::vector<std::size_t>;

  template <typename Test>
  static Order Filtered(Order order, const Test& keeps) {
    std::erase_if(order, [&](std::size_t row) { return !keeps(row); });
    return order;
  }

  Order Number(const std::vector<Element>& list, Side side) {
    std::unordered_map<std::string_view, std::size_t> seen;
    Order order(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
      Order& namesakes = rows_of_identity_[list[index].identity];
      const std::size_t turn = seen[list[index].identity]++;
      if (turn == namesakes.size()) {
        namesakes.push_back(rows_.size());
        rows_.emplace_back();
      }
      order[index] = namesakes[turn];
      rows_[order[index]].*side = index;
    }
    return order;
  }

  bool IsShared(std::size_t row) const { return rows_[row].ours && rows_[row].theirs; }

  /// Interleaves what each side has from these indices up to its next shared element.
  void AppendUnshared(std::size_t ours, std::size_t theirs) {
    while (true) {
      const bool has_ours = ours < orders_.ours.size() && !IsShared(orders_.ours[ours]);
      const bool has_theirs = theirs < orders_.theirs.size() && !IsShared(orders_.theirs[theirs]);
      if (!has_ours && !has_theirs) return;
      const bool takes_theirs =
          !has_ours || (has_theirs && lists_.theirs[theirs].rank < lists_.ours[ours].rank);
      merged_.push_back(takes_theirs ? orders_.theirs[theirs++] : orders_.ours[ours++]);
    }
  }

  const Sides<std::vector<Element>>& lists_;
  std::unordered_map<std::string_view, Order> rows_of_identity_;
  std::vector<Indices> rows_;
  Sides<Order> orders_;
  Order merged_;
};

}  // namespace

Alignment Align(const Sides<std::vector<Element>>& lists) {
  return Aligner(lists).Run();
}

}  // namespace galley::merge
