// Files that are overwritten, truncated or replaced while a game has them mounted.
#include "runtime/toy_game.h"

namespace galley::test {
namespace {

using testing::HasSubstr;

enum class Change : std::uint8_t { kTruncated, kHalved, kScrambled };

class ChangingFiles : public testing::TestWithParam<Change> {
 protected:
  ChangingFiles() {
    game.assets = {{"held", {.slices = {300'000}, .is_noise = true}},
                   {"noise", {.slices = {600'000}, .is_noise = true}},
                   {"text", {{600'000}}}};
  }

  /// Changes each file of `folder` in place. Returns what they held.
  static std::map<std::filesystem::path, Bytes> Spoil(const std::string& folder) {
    std::map<std::filesystem::path, Bytes> originals;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      Bytes bytes = originals[file] = ReadBytes(file);
      if (GetParam() == Change::kScrambled) {
        for (std::uint8_t& byte : bytes) byte ^= 0x55U;
      } else {
        bytes.resize(GetParam() == Change::kHalved ? bytes.size() / 2 : 0);
      }
      WriteBytes(file, bytes);
    }
    return originals;
  }

  ToyGame game;
};

TEST_P(ChangingFiles, GiveErrorsAndNeverWrongBytesAndRecoverWhenTheBytesComeBack) {
  for (const std::string& folder :
       {game.Pack("zstd"), game.Pack("raw", {{{"main", {}, {PakCodec::kRaw}}}}), game.Cook()}) {
    SCOPED_TRACE(folder);
    AssetManager assets({.grace = {}});
    Ok(assets.Mount(folder));
    const AssetHandle held = Ok(assets.Load(AID("held")));
    const auto stream = Ok(assets.OpenStream(AID("text")));
    Bytes streamed(600'000);

    const auto originals = Spoil(folder);
    EXPECT_EQ(held.Name(), "held");
    EXPECT_EQ(Joined(held), game.BytesOf("held"));
    for (const char* name : {"noise", "text"})
      EXPECT_THAT(ErrorOf(assets.Load(SpeltName(name))).message, HasSubstr(name));
    EXPECT_FALSE(stream->Read(0, streamed));

    for (const auto& [file, bytes] : originals) WriteBytes(file, bytes);
    for (const char* name : {"noise", "text"})
      EXPECT_EQ(Joined(Ok(assets.Load(SpeltName(name)))), game.BytesOf(name));
    Ok(stream->Read(0, streamed));
    EXPECT_EQ(streamed, game.BytesOf("text"));
  }
}

INSTANTIATE_TEST_SUITE_P(InPlace, ChangingFiles,
                         testing::Values(Change::kTruncated, Change::kHalved, Change::kScrambled));

TEST(ReplacedPaks, AnotherBuildCopiedOverIsAnErrorUntilItIsMounted) {
  ToyGame game;
  game.assets["a"] = {.slices = {50'000}, .seed = 1, .is_noise = true};
  AssetManager assets({.grace = {}});
  const std::string folder = game.Pack("paks");
  Ok(assets.Mount(folder));
  for (const std::uint32_t seed : {2U, 1U}) {
    game.assets["a"].seed = seed;
    WriteBytes(folder + "/main.pak", ReadBytes(game.Pack("next") + "/main.pak"));
    EXPECT_THAT(ErrorOf(assets.Load(AID("a"))).message, HasSubstr("main.pak"));
    Ok(assets.Mount(folder));
    EXPECT_EQ(Joined(Ok(assets.Load(AID("a")))), game.BytesOf("a"));
    assets.CollectAll();
  }
}

TEST(ReplacedPaks, AGameKeepsTheBuildThatItMountedWhilePackReplacesIt) {
  ToyGame game;
  const PackOptions options = {{{"main"}, GroupOf("dlc")}};
  game.assets = {{"a", {}}, {"dlc/b", {}}};
  const Bytes before = game.BytesOf("dlc/b");
  AssetManager assets;
  Ok(assets.Mount(game.Pack("paks", options)));
  game.assets["dlc/b"].seed = 1;
  game.Pack("paks", options);
  EXPECT_EQ(Joined(Ok(assets.Load(AID("dlc/b")))), before);
  Ok(assets.Mount(game.PathOf("paks")));
  EXPECT_EQ(Joined(Ok(assets.Load(AID("dlc/b")))), game.BytesOf("dlc/b"));
}

TEST(DamagedCookedFile, DoesNotOpenAsAStream) {
  ToyGame game;
  game.assets["a"] = {.slices = {600'000}};
  const std::string folder = game.Cook();
  Bytes bytes = game.BytesOf("a");
  const std::string file = folder + '/' + Hash::Of(bytes).ToString();
  bytes.back() ^= 1U;
  WriteBytes(file, bytes);
  AssetManager assets;
  Ok(assets.Mount(folder));
  EXPECT_THAT(ErrorOf(assets.OpenStream(AID("a"))).message, HasSubstr("is damaged"));
}

}  // namespace
}  // namespace galley::test
