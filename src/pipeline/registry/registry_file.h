// The registry's SQLite database: one for each platform, with tables of checksummed keys and values.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "pipeline/store/database.h"
#include "pipeline/store/row.h"

namespace galley {

enum class Table : std::uint8_t {
  kFiles,    ///< Stamps and hashes of the project's files.
  kSources,  ///< The little of each source that a start-up check needs.
  kRecords,  ///< The rest, read only when that source is worked on.
  kOutputs,  ///< Stamps of cooked files.
  kFacts,    ///< Single values.
};
inline constexpr std::size_t kTableCount = 5;

using TableChanges = std::array<std::vector<Row>, kTableCount>;

/// Reading and writing have a connection each. Any thread may read, while one thread writes.
class RegistryFile {
 public:
  /// A reader sees the file as it was at this moment, and one that is missing or damaged as empty.
  static Result<std::unique_ptr<RegistryFile>> Open(const DiskPath& file, Access access);

  /// False if the table is damaged, or `visit` returns false. The rows that were intact have been visited.
  bool ReadAll(Table table, const std::function<bool(ByteSpan key, ByteSpan value)>& visit);

  /// Reads a table into a large map. `parse` turns a row into an optional item, and prefetches where that
  /// will go. `add` gets each item a few rows later, when that part of the map is in the cache, and returns
  /// false to refuse it.
  template <typename Parse, typename Add>
  bool LoadAll(Table table, const Parse& parse, const Add& add) {
    constexpr std::size_t kBatchSize = 32;
    std::vector<typename std::invoke_result_t<Parse, ByteSpan, ByteSpan>::value_type> batch;
    bool took_all = true;
    const auto add_batch = [&] {
      for (auto& item : batch) took_all &= add(item);
      batch.clear();
    };
    const bool is_intact = ReadAll(table, [&](ByteSpan key, ByteSpan value) {
      auto item = parse(key, value);
      if (!item) return false;
      batch.push_back(*std::move(item));
      if (batch.size() == kBatchSize) add_batch();
      return true;
    });
    add_batch();
    return is_intact && took_all;
  }

  /// Nothing if the row is missing or damaged.
  std::optional<Bytes> Read(Table table, std::string_view key);

  /// All or nothing. `ErrorCode::kInvalid` means that the file is damaged.
  Status Write(const TableChanges& changes);

  /// Starts again empty.
  Status Reset();

 private:
  Status OpenReader();

  DiskPath file_;
  std::unique_ptr<Database> writer_;  ///< Closes last, which lets it fold the log into the file.
  std::mutex reader_mutex_;
  std::unique_ptr<Database> reader_;
};

}  // namespace galley
