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

class Nomad final : public Cluster {
 public:
  Nomad(std::string server, HttpAccess access, std::string job)
      : server_(std::move(server)), job_(std::move(job)), client_(std::move(access)) {}

  std::string Name() const override { return "Nomad at " + server_; }

  std::optional<std::size_t> CountWorkers() override {
    const Result<std::size_t> count = Call<std::size_t>("GET", "nodes?", {}, [](const Json& nodes) {
      return static_cast<std::size_t>(std::count_if(nodes.begin(), nodes.end(), [](const Json& node) {
        return node.at("Status") == "ready" && node.at("SchedulingEligibility") == "eligible";
      }));
    });
    return count ? std::optional(*count) : std::nullopt;
  }

  Result<TaskId> Dispatch(const Hash& batch) override {
    const Json request = {{"Meta", {{"batch", batch.ToString()}}}, {"IdPrefixTemplate", run_}};
    // The token makes a second try harmless.
    const std::string path =
        fmt::format("job/{}/dispatch?idempotency_token={}&", PercentEncoded(job_), batch.ToString());
    const auto dispatch = [&] {
      return Call<TaskId>("POST", path, request.dump(),
                          [](const Json& made) { return TaskId{made.at("DispatchedJobID")}; });
    };
    Result<TaskId> task = dispatch();
    return task || task.GetError().code != ErrorCode::kSystem ? task : dispatch();
  }

  Result<std::map<TaskId, TaskStatus>> Poll() override {
    using All = std::map<TaskId, TaskStatus>;
    return Call<All>("GET", fmt::format("jobs?prefix={}&", PercentEncoded(job_ + "/dispatch-" + run_)), {},
                     [](const Json& jobs) {
                       All all;
                       for (const Json& job : jobs) all[{job.at("ID")}] = StatusOf(job);
                       return all;
                     });
  }

  std::string Explain(const TaskId& task) override {
    const Result<std::string> text = Call<std::string>(
        "GET", fmt::format("job/{}/allocations?", PercentEncoded(task.text)), {}, [&](const Json& tries) {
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
    GALLEY_TRY(Send("DELETE", fmt::format("job/{}?", PercentEncoded(task.text)), {}));
    return {};
  }

 private:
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
      const Result<Bytes> log =
          Send("GET",
               fmt::format("client/fs/logs/{}?task={}&type=stderr&plain=true&",
                           PercentEncoded(attempt.value("ID", "")), PercentEncoded(task.key())),
               {});
      if (log && !log->empty()) words = Quote(AsText(*log));
    }
    return words;
  }

  /// `path` ends where another parameter may follow. A fault that may pass has the code `kSystem`.
  Result<Bytes> Send(const char* method, const std::string& path, const std::string& body) {
    const std::string url =
        fmt::format("{}/v1/{}namespace={}&region={}", server_, path,
                    PercentEncoded(EnvironmentVariable("NOMAD_NAMESPACE").value_or("default")),
                    PercentEncoded(EnvironmentVariable("NOMAD_REGION").value_or("")));
    HttpAnswer answer = client_.Fetch(
        {.method = method,
         .url = url,
         .body = body.empty() ? nullptr : std::make_shared<const Bytes>(body.begin(), body.end()),
         .timeout = kNomadTimeout});
    if (answer.fault != HttpAnswer::Fault::kNone)
      return Error{ErrorCode::kSystem, "cannot be reached (" + answer.why + ')',
                   "check NOMAD_ADDR, and for TLS NOMAD_CACERT"};
    if (answer.status / 100 == 2) return std::move(answer.body);
    const bool is_denied = answer.status == 401 || answer.status == 403;
    return Error{answer.status >= 500 ? ErrorCode::kSystem : ErrorCode::kInvalid,
                 fmt::format("refuses (HTTP {}: {})", answer.status, Quote(AsText(answer.body))),
                 is_denied
                     ? "set NOMAD_TOKEN to a token that may dispatch jobs"
                     : fmt::format(R"(register the job "{}" with `nomad job run galley.nomad.hcl`)", job_)};
  }

  template <typename T>
  Result<T> Call(const char* method, const std::string& path, const std::string& body, const auto& read) {
    GALLEY_ASSIGN(const Bytes answer, Send(method, path, body));
    Result<T> value = Guarded([&]() -> Result<T> { return read(Json::parse(answer)); });
    return value ? value : Invalid("does not answer as Nomad does", "check NOMAD_ADDR");
  }

  std::string server_;
  std::string job_;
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
      std::string server,
      CheckedServer(EnvironmentVariable("NOMAD_ADDR").value_or("http://127.0.0.1:4646"), "NOMAD_ADDR"));
  HttpAccess access{.ca_file = variable("NOMAD_CACERT"),
                    .certificate_file = variable("NOMAD_CLIENT_CERT"),
                    .certificate_key_file = variable("NOMAD_CLIENT_KEY")};
  if (const std::optional<std::string> token = EnvironmentVariable("NOMAD_TOKEN")) {
    GALLEY_ASSIGN(access.headers.emplace_back(), SecretHeader("X-Nomad-Token: ", *token, "NOMAD_TOKEN"));
  }
  return std::make_unique<Nomad>(std::move(server), std::move(access), job);
}

}  // namespace galley::remote
