#pragma once

#include "formats/record_table.h"

namespace galley {

/// Keeps the time that it takes to check nested tables in proportion to the size of the file. The tables of a
/// valid file share no bytes, but those of a damaged file could all point to the same large range.
class TableBudget {
 public:
  explicit TableBudget(ByteSpan file) : left_(file.size()) {}

  /// Counts a table. Returns false once the tables counted so far are larger together than the file.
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
