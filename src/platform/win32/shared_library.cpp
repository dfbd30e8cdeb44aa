#include "platform/shared_library.h"

#include "base/byte_io.h"
#include "base/try.h"
#include "platform/win32/names.h"
#include "platform/win32/wide.h"

namespace galley {
namespace {

class Win32Library final : public SharedLibrary {
 public:
  Win32Library(const std::wstring& name, DWORD search, DiskPath copy) : copy_(std::move(copy)) {
    // Without this, a bad file brings up a dialog and waits for a person.
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    module_ = LoadLibraryExW(name.c_str(), nullptr, search);
    failure_ = GetLastError();
    SetThreadErrorMode(mode, nullptr);
  }
  Win32Library(const Win32Library&) = delete;
  Win32Library& operator=(const Win32Library&) = delete;
  ~Win32Library() override {
    if (module_ != nullptr) FreeLibrary(module_);
    if (!copy_.IsEmpty()) win32::Unlink(copy_);
  }

  bool IsLoaded() const { return module_ != nullptr; }
  DWORD Failure() const { return failure_; }
  void* Find(const char* name) const override {
    return reinterpret_cast<void*>(GetProcAddress(module_, name));
  }

 private:
  DiskPath copy_;
  HMODULE module_ = nullptr;
  DWORD failure_ = 0;
};

/// The loader's own word for a file that the linker has not finished does not say so.
bool HasAllSections(ByteSpan file) {
  if (file.size() < sizeof(IMAGE_DOS_HEADER)) return false;
  const std::size_t start = static_cast<DWORD>(LoadAt<IMAGE_DOS_HEADER>(file, 0).e_lfanew);
  if (!InBounds(start, sizeof(IMAGE_NT_HEADERS), file.size())) return false;
  const auto headers = LoadAt<IMAGE_NT_HEADERS>(file, start);
  std::size_t at =
      start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + headers.FileHeader.SizeOfOptionalHeader;
  for (WORD i = 0; i < headers.FileHeader.NumberOfSections; ++i, at += sizeof(IMAGE_SECTION_HEADER)) {
    if (!InBounds(at, sizeof(IMAGE_SECTION_HEADER), file.size())) return false;
    const auto section = LoadAt<IMAGE_SECTION_HEADER>(file, at);
    if (!InBounds(section.PointerToRawData, section.SizeOfRawData, file.size())) return false;
  }
  return headers.Signature == IMAGE_NT_SIGNATURE;
}

}  // namespace

Result<std::unique_ptr<SharedLibrary>> SharedLibrary::OpenInstalled(const std::string& name) {
  // Beside the program or in the system's folder, and never in the working folder, which a project supplies.
  auto library =
      std::make_unique<Win32Library>(win32::Wide(name), LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, DiskPath());
  if (library->IsLoaded()) return library;
  return Error{ErrorCode::kSystem, name + ": " + win32::ErrorText(library->Failure())};
}

Result<std::unique_ptr<SharedLibrary>> SharedLibrary::OpenCopy(const DiskPath& path) {
  GALLEY_ASSIGN(const FileContent file, ReadFile(path));
  if (!HasAllSections(file.bytes))
    return Invalid(path.Text() + " is cut short, or is no shared library", "build it again");
  const DiskPath copy(win32::TemporaryBeside(path).Text() + ".dll");
  GALLEY_TRY(WriteFile(copy, file.bytes, WriteMode::kDirect));
  auto library = std::make_unique<Win32Library>(
      win32::SystemPath(copy), LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, copy);
  if (library->IsLoaded()) return library;
  return Invalid(path.Text() + " will not load: " + win32::ErrorText(library->Failure()),
                 library->Failure() == ERROR_MOD_NOT_FOUND ? "put the DLLs that it needs beside it" : "");
}

}  // namespace galley
