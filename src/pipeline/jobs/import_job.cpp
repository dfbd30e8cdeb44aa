#include "pipeline/jobs/import_job.h"

#include <map>
#include <set>

#include "base/try.h"
#include "pipeline/files/path_resolver.h"
#include "pipeline/graph/cycles.h"
#include "pipeline/jobs/import_cache.h"
#include "pipeline/jobs/job_context.h"
#include "pipeline/jobs/reads.h"
#include "pipeline/jobs/remote_jobs.h"
#include "pipeline/jobs/tools.h"
#include "pipeline/registry/naming.h"

namespace galley {
namespace {

/// What `ImportContext::ReadDerived` keeps in the store.
struct DerivedRecord {
  std::vector<RecordedRead> reads;
  InputNeeds needs;
  Bytes bytes;
};

void Fields(auto& visit, Is<DerivedRecord> auto& record) {
  visit(record.reads, record.needs, record.bytes);
}

class RecordingImportContext final : public BasicJobContext<ImportContext> {
 public:
  RecordingImportContext(const JobServices& services, const ImportJob& job, ByteSpan source,
                         const Hash& content, std::string_view tool_version)
      : BasicJobContext(services, job.source, job.settings, job.limits, job.cancelled),
        job_(job),
        source_(source),
        content_(content),
        extension_(job.source.Extension()),
        tool_version_(tool_version) {}

  ByteSpan Source() const override { return source_; }
  std::string_view Extension() const override { return extension_; }
  std::string_view ToolVersion() const override { return tool_version_; }

  Result<ByteSpan> Read(std::string_view path, PathSearch search) override {
    const std::lock_guard lock(mutex_);
    std::pair key(std::string(path), search);
    auto found = reads_.find(key);
    if (found == reads_.end()) found = reads_.emplace(std::move(key), Answer(path, search)).first;
    const AnsweredRead& read = found->second;
    if (deriving_ != nullptr) deriving_->reads.push_back(read.record);
    if (read.warning) Keep(*read.warning);
    if (read.bytes) return ByteSpan(*read.bytes);
    // An importer may shrug off a file that it cannot have, but a fault of the machine must not be cached.
    if (read.bytes.GetError().code == ErrorCode::kSystem) Fault(read.bytes.GetError());
    return read.bytes.GetError();
  }

  Result<Bytes> ReadDerived(std::string_view path, PathSearch search, ByteSpan key,
                            const std::function<Result<Bytes>(ByteSpan)>& derive) override {
    if (job_.sent != nullptr || deriving_ != nullptr)
      return ImportContext::ReadDerived(path, search, key, derive);
    const Hash answer =
        PresentAnswer(Services().files, SourcePath(), {std::string(path), search}, AsOf::kLastScan);
    const Hash record_key = HashOfPacked(kRecordVersion, std::string_view("derived"), job_.importer.identity,
                                         tool_version_, path, search, answer, key);
    if (std::optional<Bytes> known = TakeDerived(record_key)) return *std::move(known);

    DerivedRecord record;
    deriving_ = &record;
    Result<Bytes> derived = ImportContext::ReadDerived(path, search, key, derive);
    deriving_ = nullptr;
    GALLEY_ASSIGN(record.bytes, std::move(derived));
    record.needs = Needs();
    if (!IsCancelled() && Verdict()) GALLEY_TRY(Services().store.PutRecord(record_key, Pack(record)));
    return std::move(record.bytes);
  }

  Result<std::vector<std::string>> List(std::string_view glob) override {
    if (job_.sent != nullptr) Fault(NotSent(glob));
    Result<std::vector<std::string>> matches = ResolveGlob(Services().files, SourcePath(), glob);
    const std::lock_guard lock(mutex_);
    globs_.emplace(glob, AnswerOfGlob(matches));
    return matches;
  }

  void Add(ImportedAsset asset) override {
    if (!CheckLimit(Limit::kMemoryBytes, asset.cook_memory.bytes)) return;
    const Hash product = asset.product_is_source ? content_ : Hash::Of(asset.product);
    if (product != content_) {
      if (const Status put = Services().store.PutBlob(product, asset.product); !put) Fault(put.GetError());
    }
    for (Reference& reference : asset.references) reference.name = ValidUtf8(reference.name);
    const std::lock_guard lock(mutex_);
    const auto place = asset.name.empty() ? drafts_.begin() : drafts_.end();
    drafts_.insert(place, {std::move(asset.kind), ValidUtf8(asset.name), product, asset.cook_memory,
                           std::move(asset.references)});
  }

  /// Sorted, so that the key does not depend on the order of asking.
  std::vector<RecordedRead> Reads() const {
    std::map<ReadKey, RecordedRead> files = taken_over_;
    for (const auto& [key, read] : reads_) files.emplace(key, read.record);
    std::vector<RecordedRead> reads;
    reads.reserve(files.size());
    for (auto& [key, read] : files) reads.push_back(std::move(read));
    for (const auto& [glob, answer] : globs_)
      reads.push_back({.path = glob, .is_glob = true, .answer = answer});
    return reads;
  }

  std::vector<AssetDraft> TakeDrafts() { return std::move(drafts_); }

 private:
  using ReadKey = std::pair<std::string, PathSearch>;

  /// Returns what an earlier import derived, if all that it read is unchanged. Its reads become this one's.
  std::optional<Bytes> TakeDerived(const Hash& record_key) {
    const std::optional<Bytes> packed =
        job_.reuse == Reuse::kAllowed ? Services().store.GetRecord(record_key) : std::nullopt;
    std::optional<DerivedRecord> record = packed ? Unpack<DerivedRecord>(*packed) : std::nullopt;
    if (!record || !job_.limits.inputs.Allow(record->needs) ||
        FindChangedRead(Services().files, SourcePath(), record->reads, AsOf::kLastScan) != nullptr ||
        !record->needs.PassTo(*this))
      return std::nullopt;
    for (const RecordedRead& read : record->reads) {
      const Result<ResolvedPath> file = ResolvePath(Services().files, SourcePath(), read.path, read.search);
      if (file && file->warning) Keep(*file->warning);
      taken_over_.emplace(ReadKey(read.path, read.search), read);
    }
    return std::move(record->bytes);
  }

  static Error NotSent(std::string_view path) {
    return {ErrorCode::kBusy, "needs \"" + std::string(path) + "\", which was not sent"};
  }

  AnsweredRead Answer(std::string_view path, PathSearch search) {
    if (job_.sent == nullptr) return AnswerRead(Services().files, SourcePath(), path, search);
    for (const AnsweredRead& read : *job_.sent) {
      if (read.record.path == path && read.record.search == search) return read;
    }
    Fault(NotSent(path));
    return {{}, NotSent(path)};
  }

  const ImportJob& job_;
  ByteSpan source_;
  Hash content_;
  std::string extension_;
  std::string_view tool_version_;
  std::mutex mutex_;
  std::map<ReadKey, AnsweredRead> reads_;
  std::map<ReadKey, RecordedRead> taken_over_;  ///< The reads of derived data that came from the store.
  DerivedRecord* deriving_ = nullptr;           ///< Collects the reads while ReadDerived runs.
  std::map<std::string, Hash> globs_;
  std::vector<AssetDraft> drafts_;
};

/// What the rest of the pipeline takes for granted of an importer's result.
Status CheckResult(const ImportResult& result) {
  const std::vector<AssetDraft>& drafts = result.assets;
  if (drafts.empty() || !drafts[0].name.empty() || (drafts.size() > 1 && drafts[1].name.empty())) {
    return Invalid("its importer did not give exactly one main asset");
  }
  if (drafts.size() == 1 && drafts[0].references.empty()) return {};
  std::set<std::pair<Kind, std::string_view>> names;
  for (const AssetDraft& draft : drafts) {
    if (!std::ranges::is_sorted(draft.references, {}, &Reference::use))
      return Invalid("its importer gave references out of the order of their uses");
    if (!names.emplace(draft.kind, draft.name).second)
      return Invalid("its importer gave " + Describe(draft.kind, draft.name) + " twice");
  }
  if (const auto chain = FindInnerCycle(result))
    return Invalid("has a cycle of references: " + *chain, "remove one of these references");
  return {};
}

/// The source is in `output`, unless it is to be read in pieces by `hashes`.
Result<ImportResult> RunImporter(const JobServices& services, const ImportJob& job,
                                 std::string_view tool_version, const std::optional<BlockHashes>& hashes,
                                 ImportJobOutput& output) {
  if ((hashes ? hashes->info.size.bytes : output.source_bytes.size()) == 0)
    return Invalid("is an empty file", "save or export it again");
  GALLEY_TRY(CheckNotLfsPointer(output.source_bytes));
  const JobTimer timer;
  const TraceScope traced(services.trace, "import", job.importer.info.name, job.source.Text());
  RecordingImportContext context(services, job, output.source_bytes, output.content, tool_version);
  if (hashes) context.ReadSourceInPieces(*hashes);
  const Status imported = context.Run([&] { return job.importer.step->Import(context); });
  if (!imported && job.importer.is_command) {
    // A command that fails may not get to say what it read, and mending any of its last inputs must count.
    for (const RecordedRead& read : job.before.reads) {
      if (!read.is_glob) (void)context.Read(read.path, read.search);
    }
  }
  output.reads = context.Reads();
  output.time = timer.Elapsed();
  GALLEY_TRY(imported);
  ImportResult result{context.TakeDrafts(), context.TakeDiagnostics(), context.Needs()};
  GALLEY_TRY(CheckResult(result));

  const Hash base_key = ImportBaseKey(output.recipe, job.source.Extension(), output.content);
  GALLEY_TRY(StoreImport(services.store, base_key, output.reads, result));
  if (timer.IsWorthACommit()) GALLEY_TRY(services.store.Commit());
  output.recipe.key = ImportKey(base_key, output.reads);
  if (job.sharing != Sharing::kNone) services.remote->ShareImport(base_key, output.recipe.key);
  return result;
}

/// A source that does not fit in memory may well be past a limit, and its importer can tell from the header.
Error WhyUnread(const JobServices& services, const ImportJob& job, const Error& error) {
  if (error.code != ErrorCode::kSystem || job.importer.step->GetTool(job.settings) || job.importer.is_command)
    return error;
  const Result<Bytes> start = services.files.ReadStart(job.source, Mebibytes(1));
  if (!start) return error;
  RecordingImportContext context(services, job, *start, Hash::Of(*start), {});
  const Status tried = context.Run([&] { return job.importer.step->Import(context); });
  if (tried || tried.GetError().code != ErrorCode::kUnsupported) return error;
  // It keeps the code that is never remembered, since the content has no hash.
  return {error.code, tried.GetError().message, tried.GetError().help};
}

/// Hashes the source. If it is large and its importer reads it in pieces, `hashes` are set, and the result
/// has no bytes.
Result<HashedBytes> OpenSource(FileTable& files, const ImportJob& job, std::optional<BlockHashes>& hashes) {
  if (!job.importer.info.reads_in_pieces || !files.IsLarge(job.source)) return files.TakeOrRead(job.source);
  GALLEY_ASSIGN(hashes, files.HashBlocks(job.source));
  return HashedBytes{{}, hashes->content};
}

bool TryToReuse(const JobServices& services, const ImportJob& job, ImportJobOutput& output) {
  if (job.reuse == Reuse::kForbidden) return false;
  const Hash base_key = ImportBaseKey(output.recipe, job.source.Extension(), output.content);
  if (job.before.import_job.key == ImportKey(base_key, job.before.reads) &&
      job.limits.inputs.Allow(job.before.import.needs) &&
      FindChangedRead(services.files, job.source, job.before.reads, AsOf::kLastScan) == nullptr) {
    output.reads = job.before.reads;
    output.result = job.before.import;
    output.origin = ResultOrigin::kRecord;
  } else if (std::optional<CachedImport> cached = FindImport(services, job.source, base_key);
             cached && job.limits.inputs.Allow(cached->result.needs)) {
    output.reads = std::move(cached->reads);
    output.result = std::move(cached->result);
    output.origin = ResultOrigin::kStore;
  } else {
    return false;
  }
  output.recipe.key = ImportKey(base_key, output.reads);
  return true;
}

}  // namespace

ImportJobOutput RunImportJob(const JobServices& services, const ImportJob& job) {
  ImportJobOutput output{.content = services.files.Facts(job.source).content,
                         .recipe = RecipeOf(job.importer.info, job.settings, {})};
  std::string tool_version;
  if (const std::optional<Tool> tool = job.importer.step->GetTool(job.settings)) {
    const Result<std::string> version = ToolVersion(*tool, ScriptDigestOf(*job.importer.step));
    if (!version) {
      output.result = version.GetError();
      return output;
    }
    tool_version = *version;
    output.recipe.libraries += ", " + tool_version;
  }
  if (!output.content.IsZero() && TryToReuse(services, job, output)) return output;

  std::optional<BlockHashes> hashes;
  Result<HashedBytes> file = OpenSource(services.files, job, hashes);
  const Hash tried = std::exchange(output.content, file ? file->hash : Hash{});
  if (!file) {
    output.result = WhyUnread(services, job, file.GetError());
    return output;
  }
  output.source_bytes = std::move(file->bytes);
  if (output.content != tried && TryToReuse(services, job, output)) return output;
  output.must_seek = job.sharing == Sharing::kSeekFirst && job.reuse == Reuse::kAllowed;
  if (!output.must_seek) output.result = RunImporter(services, job, tool_version, hashes, output);
  return output;
}

ImportJobOutput RunSentImport(const JobServices& services, const ImportJob& job, Bytes source) {
  ImportJobOutput output{.content = Hash::Of(source),
                         .recipe = RecipeOf(job.importer.info, job.settings, {})};
  output.source_bytes = std::move(source);
  output.result = RunImporter(services, job, {}, std::nullopt, output);
  return output;
}

}  // namespace galley
