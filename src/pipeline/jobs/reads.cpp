#include "pipeline/jobs/reads.h"

#include "base/try.h"
#include "pipeline/files/path_resolver.h"

namespace galley {
namespace {

Hash AnswerOf(const Result<ResolvedPath>& resolved, const Result<Hash>& content) {
  if (!resolved) return HashOfPacked(resolved.GetError().message);
  if (!content && content.GetError().code == ErrorCode::kUnsupported)
    return HashOfPacked(content.GetError().message);
  // The system's message has the full path in it, which no key may hold.
  if (!content) return HashOfPacked(content.GetError().code);
  return HashOfPacked(*content, resolved->warning);
}

}  // namespace

AnsweredRead AnswerRead(FileTable& files, const VirtualPath& source, std::string_view path,
                        PathSearch search) {
  const Result<ResolvedPath> resolved = ResolvePath(files, source, path, search);
  Result<HashedBytes> file = resolved ? files.Read(resolved->path) : resolved.GetError();
  RecordedRead record{std::string(path), search, false,
                      AnswerOf(resolved, file ? Result<Hash>(file->hash) : file.GetError())};
  const std::string quoted = '"' + record.path + '"';
  if (!file && resolved && file.GetError().code == ErrorCode::kNotFound)
    return {std::move(record), NotFound(quoted + " has just been removed")};
  if (!file && resolved && file.GetError().code == ErrorCode::kUnsupported)
    return {std::move(record), Unsupported(quoted + ' ' + file.GetError().message, file.GetError().help)};
  if (!file) return {std::move(record), file.GetError()};
  return AnswerWith(std::move(record), std::move(file->bytes), resolved->warning);
}

AnsweredRead AnswerWith(RecordedRead record, Bytes bytes, std::optional<Diagnostic> warning) {
  const Status real = CheckNotLfsPointer(bytes);
  if (real) return {std::move(record), std::move(bytes), std::move(warning)};
  const Error error = Invalid('"' + record.path + "\" " + real.GetError().message, real.GetError().help);
  return {std::move(record), error};
}

Hash AnswerOfFile(const Hash& content) {
  return AnswerOf(ResolvedPath(), content);
}

Hash AnswerOfGlob(const Result<std::vector<std::string>>& matches) {
  return matches ? HashOfPacked(*matches) : HashOfPacked(matches.GetError().message);
}

Hash PresentAnswer(FileTable& files, const VirtualPath& source, const RecordedRead& read, AsOf moment) {
  if (read.is_glob) return AnswerOfGlob(ResolveGlob(files, source, read.path));
  const Result<ResolvedPath> resolved = ResolvePath(files, source, read.path, read.search);
  if (!resolved) return AnswerOf(resolved, Hash{});
  return AnswerOf(resolved,
                  moment == AsOf::kNow ? files.Verify(resolved->path) : files.Content(resolved->path));
}

const RecordedRead* FindChangedRead(FileTable& files, const VirtualPath& source,
                                    std::span<const RecordedRead> reads, AsOf moment) {
  for (const RecordedRead& read : reads) {
    if (PresentAnswer(files, source, read, moment) != read.answer) return &read;
  }
  return nullptr;
}

Status CheckNotLfsPointer(ByteSpan bytes) {
  constexpr std::size_t kLargestPointer = 1024;
  if (bytes.size() > kLargestPointer ||
      !AsText(bytes).starts_with("version https://git-lfs.github.com/spec/"))
    return {};
  return Invalid("is a Git LFS pointer, not the file itself", "run `git lfs pull`");
}

}  // namespace galley
