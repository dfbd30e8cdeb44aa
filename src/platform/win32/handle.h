// What the Win32 implementations share.
#pragma once

#include <windows.h>

#include <string_view>
#include <utility>

#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley::win32 {

/// Owns a kernel handle. Null means none, whichever way the call that failed says so.
class Handle {
 public:
  explicit Handle(HANDLE value = nullptr);
  Handle(Handle&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Handle();

  explicit operator bool() const { return value_ != nullptr; }
  HANDLE Get() const { return value_; }

 private:
  HANDLE value_;
};

/// An event that stays set until it is reset.
Handle MakeEvent();

/// The system's words for an error's number.
std::string ErrorText(DWORD number);

/// "cannot <action> <path>: <what GetLastError says>".
Error LastError(std::string_view action, const DiskPath& path);

}  // namespace galley::win32
