#include "platform/win32/change_reader.h"

#include <array>

#include "base/byte_io.h"
#include "platform/win32/open_file.h"
#include "platform/win32/wide.h"

namespace galley::win32 {
namespace {

constexpr std::size_t kLocalBuffer = std::size_t{1} << 20U;
constexpr std::size_t kNetworkBuffer = std::size_t{64} << 10U;  // A share refuses more.

/// Fields are copied out, since Wine does not align its records.
std::vector<ChangeRecord> ParseRecords(ByteSpan bytes) {
  using Record = FILE_NOTIFY_INFORMATION;
  constexpr std::size_t kName = offsetof(Record, FileName);
  std::vector<ChangeRecord> records;
  while (bytes.size() > kName) {
    const std::size_t size =
        std::min<std::size_t>(LoadAt<DWORD>(bytes, offsetof(Record, FileNameLength)), bytes.size() - kName);
    const std::wstring_view name(reinterpret_cast<const wchar_t*>(&bytes[kName]), size / sizeof(wchar_t));
    records.push_back({LoadAt<DWORD>(bytes, offsetof(Record, Action)), DiskPath(Narrow(name)).Text()});
    const auto next = LoadAt<DWORD>(bytes, offsetof(Record, NextEntryOffset));
    bytes = next == 0 || next > bytes.size() ? ByteSpan() : bytes.subspan(next);
  }
  return records;
}

}  // namespace

ChangeReader::ChangeReader(const DiskPath& root)
    : root_(
          Open(root, FILE_LIST_DIRECTORY, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED)),
      buffer_(kLocalBuffer / sizeof(DWORD)) {
  if (!root_ || !done_ || !stop_ || Request() || GetLastError() != ERROR_INVALID_PARAMETER) return;
  buffer_.resize(kNetworkBuffer / sizeof(DWORD));
  Request();
}

ChangeReader::~ChangeReader() {
  if (!is_reading_) return;
  // The system has the buffer until the request ends.
  CancelIoEx(root_.Get(), &request_);
  DWORD size = 0;
  GetOverlappedResult(root_.Get(), &request_, &size, TRUE);
}

bool ChangeReader::Request() {
  constexpr DWORD kWanted = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                            FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE |
                            FILE_NOTIFY_CHANGE_ATTRIBUTES | FILE_NOTIFY_CHANGE_SECURITY;
  request_ = {};
  request_.hEvent = done_.Get();
  is_reading_ =
      ReadDirectoryChangesW(root_.Get(), buffer_.data(), static_cast<DWORD>(buffer_.size() * sizeof(DWORD)),
                            TRUE, kWanted, nullptr, &request_, nullptr);
  return is_reading_;
}

std::optional<std::vector<ChangeRecord>> ChangeReader::Next() {
  const std::array events = {stop_.Get(), done_.Get()};
  if (!is_reading_ || WaitForMultipleObjects(2, events.data(), FALSE, INFINITE) != WAIT_OBJECT_0 + 1)
    return std::nullopt;
  is_reading_ = false;
  DWORD size = 0;
  const DWORD outcome =
      GetOverlappedResult(root_.Get(), &request_, &size, FALSE) ? ERROR_SUCCESS : GetLastError();
  std::vector<ChangeRecord> records;
  if (outcome == ERROR_SUCCESS && size > 0) {
    records = ParseRecords(BytesOf(buffer_).first(size));
  } else if (outcome == ERROR_SUCCESS || outcome == ERROR_NOTIFY_ENUM_DIR) {
    records.emplace_back();
  } else if (outcome !=
             ERROR_OPERATION_ABORTED) {  // As when the thread that asked has ended. Nothing is lost.
    return std::nullopt;
  }
  Request();
  return records;
}

}  // namespace galley::win32
