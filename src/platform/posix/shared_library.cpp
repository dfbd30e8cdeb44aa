#include "platform/shared_library.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <atomic>

#include "base/byte_io.h"
#include "base/try.h"

namespace galley {
namespace {

class PosixLibrary final : public SharedLibrary {
 public:
  explicit PosixLibrary(DiskPath copy)
      : copy_(std::move(copy)), handle_(dlopen(copy_.Text().c_str(), RTLD_NOW | RTLD_LOCAL)) {}
  PosixLibrary(const PosixLibrary&) = delete;
  PosixLibrary& operator=(const PosixLibrary&) = delete;
  ~PosixLibrary() override {
    if (handle_ != nullptr) dlclose(handle_);
    unlink(copy_.Text().c_str());
  }

  bool IsLoaded() const { return handle_ != nullptr; }
  void* Find(const char* name) const override { return dlsym(handle_, name); }

 private:
  DiskPath copy_;  ///< Kept, for a debugger to read.
  void* handle_;
};

/// The system's loader crashes on a file that ends within a segment.
bool HasAllSegments(ByteSpan file) {
  ByteReader reader(file);
  const auto header = reader.Read<ElfW(Ehdr)>();
  if (reader.Failed() || !InBounds(header.e_phoff, header.e_phnum * sizeof(ElfW(Phdr)), file.size()))
    return false;
  for (std::size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = LoadAt<ElfW(Phdr)>(file, header.e_phoff + i * sizeof(ElfW(Phdr)));
    if (!InBounds(segment.p_offset, segment.p_filesz, file.size())) return false;
  }
  return true;
}

}  // namespace

Result<std::unique_ptr<SharedLibrary>> SharedLibrary::OpenCopy(const DiskPath& path) {
  static std::atomic<std::uint64_t> counter = 0;
  GALLEY_ASSIGN(const FileContent file, ReadFile(path));
  if (!HasAllSegments(file.bytes))
    return Invalid(path.Text() + " is cut short, or is no shared library", "build it again");
  const DiskPath copy = path.Parent() / (std::string(kTemporaryPrefix) + std::to_string(getpid()) + '-' +
                                         std::to_string(counter++) + '-' + std::string(path.Name()));
  GALLEY_TRY(WriteFile(copy, file.bytes, WriteMode::kDirect));
  auto library = std::make_unique<PosixLibrary>(copy);
  if (library->IsLoaded()) return library;
  std::string_view reason = dlerror();
  if (reason.starts_with(copy.Text() + ": ")) reason.remove_prefix(copy.Text().size() + 2);
  return Invalid(path.Text() + " will not load: " + std::string(reason));
}

}  // namespace galley
