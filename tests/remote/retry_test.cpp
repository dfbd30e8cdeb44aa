#include "remote/cache/retry.h"

#include <gmock/gmock.h>

#include <set>

#include "remote/cache/http_outcome.h"
#include "remote/cache/object.h"

namespace galley::remote {
namespace {

using namespace std::chrono_literals;
using enum TransferOutcome::Type;

TransferOutcome OutcomeOfS3Error(long status, const std::string& code,
                                 const std::string& bucket_region = "") {
  const std::string body = "<Error><Code>" + code + "</Code><Token-0>the-secret</Token-0></Error>";
  return OutcomeOfAnswer(
      {.status = status, .body = {body.begin(), body.end()}, .bucket_region = bucket_region},
      Transfer::Type::kUpload, {"the key", "us-east-1"});
}

TEST(HttpOutcome, FaultsAreSortedAsAwsClientsSortThem) {
  EXPECT_EQ(OutcomeOfS3Error(400, "RequestTimeout").type, kServerFault);
  EXPECT_EQ(OutcomeOfS3Error(503, "SlowDown").type, kThrottled);
  EXPECT_EQ(OutcomeOfS3Error(400, "ThrottlingException").type, kThrottled);
  EXPECT_EQ(OutcomeOfS3Error(429, "").type, kThrottled);
  for (const long status : {408, 500, 502, 503, 504})
    EXPECT_EQ(OutcomeOfS3Error(status, "").type, kServerFault) << status;
  for (const long status : {301, 400, 401, 403, 404, 405, 501, 507})
    EXPECT_EQ(OutcomeOfS3Error(status, "").type, kLastingFault) << status;
  EXPECT_EQ(OutcomeOfS3Error(400, "EntityTooLarge").type, kTooLarge);
}

TEST(HttpOutcome, TheRegionIsBlamedOnlyWhenItIsTheCause) {
  EXPECT_THAT(OutcomeOfS3Error(301, "PermanentRedirect").why,
              testing::HasSubstr("not in the region us-east-1"));
  EXPECT_EQ(OutcomeOfS3Error(307, "TemporaryRedirect", "eu-west-3").help, "set AWS_REGION to eu-west-3");
  EXPECT_EQ(OutcomeOfS3Error(403, "AccessDenied", "eu-west-3").why,
            "refuses uploads (HTTP 403 AccessDenied)");
  EXPECT_THAT(OutcomeOfS3Error(400, "AuthorizationHeaderMalformed", "us-east-1").why,
              testing::StartsWith("refuses uploads"));
}

TEST(HttpOutcome, AProbeFindsOnlyWhatStartsAsAnObject) {
  const auto probe = [](long status, Bytes body) {
    return OutcomeOfAnswer({.status = status, .body = std::move(body)}, Transfer::Type::kProbe, {}).type;
  };
  EXPECT_EQ(probe(206, EncodeObject({}, {})), kDone);
  EXPECT_EQ(probe(206, Bytes(32)), kAbsent);
  EXPECT_EQ(probe(416, {}), kAbsent);
}

TEST(RetryPolicy, WaitsAreRandomAndDouble) {
  RetryPolicy policy({.attempts = 4, .requests_in_flight = 100, .longest_wait = 5s});
  for (const auto& [attempt, longest] : {std::pair(1U, 1000ms), {2U, 2000ms}, {3U, 4000ms}}) {
    std::set<std::chrono::milliseconds> waits;
    for (int request = 0; request < 100; ++request)
      waits.insert(policy.TakeRetry({kThrottled}, attempt).value_or(0ms));
    EXPECT_GE(*waits.begin(), longest / 2);
    EXPECT_LE(*waits.rbegin(), longest);
    EXPECT_GT(waits.size(), 20U);
  }
}

TEST(RetryPolicy, GivesUpOnALastingFaultTheLastAttemptAndALongWait) {
  RetryPolicy policy({.attempts = 3, .requests_in_flight = 10, .longest_wait = 5s});
  EXPECT_FALSE(policy.TakeRetry({kLastingFault}, 1));
  EXPECT_FALSE(policy.TakeRetry({kServerFault}, 3));
  EXPECT_FALSE(policy.TakeRetry({.type = kServerFault, .retry_after = 6s}, 1));
  EXPECT_GE(policy.TakeRetry({.type = kServerFault, .retry_after = 4s}, 1).value_or(0ms), 4s);
}

TEST(RetryPolicy, TheBudgetRunsOutAndSuccessRefillsIt) {
  RetryPolicy policy({.attempts = 3, .requests_in_flight = 2, .longest_wait = 5s});
  const auto retries_left = [&] {
    int retries = 0;
    while (policy.TakeRetry({kUnreachable}, 1)) ++retries;
    return retries;
  };
  EXPECT_EQ(retries_left(), 4);
  policy.NoteSuccess(3);
  EXPECT_EQ(retries_left(), 2);
  for (int request = 0; request < 5; ++request) policy.NoteSuccess(1);
  EXPECT_EQ(retries_left(), 1);
  for (int request = 0; request < 1000; ++request) policy.NoteSuccess(1);
  EXPECT_EQ(retries_left(), 4);
}

TEST(TlsServerName, TakesThePlaceOfTheHostAndKeepsThePortAndThePath) {
  for (const auto& [server, url, host] :
       {std::array<std::string, 3>{"https://10.0.0.1:4646/nomad", "https://name:4646/nomad", "10.0.0.1"},
        {"https://[::1]:4646", "https://name:4646", "[::1]"},
        {"https://host/a:b", "https://name/a:b", "host"},
        {"http://host:4646", "http://host:4646", ""}}) {
    HttpAccess access;
    const Result<std::string> named = UseTlsServerName(server, "name", "THE_VARIABLE", access);
    ASSERT_TRUE(named);
    EXPECT_EQ(*named, url);
    EXPECT_EQ(access.host_to_connect_to, host);
  }
}

}  // namespace
}  // namespace galley::remote
