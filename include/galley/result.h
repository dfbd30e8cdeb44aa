// How every galley call reports failure. No exception crosses a public API.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace galley {

/// The general cause of a failure, for code that must react to it. People read `Error::message`.
enum class ErrorCode : std::uint8_t {
  kInvalid,       ///< The data or the request is wrong, and stays wrong until someone changes it.
  kUnsupported,   ///< The data is valid, but this version cannot handle it, or it is past a limit.
  kNotFound,      ///< The file or asset does not exist.
  kExists,        ///< The call would have replaced something that already exists.
  kBusy,          ///< Try again later: another process holds it, it is still loading, or there is no room.
  kSystem,        ///< The machine failed (a full disk, a missing tool), so trying again may work.
  kCancelled,     ///< The work was cancelled before it finished.
  kNotInstalled,  ///< The asset is in a pak group that this installation does not have.
};

struct Error {
  ErrorCode code = ErrorCode::kInvalid;
  std::string message;     ///< Says where the failure happened and what caused it.
  std::string help;        ///< Says what to do about the failure. It may be empty.
  std::uint32_t line = 0;  ///< The line of a text file that is to blame, counted from 1, or else 0.
};

/// Holds either a value or the error that says why there is none. Test it before you read either.
/// Unless NDEBUG is defined, reading the one that it does not hold prints a message and aborts.
template <typename T>
class [[nodiscard]] Result {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a function returns its value, or an error, as it is.
  template <typename U = T, typename = std::enable_if_t<std::is_convertible_v<U, T>>>
  Result(U&& value) : state_(std::in_place_index<0>, std::forward<U>(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return state_.index() == 0; }

  T& operator*() & { return ValueOf(*this); }
  const T& operator*() const& { return ValueOf(*this); }
  T&& operator*() && { return std::move(ValueOf(*this)); }
  T* operator->() { return &ValueOf(*this); }
  const T* operator->() const { return &ValueOf(*this); }

  const Error& GetError() const {
    assert(!*this && "GetError was called on a Result that holds a value");
    return std::get<1>(state_);
  }

 private:
  template <typename Self>
  static auto& ValueOf(Self& self) {
#ifndef NDEBUG
    if (!self) {
      std::fprintf(stderr, "galley: the value of a failed Result was read. Its error is: %s\n",
                   self.GetError().message.c_str());
      std::abort();
    }
#endif
    return std::get<0>(self.state_);
  }

  std::variant<T, Error> state_;
};

/// The result of a call that has no value to return. A default-constructed one means success.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  explicit operator bool() const { return !error_; }

  const Error& GetError() const {
    assert(error_ && "GetError was called on a Status that succeeded");
    return error_.value();
  }

 private:
  std::optional<Error> error_;
};

using Status = Result<void>;

}  // namespace galley
