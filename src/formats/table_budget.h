#pragma once

#include "formats/record_table.h"

namespace galley {

/// Keeps the time to check tables within tables in proportion to the file. The tables of a sound file share
/// no bytes, but those of a damaged one could all be the same large one.
class TableBudget {
 public:
  explicit TableBudget(ByteSpan file) : left_(file.size()) {}

  /// False once the tables given are larger together than the file.
  template <Plain Record>
  bool Spend(RecordTable<Record> table) {
    const std::uint64_t size = std::uint64_t{table.count} * sizeof(Record);
    if (size > left_) return false;
    left_ -= size;
    return true;
  }

 private:
  std::uint64_t left_;
};

}  // namespace galley
