#include "platform/win32/handle.h"

#include <array>

#include "platform/win32/wide.h"

namespace galley::win32 {

Handle::Handle(HANDLE value) : value_(value == INVALID_HANDLE_VALUE ? nullptr : value) {}

Handle::~Handle() {
  if (value_ == nullptr) return;
  const DWORD saved = GetLastError();
  CloseHandle(value_);
  SetLastError(saved);
}

Handle MakeEvent() {
  return Handle(CreateEventW(nullptr, TRUE, FALSE, nullptr));
}

std::string ErrorText(DWORD number) {
  std::array<wchar_t, 512> text{};
  const DWORD size = FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, nullptr,
      number, 0, text.data(), static_cast<DWORD>(text.size()), nullptr);
  const std::wstring_view words(text.data(), size);
  return size == 0 ? "error " + std::to_string(number)
                   : Narrow(words.substr(0, words.find_last_not_of(L". \r\n") + 1));
}

Error LastError(std::string_view action, const DiskPath& path) {
  const DWORD number = GetLastError();
  Error error{ErrorCode::kSystem,
              "cannot " + std::string(action) + " " + path.Text() + ": " + ErrorText(number)};
  switch (number) {
    case ERROR_INVALID_NAME:
      error.help = R"(on Windows, a name can have none of < > : " | ? *)";
      [[fallthrough]];
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_DIRECTORY:
      error.code = ErrorCode::kNotFound;
      break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      error.code = ErrorCode::kExists;
      break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      error.help = "free some disk space, then cook again";
      break;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
      error.help = "check its permissions, and its folder's";
      break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      error.help = "close the program that has it open";
      break;
    default:
      break;
  }
  return error;
}

}  // namespace galley::win32
