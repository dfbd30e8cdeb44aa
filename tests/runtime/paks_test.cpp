// What the packer writes, as a game sees it.
#include <random>

#include "base/byte_io.h"
#include "platform/file_reads.h"
#include "runtime/toy_game.h"

namespace galley::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Paks : public testing::Test {
 protected:
  void ExpectEveryAssetIn(AssetManager& assets) const {
    for (const auto& [name, asset] : game.assets) {
      const AssetHandle handle = Ok(assets.Load(SpeltName(name)));
      EXPECT_EQ(Joined(handle), game.BytesOf(name)) << name;
      EXPECT_EQ(handle.DependencyCount(), asset.uses.size()) << name;
    }
  }

  std::uintmax_t SizeOf(std::string_view file) const { return std::filesystem::file_size(game.PathOf(file)); }

  ToyGame game;
};

TEST_F(Paks, EveryCodecAndWayOfReadingGivesTheCookedBytes) {
  game.assets = {{"empty", {{0}}},         {"byte", {{1}}},
                 {"mips", {kMips}},        {"noise", {.slices = {10, 20'000, 600'000}, .is_noise = true}},
                 {"large", {{3'000'001}}}, {"user", {.uses = {"empty", "noise", "large"}}}};
  for (const PakCodec codec : {PakCodec::kRaw, PakCodec::kZstd, PakCodec::kLz4}) {
    const std::string folder = game.Pack("paks", {{{"main", {}, {codec}}}});
    EXPECT_EQ(SizeOf("paks/main.pak") < 2'000'000, codec != PakCodec::kRaw);
    for (const auto& [use_io_uring, map_paks] : {std::pair(false, false), {true, false}, {true, true}}) {
      AssetManager assets({.use_io_uring = use_io_uring, .map_paks = map_paks});
      Ok(assets.Mount(folder));
      ExpectEveryAssetIn(assets);
    }
  }
}

TEST_F(Paks, AStreamReadsAnyPieceAndOutlastsItsManager) {
  game.assets = {{"music", {{1'000'001}}}};
  const Bytes whole = game.BytesOf("music");
  for (const std::string& folder :
       {game.Cook(), game.Pack("zstd"), game.Pack("raw", {{{"main", {}, {PakCodec::kRaw}}}})}) {
    auto assets = std::make_unique<AssetManager>();
    Ok(assets->Mount(folder));
    const auto stream = Ok(assets->OpenStream(AID("music")));
    EXPECT_FALSE(assets->OpenStream(AID("silence")));
    assets.reset();
    Bytes piece(300'000);
    for (const std::size_t offset : {700'001U, 0U, 262'143U}) {
      Ok(stream->Read(offset, piece));
      EXPECT_TRUE(std::ranges::equal(piece, ByteSpan(whole).subspan(offset, piece.size())))
          << folder << offset;
    }
    EXPECT_FALSE(stream->Read(700'002, piece));
  }
}

TEST_F(Paks, ARingReadsAsPlainReadsDo) {
  const auto reader = BatchReader::Make(ReadMethod::kAllAtOnce);
  if (reader->Method() != ReadMethod::kAllAtOnce) GTEST_SKIP() << "io_uring does not work here";
  WriteText(game.PathOf("text"), std::string(100, 'a') + "bcd");
  const auto file = Ok(ReadableFile::Open(DiskPath(game.PathOf("text"))));
  Bytes out(206);
  std::vector<FileRead> reads;
  for (std::size_t i = 0; i < 103; ++i) reads.push_back({file.get(), i, std::span(out).subspan(2 * i, 2)});
  reader->Read(reads);
  EXPECT_EQ(AsText(out).substr(196, 8), "aaabbccd");
  EXPECT_THAT(ErrorOf(reads.back().outcome).message, HasSubstr("text is cut short"));
  EXPECT_EQ(reader->Method(), ReadMethod::kAllAtOnce);
}

TEST_F(Paks, RawAssetsCanBeUsedInAMappingAndEqualBytesAreStoredOnce) {
  game.assets = {{"a", {.slices = {100'000}, .seed = 1, .is_noise = true}},
                 {"b", {.slices = {30'000, 70'000}, .seed = 1, .is_noise = true}}};
  CountingAllocator allocator;
  AssetManager assets({.allocator = &allocator, .map_paks = true});
  Ok(assets.Mount(game.Pack("paks")));
  const std::size_t tables = allocator.used;
  ExpectEveryAssetIn(assets);
  EXPECT_EQ(allocator.peak, tables);
  EXPECT_LT(SizeOf("paks/main.pak"), 101'000);
}

TEST_F(Paks, OnlyWhatIsReachableShipsAndWhatIsUsedLiesBeforeItsUser) {
  game.assets = {{"a", {.uses = {"z"}}}, {"z", {}}, {"kept", {}}, {"unused", {}}};
  game.Pack("paks", {.groups = {{"main"}}, .roots = {IdOf("a")}, .keeps = GroupOf("kept").matches});
  const Bytes bytes = ReadBytes(game.PathOf("paks/main.pak"));
  const PakView pak = Ok(PakView::Open(bytes));
  const auto place = [&](const std::string& name) {
    return pak.FindContent(Hash::Of(game.BytesOf(name))).value().chunks[0].offset;
  };
  EXPECT_EQ(pak.Manifest().Count(), 3);
  EXPECT_LT(place("z"), place("a"));
  EXPECT_LT(place("a"), place("kept"));
}

TEST_F(Paks, AGroupCanBeLeftOutAndPartsKeepToTheCap) {
  game.assets = {
      {"dlc/shared", {}}, {"base", {.uses = {"dlc/shared"}, .seed = 1}}, {"dlc/twin", {.seed = 1}}};
  for (int i = 0; i < 9; ++i)
    game.assets["dlc/" + std::to_string(i)] = {.slices = {10'000}, .is_noise = true};
  const PackOptions options = {.groups = {{"main"}, GroupOf("dlc")},
                               .size_cap = {35'000},
                               .may_move_to_main = GroupOf("dlc/shared").matches};
  const std::string folder = game.Pack("paks", options);
  for (const char* part : {"paks/dlc.pak", "paks/dlc.1.pak", "paks/dlc.2.pak"})
    EXPECT_LE(SizeOf(part), 35'000);
  AssetManager base;
  Ok(base.Mount(folder + "/main.pak"));
  EXPECT_TRUE(base.Load(AID("base")));
  EXPECT_FALSE(base.Load(AID("dlc/twin")));
  AssetManager all;
  Ok(all.Mount(folder));
  ExpectEveryAssetIn(all);

  std::filesystem::remove(folder + "/dlc.1.pak");
  EXPECT_THAT(ErrorOf(AssetManager().Mount(folder)).message,
              HasSubstr("dlc.1.pak belongs beside it, and is missing"));
  game.Pack("paks");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

TEST_F(Paks, ABaseAndItsPatchesEqualEachNewBuild) {
  std::mt19937 random(5);
  const auto any_name = [&] { return (random() % 2 == 0 ? "dlc/" : "") + std::to_string(random() % 20); };
  const PackOptions options = {{{"main"}, GroupOf("dlc")}};
  std::set<std::string> ever;
  game.assets["dlc/lasting"] = {};
  game.Pack("installed", options);
  game.Pack("0", options);
  for (int build = 1; build < 12; ++build) {
    for (int change = 0; change < (build == 5 ? 0 : 6); ++change) {
      game.assets[*ever.insert(any_name()).first] = {.slices = {50, 50 + random() % 2 * 10},
                                                     .seed = static_cast<std::uint32_t>(1 + random() % 12)};
      game.assets.erase(any_name());
    }
    game.Pack(std::to_string(build), options);
    // Names that sort backwards, and every other one made from what is installed.
    game.Patch(build % 2 == 0 ? "installed" : std::to_string(build - 1), std::to_string(build),
               "installed/" + std::to_string(99 - build) + ".pak");
    AssetManager assets;
    Ok(assets.Mount(game.PathOf("installed")));
    ExpectEveryAssetIn(assets);
    for (const std::string& name : ever) {
      EXPECT_EQ(static_cast<bool>(assets.Load(SpeltName(name))), game.assets.contains(name));
      EXPECT_EQ(static_cast<bool>(assets.Load(IdOf(name))), game.assets.contains(name));
    }
  }
}

TEST_F(Paks, APatchHoldsWhatChangedAndKnowsWhatOnlyTheToolsDid) {
  for (std::uint32_t i = 1; i <= 200; ++i)
    game.assets[std::to_string(i)] = {.slices = {5000}, .seed = i, .is_noise = true};
  game.Pack("old");
  game.assets["1"].seed = 1000;
  game.assets["2"].slices = {6000};
  game.assets["moved"] = game.assets.extract("3").mapped();
  game.Pack("new");
  const PatchReport report = game.Patch("old", "new", "patch.pak");
  EXPECT_EQ(std::tuple(report.added.assets, report.added.size.bytes, report.removed), std::tuple(1, 0, 1));
  EXPECT_EQ(std::tuple(report.changed.assets, report.changed.size.bytes), std::tuple(2, 11'000));
  EXPECT_EQ(std::tuple(report.by_tools.assets, report.by_tools.size.bytes), std::tuple(1, 6000));
  EXPECT_LT(SizeOf("patch.pak"), 12'000);
}

TEST_F(Paks, APatchAppliesOnlyToItsBaseAndStaysAboveItsGroups) {
  game.assets = {{"a", {}}, {"dlc/b", {}}};
  const PackOptions options = {{{"main"}, GroupOf("dlc")}};
  game.Pack("old", options);
  game.assets["a"].seed = 1;
  game.assets["dlc/b"].seed = 2;
  game.Pack("new", options);
  game.Patch("old", "new", "patch.pak");

  AssetManager assets({.grace = std::chrono::hours(1)});
  EXPECT_THAT(ErrorOf(assets.Mount(game.PathOf("patch.pak"))).message,
              AllOf(HasSubstr("patch.pak: the patch is for build "), HasSubstr("no pak is mounted")));
  Ok(assets.Mount(game.PathOf("old/main.pak")));
  Ok(assets.Load(AID("a")));
  Ok(assets.Mount(game.PathOf("patch.pak")));
  Ok(assets.Mount(game.PathOf("old/dlc.pak")));
  ExpectEveryAssetIn(assets);
  EXPECT_THAT(ErrorOf(assets.Mount(game.PathOf("patch.pak"))).message, HasSubstr("the patch is for build"));
}

TEST_F(Paks, PatchesThatRollBackApplyInOrderAndAFolderCanBeMountedAgain) {
  game.assets["a"].seed = 2;
  game.Pack("b");
  game.assets["a"].seed = 1;
  game.Pack("a");
  game.Pack("installed");
  game.assets["a"].seed = 3;
  game.Pack("c");
  game.Patch("a", "b", "installed/9.pak");
  game.Patch("b", "a", "installed/10.pak");
  AssetManager running;
  Ok(running.Mount(game.PathOf("installed")));
  game.Patch("a", "c", "installed/11.pak");
  AssetManager fresh;
  for (AssetManager* assets : {&running, &fresh}) {
    Ok(assets->Mount(game.PathOf("installed")));
    ExpectEveryAssetIn(*assets);
  }
}

TEST_F(Paks, ANewerVersionIsNamed) {
  const std::string file = game.Pack("paks") + "/main.pak";
  Bytes bytes = ReadBytes(file);
  bytes[4] = 9;
  WriteBytes(file, bytes);
  EXPECT_THAT(ErrorOf(AssetManager().Mount(file)).message,
              HasSubstr("main.pak: the pak has format version 9"));
}

TEST_F(Paks, NoCutAndNoChangedByteGivesWrongDataAndTheOtherAssetsLoad) {
  game.assets = {{"a", {{70, 300}}}, {"b", {.slices = {40}, .is_noise = true}}, {"c", {{200}}}};
  const std::string file = game.Pack("paks") + "/main.pak";
  const Bytes whole = ReadBytes(file);
  const auto count_loads = [&](ByteSpan bytes) {
    WriteBytes(file, bytes);
    AssetManager assets({.max_assets = 8, .threads = 0, .use_io_uring = false});
    const Status mounted = assets.Mount(file);
    EXPECT_TRUE(!mounted || bytes.size() == whole.size());
    int loads = 0;
    for (const auto& [name, asset] : game.assets) {
      const Result<AssetHandle> handle = assets.Load(IdOf(name));
      loads += handle ? 1 : 0;
      EXPECT_TRUE(handle ? Joined(*handle) == game.BytesOf(name)
                         : (mounted ? handle.GetError() : mounted.GetError()).message.find("main.pak") !=
                               std::string::npos)
          << name << (handle ? "" : handle.GetError().message);
    }
    return loads;
  };
  const std::size_t tables = sizeof(PakHeader) + LoadAt<PakHeader>(whole, 0).manifest_size;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    SCOPED_TRACE(at);
    EXPECT_LT(count_loads(ByteSpan(whole).first(at)), 3);
    Bytes changed = whole;
    changed[at] ^= static_cast<std::uint8_t>(1U << at % 8);
    EXPECT_EQ(count_loads(changed) >= 1, at >= tables);
  }
  EXPECT_EQ(count_loads(ByteSpan(whole).first(whole.size() - 1)), 2);
}

}  // namespace
}  // namespace galley::test
