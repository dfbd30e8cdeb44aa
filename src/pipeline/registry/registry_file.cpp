#include "pipeline/registry/registry_file.h"

#include "base/try.h"
#include "pipeline/registry/records.h"
#include "platform/files.h"

namespace galley {
namespace {

constexpr Database::Schema kSchema = {kRecordVersion,
                                      "CREATE TABLE files (key BLOB NOT NULL UNIQUE, value BLOB);"
                                      "CREATE TABLE sources (key BLOB NOT NULL UNIQUE, value BLOB);"
                                      "CREATE TABLE records (key BLOB NOT NULL UNIQUE, value BLOB);"
                                      "CREATE TABLE outputs (key BLOB NOT NULL UNIQUE, value BLOB);"
                                      "CREATE TABLE facts (key BLOB NOT NULL UNIQUE, value BLOB)"};

struct TableSql {
  const char* read_all;
  const char* read;
  const char* write;
  const char* erase;
};

#define GALLEY_TABLE_SQL(name)                                                             \
  TableSql {                                                                               \
    "SELECT key, value FROM " name, "SELECT value FROM " name " WHERE key = ?",            \
        "INSERT INTO " name " VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = ?2", \
        "DELETE FROM " name " WHERE key = ?"                                               \
  }
constexpr std::array<TableSql, kTableCount> kSql = {GALLEY_TABLE_SQL("files"), GALLEY_TABLE_SQL("sources"),
                                                    GALLEY_TABLE_SQL("records"), GALLEY_TABLE_SQL("outputs"),
                                                    GALLEY_TABLE_SQL("facts")};
#undef GALLEY_TABLE_SQL

Status WriteRows(Database& database, const TableChanges& changes) {
  for (std::size_t table = 0; table < kTableCount; ++table) {
    for (const Row& row : changes[table]) {
      const ByteSpan key = AsBytes(row.key);
      GALLEY_TRY(row.value ? database.Change(kSql[table].write, {key, ByteSpan(Sealed(key, *row.value))})
                           : database.Change(kSql[table].erase, {key}));
    }
  }
  return database.Commit();
}

}  // namespace

Result<std::unique_ptr<RegistryFile>> RegistryFile::Open(const DiskPath& file, Access access) {
  auto registry = std::make_unique<RegistryFile>();
  registry->file_ = file;
  if (access == Access::kReadOnly) {
    const Status opened = registry->OpenReader();
    // Taking a registry that is there for an empty one would call every source stale, and hide the cause.
    if (!opened && opened.GetError().code == ErrorCode::kSystem && StatFile(file))
      return Error{ErrorCode::kSystem, opened.GetError().message, "check its permissions, and its folder's"};
    if (opened && !registry->reader_->Query("BEGIN")) registry->reader_.reset();
    return registry;
  }
  GALLEY_ASSIGN(registry->writer_, Database::Open(file, kSchema, access));
  if (!registry->OpenReader() || !registry->writer_->Query("PRAGMA cache_size = -32768"))
    GALLEY_TRY(registry->Reset());
  return registry;
}

Status RegistryFile::OpenReader() {
  GALLEY_ASSIGN(reader_, Database::Open(file_, kSchema, Access::kReadOnly));
  return {};
}

bool RegistryFile::ReadAll(Table table, const std::function<bool(ByteSpan, ByteSpan)>& visit) {
  bool is_intact = true;
  const auto check = [&](const Database::Columns& row) {
    const ByteSpan key = row.Blob(0);
    const std::optional<ByteSpan> value = Unsealed(key, row.Blob(1));
    if (!value || !visit(key, *value)) is_intact = false;
  };
  const std::lock_guard lock(reader_mutex_);
  return !reader_ || (reader_->Query(kSql[static_cast<std::size_t>(table)].read_all, {}, check) && is_intact);
}

std::optional<Bytes> RegistryFile::Read(Table table, std::string_view key) {
  std::optional<Bytes> found;
  const auto keep = [&](const Database::Columns& row) {
    if (const auto value = Unsealed(AsBytes(key), row.Blob(0))) found.emplace(value->begin(), value->end());
  };
  const std::lock_guard lock(reader_mutex_);
  if (!reader_ || !reader_->Query(kSql[static_cast<std::size_t>(table)].read, {AsBytes(key)}, keep))
    return std::nullopt;
  return found;
}

Status RegistryFile::Write(const TableChanges& changes) {
  Status written = WriteRows(*writer_, changes);
  // SQLite may have rolled back already, which is the only way for this to fail.
  if (!written) (void)writer_->Query("ROLLBACK");
  return written;
}

Status RegistryFile::Reset() {
  const std::lock_guard lock(reader_mutex_);
  reader_.reset();
  GALLEY_TRY(writer_->Reset());
  return OpenReader();
}

}  // namespace galley
