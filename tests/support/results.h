// Unwraps a Result in a test. The wrong outcome throws, which GoogleTest reports as a failure.
#pragma once

#include <stdexcept>
#include <utility>

#include "galley/result.h"

namespace galley::test {

template <typename T>
T Ok(Result<T> result) {
  if (!result) throw std::runtime_error("unexpected error: " + result.GetError().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

template <typename T>
Error ErrorOf(const Result<T>& result) {
  if (result) throw std::runtime_error("expected an error, but the call succeeded");
  return result.GetError();
}

}  // namespace galley::test
