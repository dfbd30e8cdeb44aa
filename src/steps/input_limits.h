// The limits on what one source may hold. The manual's table, in docs/settings.md, is made from kLimitSpecs.
//
// No job's key holds the limits. Instead, a result keeps the amounts that its job asked for. So if you raise
// a limit, only the sources that it had refused are cooked. If you lower one, those that now exceed it fail.
#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "galley/bytes.h"
#include "galley/job.h"

namespace galley {

struct LimitSpec {
  Limit limit;
  std::string_view key;
  std::uint64_t unit;  ///< The unit of the key's value, and so of the next three members.
  std::uint32_t usual;
  std::uint32_t least;
  std::uint32_t most;
  std::string_view complaint;  ///< The error's message, with a place for the amount.
  std::string_view advice;
  std::string_view help;
};

/// Every project allows kLeastNesting. A thread's stack is sure to hold kMostNesting.
inline constexpr std::uint32_t kLeastNesting = 32;
inline constexpr std::uint32_t kMostNesting = 4096;

/// There is one entry for each value of `Limit`, in order.
inline constexpr std::array<LimitSpec, 7> kLimitSpecs = {{
    {Limit::kImageSide, "image_side", 1, 16384, 1, 65536, "the image has a side of {} pixels",
     "scale it down",
     "The most pixels in an image's width or height. An image over 16384 is halved until GPUs take it."},
    {Limit::kImagePixels, "image_pixels", 1, 1U << 28U, 1, 1U << 30U, "the image has {} pixels",
     "scale it down", "The most pixels in an image."},
    {Limit::kVertices, "vertices", 1, 100'000'000, 1, 1'000'000'000,
     "the model has at least {} vertices, counting every instance", "export it as several models",
     "The most vertices in a model, counting every instance."},
    {Limit::kTriangles, "triangles", 1, 50'000'000, 1, 1'000'000'000,
     "the model has at least {} triangles, counting every instance", "export it as several models",
     "The most triangles in a model, counting every instance."},
    {Limit::kNesting, "nesting", 1, 1024, kLeastNesting, kMostNesting, "it is nested at least {} deep",
     "flatten it",
     "The most depth in JSON, TOML, XML, FBX (records and nodes) and prefabs. TOML's brackets stop at 256, "
     "and sidecars at the default."},
    {Limit::kUnpackedBytes, "unpacked_mib", Mebibytes(1).bytes, 2048, 1, INT32_MAX,
     "it unpacks to at least {} MiB", "split it into several files",
     "The most that compressed or shared data in a source may grow to: glTF buffers, FBX arrays, a `.blend`, "
     "an atlas's sprites, or a sound as floats."},
    {Limit::kMemoryBytes, "job_memory_mib", Mebibytes(1).bytes, 32768, 1, INT32_MAX,
     "cooking it would take about {} MiB of memory", "make it smaller",
     "The most memory that one asset's cook may be estimated to take."},
}};

/// The most that a job asked for under each limit, in that limit's units.
struct InputNeeds {
  std::array<std::uint32_t, kLimitSpecs.size()> amounts{};

  /// Asks `job` for them all.
  Status PassTo(JobContext& job) const;
};

class InputLimits {
 public:
  InputLimits();

  /// `value` is in the limit's units.
  void Set(Limit limit, std::uint32_t value) { values_.at(static_cast<std::size_t>(limit)) = value; }

  Status Check(Limit limit, std::uint64_t amount) const;
  bool Allow(const InputNeeds& needs) const;
  bool operator==(const InputLimits&) const = default;

 private:
  std::array<std::uint32_t, kLimitSpecs.size()> values_{};
};

/// Answers one job's `CheckLimit`. Safe on any thread.
class LimitMeter {
 public:
  explicit LimitMeter(const InputLimits& limits) : limits_(limits) {}

  Status Check(Limit limit, std::uint64_t amount);
  InputNeeds Needs() const;

  /// The first check that failed.
  Status Verdict() const;

 private:
  InputLimits limits_;
  mutable std::mutex mutex_;
  InputNeeds needs_;
  std::optional<Error> refusal_;
};

/// Returns the error for anything that is past a limit. `advice` is what to do besides raising it.
Error PastLimit(std::string_view complaint, std::string_view key, std::uint64_t value,
                std::string_view advice);

/// Rounds up.
constexpr std::uint64_t WholeUnits(std::uint64_t amount, std::uint64_t unit) {
  return amount / unit + (amount % unit != 0 ? 1 : 0);
}

/// Multiplies two counts that a header claims. The result stops at the largest number rather than wrap.
constexpr std::uint64_t CappedProduct(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

constexpr std::uint64_t CappedSum(std::uint64_t a, std::uint64_t b) {
  return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

}  // namespace galley
