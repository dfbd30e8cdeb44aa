#include "pipeline/store/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "platform/files.h"

namespace galley {
namespace {

constexpr int kBusyTimeoutMs = 5000;

std::uint64_t Checksum(ByteSpan key, ByteSpan value) {
  return Hash::Of(key).Short() * 3 + Hash::Of(value).Short();
}

std::string UriOf(const DiskPath& file) {
  // An absolute path follows an empty host name, and starts with a slash even before a drive's letter.
  std::string uri = !file.IsAbsolute() ? "file:" : file.Text().starts_with('/') ? "file://" : "file:///";
  for (const char c : file.Text())
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:02x}", static_cast<int>(c)) : std::string(1, c);
  return uri;
}

int Bind(sqlite3_stmt* statement, int index, const Database::Argument& argument) {
  if (const auto* integer = std::get_if<std::int64_t>(&argument))
    return sqlite3_bind_int64(statement, index, *integer);
  const auto* blob = std::get_if<ByteSpan>(&argument);
  if (blob == nullptr) return sqlite3_bind_null(statement, index);
  if (blob->empty()) return sqlite3_bind_zeroblob(statement, index, 0);
  return sqlite3_bind_blob64(statement, index, blob->data(), blob->size(), nullptr);
}

}  // namespace

ByteSpan Database::Columns::Blob(int column) const {
  // This finds the column once and not twice. The value needs no protection, as the connection has no mutex.
  sqlite3_value* value = sqlite3_column_value(statement_, column);
  const auto* data = static_cast<const std::uint8_t*>(sqlite3_value_blob(value));
  return {data, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

std::int64_t Database::Columns::Integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

Result<std::unique_ptr<Database>> Database::Open(DiskPath file, Schema schema, Access access) {
  auto database = std::make_unique<Database>(std::move(file), schema);
  Status opened = database->Connect(access);
  if (!opened && opened.GetError().code == ErrorCode::kInvalid && access == Access::kReadWrite)
    opened = database->Reset();
  // Even a reader needs to create two files beside the database, unless a writer has them open. Where it may
  // not, as on a read-only mount, no writer is at work, and the file can be read as it stands.
  if (!opened && opened.GetError().code == ErrorCode::kSystem && access == Access::kReadOnly) {
    database->Disconnect();
    opened = database->Connect(access, OtherWriters::kNone);
  }
  GALLEY_TRY(opened);
  return database;
}

Database::~Database() {
  Disconnect();
}

Status Database::Connect(Access access, OtherWriters other_writers) {
  const int flags =
      access == Access::kReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  const bool is_immutable = other_writers == OtherWriters::kNone;
  const std::string name = is_immutable ? UriOf(file_) + "?immutable=1" : file_.Text();
  GALLEY_TRY(
      Check(sqlite3_open_v2(name.c_str(), &connection_,
                            flags | SQLITE_OPEN_NOMUTEX | (is_immutable ? SQLITE_OPEN_URI : 0), nullptr)));
  opened_file_ = IdentityOf(file_);
  sqlite3_busy_timeout(connection_, kBusyTimeoutMs);
  std::int64_t version = 0;
  GALLEY_TRY(Query("PRAGMA user_version", {}, [&](const Columns& row) { version = row.Integer(0); }));
  if (access == Access::kReadWrite) {
    // A killed process loses nothing without syncs. A power cut may damage the file, which is then rebuilt.
    const std::string create =
        fmt::format("BEGIN; {}; PRAGMA user_version = {}; COMMIT", schema_.sql, schema_.version);
    const std::string set_up =
        "PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; " +
        (version == 0 ? create : "");
    GALLEY_TRY(Check(sqlite3_exec(connection_, set_up.c_str(), nullptr, nullptr, nullptr)));
    if (version == 0) return {};
  }
  if (version != schema_.version) return Invalid(file_.Text() + " is from another version of galley");
  return {};
}

void Database::Disconnect() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  statements_.clear();
  sqlite3_close(std::exchange(connection_, nullptr));
}

Status Database::Reset() {
  Disconnect();
  for (const char* suffix : {"-wal", "-shm", "-journal", ""})
    GALLEY_TRY(RemoveFile(DiskPath(file_.Text() + suffix)));
  return Connect(Access::kReadWrite);
}

Status Database::Replace() {
  if (IdentityOf(file_) == opened_file_) return Reset();
  Disconnect();
  return Connect(Access::kReadWrite) ? Status() : Reset();
}

Status Database::Query(const char* sql, std::initializer_list<Argument> arguments,
                       const std::function<void(const Columns&)>& visit) {
  if (connection_ == nullptr) GALLEY_TRY(Reset());
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr)
    GALLEY_TRY(
        Check(sqlite3_prepare_v3(connection_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr)));
  int index = 0;
  for (const Argument& argument : arguments) GALLEY_TRY(Check(Bind(statement, ++index, argument)));
  int code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
    if (visit) visit(Columns(statement));
  }
  sqlite3_reset(statement);
  return Check(code);
}

Status Database::Change(const char* sql, std::initializer_list<Argument> arguments) {
  if (connection_ == nullptr || sqlite3_get_autocommit(connection_) != 0) GALLEY_TRY(Query("BEGIN"));
  return Query(sql, arguments);
}

Status Database::Commit() {
  if (connection_ == nullptr || sqlite3_get_autocommit(connection_) != 0) return {};
  return Query("COMMIT");
}

Status Database::Check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return {};
  // Our SQL is fixed, so a plain error or a broken constraint can only come from a damaged schema or index.
  const bool damaged =
      code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR || code == SQLITE_CONSTRAINT;
  return Error{
      damaged ? ErrorCode::kInvalid : ErrorCode::kSystem,
      fmt::format("cannot use {}: {}", file_.Text(), sqlite3_errstr(code)),
      code == SQLITE_FULL || code == SQLITE_IOERR ? "check that the disk has room, then cook again" : ""};
}

Bytes Sealed(ByteSpan key, ByteSpan value) {
  ByteWriter writer;
  writer.Reserve(sizeof(std::uint64_t) + value.size());
  writer.Write(Checksum(key, value));
  writer.Append(value);
  return writer.Take();
}

std::optional<ByteSpan> Unsealed(ByteSpan key, ByteSpan sealed) {
  if (sealed.size() < sizeof(std::uint64_t)) return std::nullopt;
  const ByteSpan value = sealed.subspan(sizeof(std::uint64_t));
  if (LoadAt<std::uint64_t>(sealed, 0) != Checksum(key, value)) return std::nullopt;
  return value;
}

}  // namespace galley
