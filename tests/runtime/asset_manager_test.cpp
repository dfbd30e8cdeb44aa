#include "galley/asset_manager.h"

#include <gmock/gmock.h>

#include "formats/manifest.h"
#include "galley/texture_view.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {
namespace {

using testing::HasSubstr;

constexpr AssetId kGreeting{{7}};

class AssetManagerTest : public testing::Test {
 protected:
  /// Leaves `text` as the one asset, as a cook would.
  void Publish(std::string_view text) {
    std::filesystem::remove_all(folder.Path());
    WriteText(FileOf(text), text);
    const ManifestAsset asset{
        .id = kGreeting, .name = "greeting", .kind = "note", .output = Hash::Of(text), .size = {text.size()}};
    WriteBytes(folder / kManifestFile, WriteManifest({asset}));
  }

  std::filesystem::path FileOf(std::string_view text) const { return folder / Hash::Of(text).ToString(); }
  AssetManager Open() const { return Ok(AssetManager::Open(folder.Path().string())); }

  TempFolder folder;
};

TEST_F(AssetManagerTest, LoadsByIdOrNameAndSharesTheBytes) {
  Publish("hello");
  AssetManager assets = Open();
  const Asset by_id = Ok(assets.Load(kGreeting));
  const Asset by_name = Ok(assets.Load(AID("greeting")));

  EXPECT_EQ(AsText(by_id.Data()), "hello");
  EXPECT_EQ(by_name.Data().data(), by_id.Data().data());
  EXPECT_EQ(ErrorOf(by_id.As<TextureView>()).message, "greeting is a note, not a texture");
  EXPECT_EQ(ErrorOf(assets.Load(AID("farewell"))).code, ErrorCode::kNotFound);
}

TEST_F(AssetManagerTest, ReadsTheManifestAgainWhenAFileHasGone) {
  Publish("hello");
  AssetManager assets = Open();
  Publish("hello again");

  EXPECT_EQ(AsText(Ok(assets.Load(kGreeting)).Data()), "hello again");
}

TEST_F(AssetManagerTest, RefusesADamagedFile) {
  Publish("hello");
  WriteText(FileOf("hello"), "jello");

  EXPECT_THAT(ErrorOf(Open().Load(kGreeting)).message, HasSubstr("greeting: its cooked file"));
}

TEST_F(AssetManagerTest, SaysWhatToDoWithNoManifest) {
  EXPECT_THAT(ErrorOf(AssetManager::Open(folder.Path().string())).help, HasSubstr("galley cook"));
}

}  // namespace
}  // namespace galley::test
