// The parts of the runtime's benchmark. docs/performance.md has the method.
#pragma once

#include <chrono>
#include <filesystem>
#include <stdexcept>

#include "galley/asset_manager.h"

namespace galley::bench {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

inline constexpr std::size_t kMixedCount = 10'000;
inline constexpr std::size_t kMountedCount = 100'000;
inline constexpr std::size_t kStreamedCount = 2'000;

inline std::string EntryName(std::size_t index) {
  return std::to_string(index / 100) + '/' + std::to_string(index);
}

template <typename Value>
Value Must(Result<Value> result) {
  if (!result) throw std::runtime_error(result.GetError().message);
  return *std::move(result);
}
inline void Must(const Status& status) {
  if (!status) throw std::runtime_error(status.GetError().message);
}

inline double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Bytes ReadWhole(const fs::path& file);

/// Cuts assets out of the files in `cooked`. Leaves the paks mixed/, many/ and streamed/ in `scratch`, and
/// the first set as plain files in entries/.
void MakeData(const fs::path& cooked, const fs::path& scratch);

/// Needs entries.zip too.
void TimeReading(const fs::path& scratch);
void TimeMounting(const fs::path& scratch);
void TimeStreaming(const fs::path& scratch);

}  // namespace galley::bench
