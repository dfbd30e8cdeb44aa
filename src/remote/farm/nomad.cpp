// Nomad's HTTP API, version 1.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "base/serial.h"
#include "base/text.h"
#include "base/try.h"
#include "platform/system.h"
#include "remote/farm/cluster.h"
#include "remote/http/client.h"
#include "steps/guarded.h"

namespace galley::remote {
namespace {

using Json = nlohmann::json;

constexpr std::chrono::seconds kNomadTimeout{5};
constexpr std::size_t kLongestQuote = 400;

std::string Quote(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  return ValidUtf8(text.substr(0, std::min(text.find('\n'), kLongestQuote)));
}

TaskStatus StatusOf(const Json& job) {
  std::map<std::string, std::uint32_t> tries;
  for (const auto& group : job.value("/JobSummary/Summary"_json_pointer, Json::object())) {
    for (const auto& count : group.items()) tries[count.key()] += count.value().get<std::uint32_t>();
  }
  using enum TaskStatus::State;
  const bool is_dead = job.at("Status") == "dead";
  return {tries["Complete"] > 0                      ? kSucceeded
          : is_dead                                  ? kFailed
          : tries["Running"] + tries["Starting"] > 0 ? kRunning
                                                     : kQueued,
          tries["Failed"] + tries["Lost"], tries["Unknown"] > 0};
}

/// What Nomad's access control asks of a token for one kind of request. deploy/galley.policy.hcl grants all.
struct Capability {
  const char* name;
  const char* purpose;
};
constexpr Capability kDispatchJob{"dispatch-job", "start batches"};
constexpr Capability kListJobs{"list-jobs", "see its batches"};
constexpr Capability kDeregisterJob{"deregister-job", "stop its batches"};
constexpr Capability kReadJob{"read-job", "find out where a batch failed"};
constexpr Capability kReadLogs{"read-logs", "show what a failed batch wrote"};
constexpr Capability kReadNodes{"node:read", "count the clients"};

std::string Described(const Capability& capability) {
  return fmt::format("{} (to {})", capability.name, capability.purpose);
}

/// True if the token is the reason for a refusal.
bool IsDenial(const HttpAnswer& answer) {
  const std::string_view body = AsText(answer.body);
  // A request for logs is denied with a 500.
  if (answer.status == 500) return body.starts_with("Permission denied");
  // Nomad also answers 403 when its operator has turned dispatching off, which no token can mend.
  return (answer.status == 401 || answer.status == 403) &&
         body.find("disabled by the scheduler") == std::string_view::npos;
}

struct NomadCall {
  const char* method;
  std::string path;  ///< It ends where another parameter may follow.
  Capability needs;
  std::string body;
};

class Nomad final : public Cluster {
 public:
  /// `address` is NOMAD_ADDR, for messages. URLs start with `server`, which may name another host for TLS.
  Nomad(std::string address, std::string server, HttpAccess access, std::string job)
      : address_(std::move(address)),
        server_(std::move(server)),
        job_(std::move(job)),
        client_(std::move(access)) {}

  std::string Name() const override { return "Nomad at " + address_; }

  // Nomad checks a token before it looks a job up. So a request about a job that does not exist shows whether
  // the token may make such requests, and changes nothing. Unlike reading the token's policies, this also
  // holds for roles, wildcards, workload identities, and older versions that ask for other capabilities.
  Result<std::vector<std::string>> CheckAccess() override {
    const std::string absent = "job/" + PercentEncoded(fmt::format("{}-access-check-{}", job_, run_));
    const std::array<NomadCall, 3> required = {{{"POST", absent + "/dispatch?", kDispatchJob, "{}"},
                                                ListBatches(),
                                                {"DELETE", absent + '?', kDeregisterJob}}};
    std::string missing;
    for (const NomadCall& call : required) {
      Result<bool> is_allowed = IsAllowed(call);
      if (!is_allowed && is_allowed.GetError().code == ErrorCode::kSystem) is_allowed = IsAllowed(call);
      GALLEY_TRY(is_allowed);
      if (!*is_allowed) missing += (missing.empty() ? "" : ", ") + Described(call.needs);
    }
    if (!missing.empty()) return Denied(missing);
    const NomadCall explain{"GET", absent + "/allocations?", kReadJob};
    if (!IsDenial(Fetch(explain))) return std::vector<std::string>();
    return std::vector{Name() + ' ' + Denied(Described(kReadJob)).message};
  }

  Result<std::size_t> CountWorkers() override {
    return Call<std::size_t>({"GET", "nodes?", kReadNodes}, [](const Json& nodes) {
      return static_cast<std::size_t>(std::count_if(nodes.begin(), nodes.end(), [](const Json& node) {
        return node.at("Status") == "ready" && node.at("SchedulingEligibility") == "eligible";
      }));
    });
  }

  Result<TaskId> Dispatch(const Hash& batch) override {
    const Json request = {{"Meta", {{"batch", batch.ToString()}}}, {"IdPrefixTemplate", run_}};
    // The token makes a second try harmless.
    const std::string path =
        fmt::format("job/{}/dispatch?idempotency_token={}&", PercentEncoded(job_), batch.ToString());
    const auto dispatch = [&] {
      return Call<TaskId>({"POST", path, kDispatchJob, request.dump()},
                          [](const Json& made) { return TaskId{made.at("DispatchedJobID")}; });
    };
    Result<TaskId> task = dispatch();
    return task || task.GetError().code != ErrorCode::kSystem ? task : dispatch();
  }

  Result<std::map<TaskId, TaskStatus>> Poll() override {
    using All = std::map<TaskId, TaskStatus>;
    return Call<All>(ListBatches(), [](const Json& jobs) {
      All all;
      for (const Json& job : jobs) all[{job.at("ID")}] = StatusOf(job);
      return all;
    });
  }

  std::string Explain(const TaskId& task) override {
    const Result<std::string> text = Call<std::string>(
        {"GET", fmt::format("job/{}/allocations?", PercentEncoded(task.text)), kReadJob},
        [&](const Json& tries) {
          const Json* last = nullptr;
          for (const Json& each : tries) {
            const bool has_failed = each.at("ClientStatus") == "failed" || each.at("ClientStatus") == "lost";
            if (has_failed && (last == nullptr || each.at("CreateIndex") > last->at("CreateIndex")))
              last = &each;
          }
          return last != nullptr
                     ? fmt::format("on {}: {}", Quote(last->value("NodeName", "a node")), LastWords(*last))
                     : std::string();
        });
    return text ? *text : "";
  }

  Status Stop(const TaskId& task) override {
    GALLEY_TRY(Send({"DELETE", fmt::format("job/{}?", PercentEncoded(task.text)), kDeregisterJob}));
    return {};
  }

 private:
  NomadCall ListBatches() const {
    return {"GET", fmt::format("jobs?prefix={}&", PercentEncoded(job_ + "/dispatch-" + run_)), kListJobs};
  }

  /// Makes a call of CheckAccess. Fails if the answer does not tell, as when the cluster has no leader.
  Result<bool> IsAllowed(const NomadCall& call) {
    const HttpAnswer answer = Fetch(call);
    if (answer.fault != HttpAnswer::Fault::kNone) return ErrorOf(answer, call);
    if (IsDenial(answer)) return false;
    if (answer.status / 100 == 2 || AsText(answer.body).find("job not found") != std::string_view::npos)
      return true;
    return ErrorOf(answer, call);
  }

  /// What it wrote to standard error, or else what Nomad saw of it.
  std::string LastWords(const Json& attempt) {
    if (attempt.at("ClientStatus") == "lost" || !attempt.at("TaskStates").is_object())
      return "the machine went silent";
    std::string words = "it failed";
    for (const auto& task : attempt.at("TaskStates").items()) {
      for (const Json& event : task.value().at("Events")) {
        if (event.value("Type", "") == "Terminated" || event.value("Type", "").ends_with("Failure"))
          words = Quote(event.value("DisplayMessage", ""));
      }
      const HttpAnswer log =
          Fetch({"GET",
                 fmt::format("client/fs/logs/{}?task={}&type=stderr&plain=true&",
                             PercentEncoded(attempt.value("ID", "")), PercentEncoded(task.key())),
                 kReadLogs});
      if (log.status == 200 && !log.body.empty()) words = Quote(AsText(log.body));
      // Nomad looks the allocation up before it checks this capability, so CheckAccess cannot try it.
      if (IsDenial(log)) words += "; the token lacks " + Described(kReadLogs);
    }
    return words;
  }

  HttpAnswer Fetch(const NomadCall& call) {
    const std::string url = fmt::format("{}/v1/{}namespace={}&region={}", server_, call.path,
                                        PercentEncoded(namespace_), PercentEncoded(region_));
    return client_.Fetch({.method = call.method,
                          .url = url,
                          .body = call.body.empty()
                                      ? nullptr
                                      : std::make_shared<const Bytes>(call.body.begin(), call.body.end()),
                          .timeout = kNomadTimeout});
  }

  /// Says why Nomad denied the requests that need the capabilities in `missing`. It gives the same denial for
  /// a token that is unknown or has expired, so this asks it about the token.
  Error Denied(const std::string& missing) {
    constexpr const char* kHelp =
        "apply galley.policy.hcl with `nomad acl policy apply`, and set NOMAD_TOKEN to a token of that "
        "policy";
    if (!EnvironmentVariable("NOMAD_TOKEN"))
      return Invalid(fmt::format("needs a token with {}, and NOMAD_TOKEN is not set", missing), kHelp);
    // A successful answer holds the token's secret, and no answer is ever quoted.
    const HttpAnswer self = Fetch({"GET", "acl/token/self?"});
    if (self.status >= 400 && AsText(self.body).find("expired") != std::string_view::npos)
      return Invalid("says that the token in NOMAD_TOKEN has expired", "set NOMAD_TOKEN to a new token");
    if (IsDenial(self)) return Invalid("does not know the token in NOMAD_TOKEN", kHelp);
    return Invalid(
        fmt::format(R"(says that the token, used in the namespace "{}", lacks {})", namespace_, missing),
        kHelp);
  }

  /// A fault that may pass has the code `kSystem`.
  Error ErrorOf(const HttpAnswer& answer, const NomadCall& call) {
    if (answer.fault == HttpAnswer::Fault::kCertificate)
      return Invalid(
          "is not trusted (" + answer.why + ')',
          "set NOMAD_CACERT to its authority's certificate, and if its own certificate does not name "
          "its address, NOMAD_TLS_SERVER_NAME to a name that it has, such as server.global.nomad");
    if (answer.fault != HttpAnswer::Fault::kNone)
      return {ErrorCode::kSystem, "cannot be reached (" + answer.why + ')',
              "check NOMAD_ADDR, and if it asks for a client's certificate, NOMAD_CLIENT_CERT and "
              "NOMAD_CLIENT_KEY"};
    if (IsDenial(answer)) return Denied(Described(call.needs));
    return {answer.status >= 500 ? ErrorCode::kSystem : ErrorCode::kInvalid,
            fmt::format("refuses (HTTP {}: {})", answer.status, Quote(AsText(answer.body))),
            fmt::format(R"(register the job "{}" with `nomad job run galley.nomad.hcl`)", job_)};
  }

  Result<Bytes> Send(const NomadCall& call) {
    HttpAnswer answer = Fetch(call);
    if (answer.fault != HttpAnswer::Fault::kNone || answer.status / 100 != 2) return ErrorOf(answer, call);
    return std::move(answer.body);
  }

  template <typename T>
  Result<T> Call(const NomadCall& call, const auto& read) {
    GALLEY_ASSIGN(const Bytes answer, Send(call));
    Result<T> value = Guarded([&]() -> Result<T> { return read(Json::parse(answer)); });
    return value ? value : Invalid("does not answer as Nomad does", "check NOMAD_ADDR");
  }

  std::string address_;
  std::string server_;
  std::string job_;
  std::string namespace_ = EnvironmentVariable("NOMAD_NAMESPACE").value_or("default");
  std::string region_ = EnvironmentVariable("NOMAD_REGION").value_or("");
  std::string run_ = NewRunId().ToString().substr(0, 12);
  HttpClient client_;
};

}  // namespace

Hash NewRunId() {
  std::random_device random;
  return HashOfPacked(random(), random(), DescribeThisProcess(),
                      std::chrono::system_clock::now().time_since_epoch());
}

Result<std::unique_ptr<Cluster>> OpenNomad(const std::string& job) {
  const auto variable = [](const char* name) { return EnvironmentVariable(name).value_or(""); };
  GALLEY_ASSIGN(
      std::string address,
      CheckedServer(EnvironmentVariable("NOMAD_ADDR").value_or("http://127.0.0.1:4646"), "NOMAD_ADDR"));
  HttpAccess access{.ca_file = variable("NOMAD_CACERT"),
                    .certificate_file = variable("NOMAD_CLIENT_CERT"),
                    .certificate_key_file = variable("NOMAD_CLIENT_KEY")};
  if (const std::optional<std::string> token = EnvironmentVariable("NOMAD_TOKEN")) {
    GALLEY_ASSIGN(access.headers.emplace_back(), SecretHeader("X-Nomad-Token: ", *token, "NOMAD_TOKEN"));
  }
  std::string server = address;
  if (const std::optional<std::string> name = EnvironmentVariable("NOMAD_TLS_SERVER_NAME")) {
    GALLEY_ASSIGN(server, UseTlsServerName(address, *name, "NOMAD_TLS_SERVER_NAME", access));
  }
  return std::make_unique<Nomad>(std::move(address), std::move(server), std::move(access), job);
}

}  // namespace galley::remote
