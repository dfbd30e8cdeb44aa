// Lets a command other than a cook keep results in the project's store, as `pack` does its compressed chunks.
#pragma once

#include <memory>
#include <optional>

#include "base/hash.h"
#include "platform/file_lock.h"

namespace galley {

class Store;

/// It may be open while a platform is cooked. `Get` and `Put` are safe on any thread.
class StoredResults {
 public:
  /// Fails while `gc` runs, or if the project's folder cannot be written.
  static Result<std::unique_ptr<StoredResults>> Open(const DiskPath& root);
  StoredResults(std::unique_ptr<FileLock> lock, std::unique_ptr<Store> store);
  ~StoredResults();

  /// A result that is damaged is a miss.
  std::optional<Bytes> Get(const Hash& key);

  /// A result that cannot be written is only lost time, so there is no error.
  void Put(const Hash& key, ByteSpan result);

 private:
  std::unique_ptr<FileLock> lock_;
  std::unique_ptr<Store> store_;
};

}  // namespace galley
