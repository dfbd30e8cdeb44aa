// The reads of an import: making one, and telling later whether it would give the same answer.
#pragma once

#include <span>

#include "pipeline/files/file_table.h"
#include "pipeline/registry/records.h"

namespace galley {

struct AnsweredRead {
  RecordedRead record;
  Result<Bytes> bytes;
  std::optional<Diagnostic> warning;
};

AnsweredRead AnswerRead(FileTable& files, const VirtualPath& source, std::string_view path,
                        PathSearch search);

/// Of a read that finds a file with that content, with no warning.
Hash AnswerOfFile(const Hash& content);

/// The answer that is recorded for a glob.
Hash AnswerOfGlob(const Result<std::vector<std::string>>& matches);

/// A read that has found `bytes`.
AnsweredRead AnswerWith(RecordedRead record, Bytes bytes, std::optional<Diagnostic> warning = {});

enum class AsOf : std::uint8_t { kLastScan, kNow };

Hash PresentAnswer(FileTable& files, const VirtualPath& source, const RecordedRead& read, AsOf moment);

/// Null if every answer still holds.
const RecordedRead* FindChangedRead(FileTable& files, const VirtualPath& source,
                                    std::span<const RecordedRead> reads, AsOf moment);

/// Refuses what version control leaves in a file's place.
Status CheckNotLfsPointer(ByteSpan bytes);

}  // namespace galley
