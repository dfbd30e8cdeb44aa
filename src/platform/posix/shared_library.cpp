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
  PosixLibrary(const std::string& name, DiskPath copy)
      : copy_(std::move(copy)), handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {}
  PosixLibrary(const PosixLibrary&) = delete;
  PosixLibrary& operator=(const PosixLibrary&) = delete;
  ~PosixLibrary() override {
    if (handle_ != nullptr) dlclose(handle_);
    if (!copy_.IsEmpty()) unlink(copy_.Text().c_str());
  }

  bool IsLoaded() const { return handle_ != nullptr; }
  void* Find(const char* name) const override { return dlsym(handle_, name); }

 private:
  DiskPath copy_;  ///< Kept, for a debugger to read.
  void* handle_;
};

/// The system's loader crashes on a file that ends within a segment.
bool IsWhole(ByteSpan file) {
  ByteReader reader(file);
  const auto header = reader.Read<ElfW(Ehdr)>();
  if (reader.Failed() || !InBounds(header.e_phoff, header.e_phnum * sizeof(ElfW(Phdr)), file.size()))
    return false;
  for (std::size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = LoadAt<ElfW(Phdr)>(file, header.e_phoff + i * sizeof(ElfW(Phdr)));
    if (!InBounds(segment.p_offset, segment.p_filesz, file.size())) return false;
  }
  return InBounds(header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr)), file.size());
}

/// GCC marks the statics of inline functions and templates as one to a process, so new code would get the old
/// code's.
void MakeUniqueSymbolsWeak(Bytes& file) {
  const auto header = LoadAt<ElfW(Ehdr)>(file, 0);
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    const auto section = LoadAt<ElfW(Shdr)>(file, header.e_shoff + i * sizeof(ElfW(Shdr)));
    if (section.sh_type != SHT_DYNSYM || !InBounds(section.sh_offset, section.sh_size, file.size())) continue;
    for (std::size_t symbol = 0; symbol < section.sh_size / sizeof(ElfW(Sym)); ++symbol) {
      std::uint8_t& info =
          file[section.sh_offset + symbol * sizeof(ElfW(Sym)) + offsetof(ElfW(Sym), st_info)];
      if (ELF64_ST_BIND(info) == STB_GNU_UNIQUE)
        info = static_cast<std::uint8_t>(ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(info)));
    }
  }
}

}  // namespace

Result<std::unique_ptr<SharedLibrary>> SharedLibrary::OpenInstalled(const std::string& name) {
  auto library = std::make_unique<PosixLibrary>(name, DiskPath());
  if (library->IsLoaded()) return library;
  return Error{ErrorCode::kSystem, dlerror()};
}

Result<std::unique_ptr<SharedLibrary>> SharedLibrary::OpenCopy(const DiskPath& path) {
  static std::atomic<std::uint64_t> counter = 0;
  GALLEY_ASSIGN(FileContent file, ReadFile(path));
  if (!IsWhole(file.bytes))
    return Invalid(path.Text() + " is cut short, or is no shared library", "build it again");
  MakeUniqueSymbolsWeak(file.bytes);
  const DiskPath copy = path.Parent() / (std::string(kTemporaryPrefix) + std::to_string(getpid()) + '-' +
                                         std::to_string(counter++) + '-' + std::string(path.Name()));
  GALLEY_TRY(WriteFile(copy, file.bytes, WriteMode::kDirect));
  auto library = std::make_unique<PosixLibrary>(copy.Text(), copy);
  if (library->IsLoaded()) return library;
  std::string_view reason = dlerror();
  if (reason.starts_with(copy.Text() + ": ")) reason.remove_prefix(copy.Text().size() + 2);
  return Invalid(path.Text() + " will not load: " + std::string(reason));
}

}  // namespace galley
