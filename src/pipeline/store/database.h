// SQLite, for data that can always be rebuilt. For one thread at a time.
//
// Damage is reported as ErrorCode::kInvalid, and a failure of the machine as ErrorCode::kSystem.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <unordered_map>
#include <variant>

#include "base/hash.h"
#include "galley/result.h"
#include "platform/file_identity.h"

struct sqlite3;
struct sqlite3_stmt;

namespace galley {

enum class Access : std::uint8_t { kReadOnly, kReadWrite };

class Database {
 public:
  struct Schema {
    std::int64_t version = 0;
    const char* sql = "";
  };
  using Argument = std::variant<std::nullptr_t, std::int64_t, ByteSpan>;

  /// One row of a result. Its bytes last until the visit returns.
  class Columns {
   public:
    explicit Columns(sqlite3_stmt* statement) : statement_(statement) {}
    ByteSpan Blob(int column) const;
    std::int64_t Integer(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  /// For writing, a file that is damaged or has another schema is replaced by an empty one.
  static Result<std::unique_ptr<Database>> Open(DiskPath file, Schema schema, Access access);

  Database(DiskPath file, Schema schema) : file_(std::move(file)), schema_(schema) {}
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  /// `sql` must be a literal: statements are cached by its address.
  Status Query(const char* sql, std::initializer_list<Argument> arguments = {},
               const std::function<void(const Columns&)>& visit = {});

  /// Like Query, within a transaction that lasts until Commit.
  Status Change(const char* sql, std::initializer_list<Argument> arguments = {});
  Status Commit();

  /// Throws everything away and starts empty.
  Status Reset();

  /// Gets rid of a damaged file. If another process has already put a new file in its place, this opens that
  /// one instead of throwing it away too.
  Status Replace();

 private:
  enum class OtherWriters : std::uint8_t { kPossible, kNone };

  Status Connect(Access access, OtherWriters other_writers = OtherWriters::kPossible);
  void Disconnect();
  Status Check(int code) const;

  DiskPath file_;
  Schema schema_;
  std::optional<FileIdentity> opened_file_;
  sqlite3* connection_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

/// SQLite does not notice a changed byte within a value, so values carry a checksum that also covers their
/// key.
Bytes Sealed(ByteSpan key, ByteSpan value);
std::optional<ByteSpan> Unsealed(ByteSpan key, ByteSpan sealed);

}  // namespace galley
