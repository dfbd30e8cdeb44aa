// Early returns for functions that themselves return a Result.
#pragma once

#include <string>
#include <utility>

#include "galley/result.h"

/// Returns the error of `expression`, if it has one.
#define GALLEY_TRY(expression)                                                                  \
  do {                                                                                          \
    if (const auto& galley_tried = (expression); !galley_tried) return galley_tried.GetError(); \
  } while (false)

/// Returns the error of `expression`, or moves its value into `target`, which may be a declaration.
#define GALLEY_ASSIGN(target, expression) \
  GALLEY_ASSIGN_VIA(GALLEY_JOIN(galley_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be put in parentheses.
#define GALLEY_ASSIGN_VIA(result, target, expression) \
  auto result = (expression);                         \
  if (!result) return result.GetError();              \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define GALLEY_JOIN(a, b) GALLEY_JOIN_EXPANDED(a, b)
#define GALLEY_JOIN_EXPANDED(a, b) a##b

namespace galley {

inline Error Invalid(std::string message, std::string help = {}) {
  return {ErrorCode::kInvalid, std::move(message), std::move(help)};
}

inline Error Unsupported(std::string message, std::string help = {}) {
  return {ErrorCode::kUnsupported, std::move(message), std::move(help)};
}

inline Error NotFound(std::string message, std::string help = {}) {
  return {ErrorCode::kNotFound, std::move(message), std::move(help)};
}

inline Error Cancelled() {
  return {ErrorCode::kCancelled, "cancelled"};
}

/// Puts `place` before the message, as in "meshes[2]: has no positions".
inline Error Within(const std::string& place, Error error) {
  error.message = place + ": " + error.message;
  return error;
}

}  // namespace galley
