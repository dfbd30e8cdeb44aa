// Import results in the store. What an import reads is known only once it has run, so a look-up has two
// stages: the base key gives the lists of reads seen before, and a list's present answers give the result's
// key.
#pragma once

#include <optional>

#include "pipeline/jobs/job_services.h"

namespace galley {

/// Of the importer, its settings and the source's bytes. `job.key` plays no part.
Hash ImportBaseKey(const JobRecipe& job, std::string_view extension, const Hash& content);

/// With no reads, this is the base key.
Hash ImportKey(const Hash& base_key, const std::vector<RecordedRead>& reads);

/// What the base key holds.
struct ImportBaseRecord {
  std::optional<ImportResult> result;            ///< If the import reads nothing else.
  std::vector<std::vector<RecordedRead>> lists;  ///< Newest first, with no answers.
};

void Fields(auto& visit, Is<ImportBaseRecord> auto& record) {
  visit(record.result, record.lists);
}

struct CachedImport {
  std::vector<RecordedRead> reads;
  ImportResult result;
};

std::optional<CachedImport> FindImport(const JobServices& services, const VirtualPath& source,
                                       const Hash& base_key);
/// Takes in another store's record of `base_key`. Returns the keys under which that store may have the result
/// for the files as they are here: none if the record held it.
std::vector<Hash> AdoptImportBase(const JobServices& services, const VirtualPath& source,
                                  const Hash& base_key, ByteSpan record);

Status StoreImport(Store& store, const Hash& base_key, const std::vector<RecordedRead>& reads,
                   const ImportResult& result);

}  // namespace galley
