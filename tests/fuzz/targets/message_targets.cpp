// What arrives from a worker process, a shared cache or a farm. An input is tried as each kind of message.
#include <algorithm>

#include "fuzz/targets/checks.h"
#include "fuzz/targets/cooking.h"
#include "fuzz/targets/target.h"
#include "pipeline/jobs/import_cache.h"
#include "remote/cache/http_outcome.h"
#include "remote/cache/object.h"
#include "remote/farm/batch.h"
#include "remote/job_exchange.h"
#include "steps/worker_protocol.h"
#include "support/results.h"

namespace galley::fuzz {
namespace {

constexpr std::string_view kBuild = "a build";

template <typename Message>
std::optional<Message> Received(ByteSpan bytes) {
  std::optional<Message> message = Unpack<Message>(bytes);
  if (!message) return message;
  const Bytes again = Pack(*message);
  const std::optional<Message> echo = Unpack<Message>(again);
  Require(echo && Pack(*echo) == again, "a message that is passed on stays the same");
  return message;
}

bool RunWorkerMessage(ByteSpan input) {
  const std::optional<WorkerCall> call = Received<WorkerCall>(input);
  // A parser that has choked may send anything, and the product is then cooked in the pipeline's process.
  if (call && call->type == WorkerCall::Type::kAdd && call->asset.kind.Name() != "texture")
    CookAndWalk(call->asset);
  return call || Received<WorkerJob>(input) || Received<WorkerRead>(input);
}

std::vector<Bytes> WorkerSeeds() {
  const Settings settings = {{{"a", true}, {"b", std::int64_t{2}}, {"c", 0.5}, {"d", TextList{"e"}}}};
  std::vector<Bytes> seeds = {
      Pack(WorkerJob{.task = "collada", .settings = settings, .extension = "dae", .source = AsBytes("v")}),
      Pack(WorkerRead{AsBytes("newmtl")}), Pack(WorkerCall{.error = NotFound("gone", "put it back")})};
  for (ImportedAsset& asset : test::Ok(ImportGltfInput(GltfSeeds().back())))
    seeds.push_back(Pack(WorkerCall{.type = WorkerCall::Type::kAdd, .asset = std::move(asset)}));
  return seeds;
}

bool RunCacheMessage(ByteSpan input) {
  using namespace remote;
  const ObjectName name;
  const ByteSize limit{kMostToAllocate};
  Require(DecodeObject(name, EncodeObject(name, input), ByteSize{input.size()}) ==
              Bytes(input.begin(), input.end()),
          "an object holds what was put in it");
  if (DecodeObject(name, input, limit)) return true;

  const ByteSpan message = ReadSigned(input, std::string(kBuild)).second;
  if (const std::optional<Batch> batch = Received<Batch>(message)) {
    for (const FarmJob& job : batch->jobs) Require(!job.Blobs().empty(), "a job has an input");
    return true;
  }
  if (const std::optional<SharedCookRecord> record = Received<SharedCookRecord>(input))
    return record->IsValid();
  return Received<BatchReport>(message) || Received<ImportBaseRecord>(input) || Received<ImportResult>(input);
}

std::vector<Bytes> CacheSeeds() {
  using namespace remote;
  const Bytes cooked(200, 7);
  const Hash hash = Hash::Of(cooked);
  const RecordedRead read{"a.bin", PathSearch::kNearby};
  const ImportResult imported{{{Kind("mesh"), "", hash, {9}, {{Kind("material"), "a.material"}}}},
                              {{Severity::kWarning, "a.obj", 3, "odd", "mend it"}}};
  const CookResult result{hash, {cooked.size()}, {}, {{{{100}}}, {{{200}}}}};
  const FarmJob job{
      .step = "bvh", .inputs = {{Kind("mesh"), {hash}, {0, std::nullopt}}}, .reads = {{read, {hash}}}};
  const std::string build(kBuild);
  return {EncodeObject({}, cooked),
          EncodeObject({}, AsBytes("short")),
          Pack(imported),
          Pack(ImportBaseRecord{imported, {{read}}}),
          Pack(SharedCookRecord{result, cooked}),
          Sign(build, Batch{hash, {job}}),
          Sign(build, BatchReport{"one", {{.error = "late", .products = {{hash}}}}})};
}

/// The input is the body of an error from S3. Returns true if an error code was found in it.
bool RunS3Error(ByteSpan input) {
  using namespace remote;
  const Bytes body(input.begin(), input.end());
  bool has_code = false;
  for (const long status : {301, 400, 403, 404, 503}) {
    const TransferOutcome outcome = OutcomeOfAnswer(
        {.status = status, .body = body}, remote::Transfer::Type::kDownload, {"the key", "us-east-1"});
    const std::string said = outcome.why + outcome.help;
    Require(outcome.type != TransferOutcome::Type::kDone, "an error is never taken for an object");
    Require(said.size() < 400 && std::ranges::all_of(said, [](char c) { return c >= ' ' && c <= '~'; }),
            "a warning is one short line, whatever the server sent");
    has_code |= said.find("(HTTP " + std::to_string(status) + ' ') != std::string::npos;
  }
  return has_code;
}

std::vector<Bytes> S3ErrorSeeds() {
  std::vector<Bytes> seeds;
  for (const std::string_view text :
       {"<Error><Code>SlowDown</Code><Message>Reduce your request rate.</Message></Error>",
        "<Error><Code>AuthorizationHeaderMalformed</Code><Region>eu-west-3</Region></Error>",
        "<Error><Code>ExpiredToken</Code><Token-0>secret</Token-0></Error>"})
    seeds.emplace_back(text.begin(), text.end());
  return seeds;
}

}  // namespace

std::vector<Target> MessageTargets() {
  return {{"worker", RunWorkerMessage, WorkerSeeds},
          {"cache", RunCacheMessage, CacheSeeds},
          {"s3_error", RunS3Error, S3ErrorSeeds}};
}

}  // namespace galley::fuzz
