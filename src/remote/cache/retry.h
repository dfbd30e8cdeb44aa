// When a failed request is sent again. The rules follow the standard retry mode of AWS's own clients: a few
// attempts, a random wait that doubles each time, a longer wait after throttling, and a budget that stops the
// retries when nearly every request fails.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <random>

#include "remote/cache/transport.h"

namespace galley::remote {

struct RetryLimits {
  std::size_t attempts = 0;            ///< How often one request is sent at most, counting the first time.
  std::size_t requests_in_flight = 0;  ///< The budget lets this many requests use all their attempts.
  std::chrono::milliseconds longest_wait{};  ///< A request gives up if the server asks it to wait longer.
};

/// Decides the retries for one kind of request. Only one thread may use it.
class RetryPolicy {
 public:
  explicit RetryPolicy(const RetryLimits& limits);

  /// How long to wait before a request is sent again, after its attempt number `attempts` ended in `fault`.
  /// Returns nothing if the request must give up. Otherwise the retry is charged to the budget.
  std::optional<std::chrono::milliseconds> TakeRetry(const TransferOutcome& fault, std::size_t attempts);

  /// Refills the budget after a request succeeded on its attempt number `attempts`.
  void NoteSuccess(std::size_t attempts);

 private:
  RetryLimits limits_;
  std::size_t capacity_;
  std::size_t tokens_;
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace galley::remote
