#include "platform/win32/pipe.h"

#include <algorithm>
#include <array>
#include <random>
#include <string>

namespace galley::win32 {
namespace {

constexpr std::wstring_view kChannelName = L"galley-channel-";
constexpr std::size_t kPipeCapacity = std::size_t{256} << 10U;

DWORD PipeShare(std::size_t size) {
  return static_cast<DWORD>(std::min(size, kPipeCapacity));
}

}  // namespace

std::optional<Pipe::Ends> Pipe::Make(Use use) {
  const bool is_channel = use == Use::kChannel;
  std::random_device random;
  std::wstring name = LR"(\\.\pipe\)";
  name += is_channel ? kChannelName : L"galley-output-";
  name += std::to_wstring(std::uint64_t{random()} << 32U | random());
  // It has room for one client, so if anyone else were to connect first, opening it here would fail.
  Handle ours(CreateNamedPipeW(
      name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, kPipeCapacity, kPipeCapacity, 0, nullptr));
  if (!ours) return std::nullopt;
  SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
  Handle theirs(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                            is_channel ? FILE_FLAG_OVERLAPPED : 0, nullptr));
  if (!theirs) return std::nullopt;
  return Ends{Pipe(std::move(ours)), std::move(theirs)};
}

std::optional<Pipe> Pipe::Adopt(HANDLE handle) {
  struct {
    DWORD size;
    std::array<wchar_t, MAX_PATH> text;
  } name{};
  if (GetFileType(handle) != FILE_TYPE_PIPE ||
      !GetFileInformationByHandleEx(handle, FileNameInfo, &name, sizeof(name)) ||
      std::wstring_view(name.text.data(), name.size / sizeof(wchar_t)).find(kChannelName) ==
          std::wstring_view::npos)
    return std::nullopt;
  SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
  return Pipe(Handle(handle));
}

std::optional<std::size_t> Pipe::ReadSome(std::span<std::uint8_t> into, DWORD milliseconds) {
  OVERLAPPED request{};
  request.hEvent = done_.Get();
  if (!::ReadFile(end_.Get(), into.data(), PipeShare(into.size()), nullptr, &request)) {
    if (GetLastError() != ERROR_IO_PENDING) return std::nullopt;
    if (WaitForSingleObject(done_.Get(), milliseconds) != WAIT_OBJECT_0) CancelIoEx(end_.Get(), &request);
  }
  // A read may still finish as it is cancelled, and then its bytes count.
  DWORD count = 0;
  if (GetOverlappedResult(end_.Get(), &request, &count, TRUE) || GetLastError() == ERROR_OPERATION_ABORTED)
    return count;
  return std::nullopt;
}

bool Pipe::WriteAll(ByteSpan bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
    OVERLAPPED request{};
    request.hEvent = done_.Get();
    const bool began = ::WriteFile(end_.Get(), bytes.data(), PipeShare(bytes.size()), nullptr, &request) ||
                       GetLastError() == ERROR_IO_PENDING;
    if (!began || !GetOverlappedResult(end_.Get(), &request, &count, TRUE)) return false;
  }
  return true;
}

}  // namespace galley::win32
