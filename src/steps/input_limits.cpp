#include "steps/input_limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"

namespace galley {
namespace {

std::uint64_t InUnits(Limit limit, std::uint64_t amount) {
  return WholeUnits(amount, kLimitSpecs.at(static_cast<std::size_t>(limit)).unit);
}

}  // namespace

Status InputNeeds::PassTo(JobContext& job) const {
  for (std::size_t i = 0; i < amounts.size(); ++i)
    GALLEY_TRY(job.CheckLimit(kLimitSpecs[i].limit, amounts[i] * kLimitSpecs[i].unit));
  return {};
}

InputLimits::InputLimits() {
  for (const LimitSpec& spec : kLimitSpecs) Set(spec.limit, spec.usual);
}

Status InputLimits::Check(Limit limit, std::uint64_t amount) const {
  const auto index = static_cast<std::size_t>(limit);
  const std::uint64_t units = InUnits(limit, amount);
  if (units <= values_.at(index)) return {};
  const LimitSpec& spec = kLimitSpecs.at(index);
  Error error =
      PastLimit(fmt::format(fmt::runtime(spec.complaint), units), spec.key, values_.at(index), spec.advice);
  if (units > spec.most)
    error.help = fmt::format("{}: {} goes no higher than {}", spec.advice, spec.key, spec.most);
  return error;
}

bool InputLimits::Allow(const InputNeeds& needs) const {
  return std::equal(needs.amounts.begin(), needs.amounts.end(), values_.begin(), std::less_equal());
}

Status LimitMeter::Check(Limit limit, std::uint64_t amount) {
  Status allowed = limits_.Check(limit, amount);
  const std::lock_guard lock(mutex_);
  if (allowed) {
    std::uint32_t& need = needs_.amounts.at(static_cast<std::size_t>(limit));
    need = std::max(need, static_cast<std::uint32_t>(InUnits(limit, amount)));
  } else if (!refusal_) {
    refusal_ = allowed.GetError();
  }
  return allowed;
}

InputNeeds LimitMeter::Needs() const {
  const std::lock_guard lock(mutex_);
  return needs_;
}

Status LimitMeter::Verdict() const {
  const std::lock_guard lock(mutex_);
  return refusal_ ? Status(*refusal_) : Status();
}

Error PastLimit(std::string_view complaint, std::string_view key, std::uint64_t value,
                std::string_view advice) {
  return Unsupported(fmt::format("{}, and the limit {} is {}", complaint, key, value),
                     fmt::format("{}, or raise {} under [limits] in galley.toml", advice, key));
}

}  // namespace galley
