#include "c_api/c_project.h"
#include "pack/pack.h"

namespace galley::test {
namespace {

class CPaks : public CProject {
 protected:
  /// Packs a config in main that refers on demand to one in the group dlc.
  void SetUp() override {
    Write("menu.asset", "song = 'stream:dlc/song.asset'");
    Write("dlc/song.asset", "beats = 4");
    Cook();
    const std::filesystem::path cooked = folder / "GameData/desktop";
    const Bytes manifest = ReadBytes(cooked / kManifestFile);
    const PackOptions options = {
        {{"main"}, {"dlc", [](std::string_view source) { return source.starts_with("dlc/"); }}}};
    ThreadPool pool(1);
    Ok(PackAssets(Ok(SelectAssets({Ok(ManifestView::Open(manifest))}, options)),
                  {*MountFolder(DiskPath(cooked.string()))}, options, DiskPath(paks.Path().string()), pool));
  }

  TempFolder paks;
};

TEST_F(CPaks, AReferenceIntoAnAbsentGroupIsNotInstalled) {
  Must(galley_create(nullptr, &manager));
  Must(galley_mount(manager, (paks / "main.pak").c_str()));
  galley_asset menu;
  galley_asset song;
  Must(galley_load(manager, {"menu.asset"}, &menu));
  EXPECT_EQ(galley_dependency(manager, menu, 0, &song), GALLEY_NOT_INSTALLED);
  EXPECT_THAT(galley_error_message(), testing::HasSubstr("the group dlc, which is not installed"));

  Must(galley_mount(manager, (paks / "dlc.pak").c_str()));
  Must(galley_dependency(manager, menu, 0, &song));
  EXPECT_EQ(galley_wait(manager, song), GALLEY_OK);
}

TEST_F(CPaks, PaksMountFromAReaderAndFromMemoryAndAreListedAndUnmounted) {
  EXPECT_EQ(galley_api_version(), std::uint32_t{GALLEY_API_VERSION});
  Must(galley_create(nullptr, &manager));
  Bytes main = ReadBytes(paks / "main.pak");
  const Bytes dlc = ReadBytes(paks / "dlc.pak");
  const galley_pak_reader reader = {
      &main, main.size(),
      [](void* bytes, std::uint64_t offset, std::uint8_t* out, std::size_t size) {
        std::copy_n(&static_cast<Bytes*>(bytes)->at(offset), size, out);
        return GALLEY_OK;
      },
      [](void* bytes) { static_cast<Bytes*>(bytes)->clear(); }};
  std::array<galley_mount_id, 2> mounts{};
  Must(galley_mount_reader(manager, "main", &reader, &mounts.front()));
  Must(galley_mount_memory(manager, "dlc", {dlc.data(), dlc.size()}, &mounts.back()));
  galley_asset song;
  Must(galley_load(manager, {"dlc/song.asset"}, &song));
  galley_release(manager, song);

  const auto listed = [&] {
    std::string text;
    galley_list_mounts(
        manager,
        [](void* to, galley_mount_id, const char* path) {
          static_cast<std::string*>(to)->append(path).append(" ");
        },
        &text);
    galley_list_assets(
        manager, nullptr, "config",
        [](void* to, const galley_mounted_asset* asset) {
          static_cast<std::string*>(to)->append(asset->name).append(" ");
        },
        &text);
    return text;
  };
  EXPECT_EQ(listed(), "main dlc dlc/song.asset menu.asset ");
  Must(galley_unmount(manager, mounts.back()));
  EXPECT_EQ(listed(), "main menu.asset ");
  EXPECT_EQ(galley_unmount(manager, mounts.back()), GALLEY_NOT_FOUND);
  EXPECT_EQ(galley_mount_file_range(manager, "closed", -1, 0, 100, &mounts.back()), GALLEY_SYSTEM);
  galley_destroy(std::exchange(manager, nullptr));
  EXPECT_TRUE(main.empty());
}

TEST_F(CPaks, OptionsOfTheFirstReleasesSizeAreTakenAndDoNotMapPaks) {
  galley_options options;
  options.map_paks = true;
  galley_options_init(&options, offsetof(galley_options, map_paks));
  Must(galley_create(&options, &manager));
  Must(galley_mount(manager, (paks / "main.pak").c_str()));
  WriteText(paks / "main.pak", "");
  galley_asset menu;
  EXPECT_EQ(galley_load(manager, {"menu.asset"}, &menu), GALLEY_INVALID);
  EXPECT_THAT(galley_error_message(), testing::HasSubstr("main.pak is cut short"));
}

}  // namespace
}  // namespace galley::test
