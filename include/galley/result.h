// How every galley call reports failure. No exception crosses a public API.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace galley {

enum class ErrorCode : std::uint8_t {
  kInvalid,      ///< The data or the request is wrong, and stays so until someone changes it.
  kUnsupported,  ///< Valid, but not something that this version handles.
  kNotFound,
  kExists,
  kBusy,    ///< Not now: another process holds it, it is still loading, or there is no room.
  kSystem,  ///< The machine failed (disk full, tool missing), so trying again may work.
  kCancelled,
  kNotInstalled,  ///< The asset is in a pak group that this installation does not have.
};

struct Error {
  ErrorCode code = ErrorCode::kInvalid;
  std::string message;     ///< The place and the cause.
  std::string help;        ///< What to do about it. May be empty.
  std::uint32_t line = 0;  ///< In a text file, counted from 1. Zero when no line is to blame.
};

/// A value, or the reason why there is none. Test it before reading either.
template <typename T>
class [[nodiscard]] Result {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a function returns its value, or an error, as it is.
  template <typename U = T, typename = std::enable_if_t<std::is_convertible_v<U, T>>>
  Result(U&& value) : state_(std::in_place_index<0>, std::forward<U>(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return state_.index() == 0; }

  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T&& operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &std::get<0>(state_); }
  const T* operator->() const { return &std::get<0>(state_); }

  const Error& GetError() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  explicit operator bool() const { return !error_; }
  const Error& GetError() const { return error_.value(); }

 private:
  std::optional<Error> error_;
};

using Status = Result<void>;

}  // namespace galley
