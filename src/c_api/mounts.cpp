// Mounting, unmounting and listing in the C API.
#include "c_api/manager.h"

using namespace galley;
using namespace galley::c_api;

namespace {

class FunctionPak final : public PakReader {
 public:
  explicit FunctionPak(const galley_pak_reader& reader) : reader_(reader) {}
  FunctionPak(const FunctionPak&) = delete;
  FunctionPak& operator=(const FunctionPak&) = delete;
  ~FunctionPak() override {
    if (reader_.close != nullptr) reader_.close(reader_.context);
  }

  ByteSize Size() const override { return {reader_.size}; }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    const galley_status status = reader_.read(reader_.context, offset, out.data(), out.size());
    if (status == GALLEY_OK) return {};
    return Error{ErrorCode::kSystem, "the game's pak reader failed with status " + std::to_string(status)};
  }

 private:
  galley_pak_reader reader_;
};

galley_mount_id ToCMount(MountId mount) {
  return {static_cast<std::uint32_t>(mount)};
}

galley_status GiveMount(const MountResult& mounted, galley_mount_id* mount) {
  *mount = ToCMount(mounted.id);
  return ToStatus(mounted);
}

}  // namespace

galley_status galley_mount(galley_manager* manager, const char* path) {
  return ToStatus(manager->assets.Mount(path));
}

galley_status galley_mount_path(galley_manager* manager, const char* path, galley_mount_id* mount) {
  return GiveMount(manager->assets.Mount(path), mount);
}

galley_status galley_mount_reader(galley_manager* manager, const char* name, const galley_pak_reader* reader,
                                  galley_mount_id* mount) {
  return GiveMount(manager->assets.Mount(name, std::make_shared<FunctionPak>(*reader)), mount);
}

galley_status galley_mount_memory(galley_manager* manager, const char* name, galley_bytes bytes,
                                  galley_mount_id* mount) {
  return GiveMount(manager->assets.Mount(name, PakInMemory({bytes.data, bytes.size})), mount);
}

galley_status galley_mount_file_range(galley_manager* manager, const char* name, intptr_t file,
                                      uint64_t offset, uint64_t size, galley_mount_id* mount) {
  const Result<std::shared_ptr<const PakReader>> reader = PakInFile(NativeFile{file}, offset, {size});
  return GiveMount(
      reader ? manager->assets.Mount(name, *reader) : MountResult(Within(name, reader.GetError())), mount);
}

galley_status galley_unmount(galley_manager* manager, galley_mount_id mount) {
  return ToStatus(manager->assets.Unmount(MountId{mount.number}));
}

void galley_list_mounts(galley_manager* manager,
                        void (*visit)(void* context, galley_mount_id mount, const char* path),
                        void* context) {
  for (const MountInfo& mount : manager->assets.Mounts())
    visit(context, ToCMount(mount.id), mount.path.c_str());
}

void galley_list_assets(galley_manager* manager, const char* name_prefix, const char* kind,
                        void (*visit)(void* context, const galley_mounted_asset* asset), void* context) {
  for (const MountedAsset& asset :
       manager->assets.List(name_prefix != nullptr ? name_prefix : "", kind != nullptr ? kind : "")) {
    const galley_mounted_asset given = {std::bit_cast<galley_id>(asset.id), asset.name.c_str(),
                                        asset.kind.c_str(), asset.size.bytes, ToCMount(asset.mount)};
    visit(context, &given);
  }
}
