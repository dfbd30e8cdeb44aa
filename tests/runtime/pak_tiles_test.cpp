// Assets with GPU blocks, which paks cut into tiles, and the patches that ship only some of those.
#include "codecs/pictures.h"
#include "pack/audit.h"
#include "runtime/pak_files.h"
#include "runtime/toy_game.h"

namespace galley::test {
namespace {

using testing::HasSubstr;

class MapCache final : public PackCache {
 public:
  std::optional<Bytes> Get(const Hash& key) override {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(key);
    return found != entries_.end() ? std::optional(found->second) : std::nullopt;
  }
  void Put(const Hash& key, ByteSpan value) override {
    const std::lock_guard lock(mutex_);
    entries_[key].assign(value.begin(), value.end());
  }

 private:
  std::mutex mutex_;
  std::map<Hash, Bytes> entries_;
};

/// The asset "wall" has a header and a small grid in its first slice. Its second slice is a grid of three
/// tiles by two, of which the last column and row are narrow.
class PakTiles : public testing::Test {
 protected:
  static constexpr std::size_t kHeader = 40;
  static constexpr Extent kSmall = {8, 8};
  static constexpr Extent kLarge = {260, 130};
  static constexpr std::size_t kFirstSlice = kHeader + kSmall.Area() * 8;

  PakTiles() {
    game.finders["toy"].find = [this](ByteSpan /*cooked*/) {
      ++descriptions;
      return std::vector<BlockGrid>{{{kHeader}, encoding, 8, kSmall.width, kSmall.height},
                                    {{kFirstSlice}, encoding, 8, kLarge.width, kLarge.height}};
    };
    static const Bytes blocks = Encode(BlockFormat::kBc1, Quality::kFast, Landscape({4 * 130, 4 * 13}));
    ToyAsset& wall = game.assets["wall"];
    wall.slices = {kFirstSlice, kLarge.Area() * 8};
    wall.bytes.resize(kFirstSlice + kLarge.Area() * 8);
    for (std::size_t i = 0; i < wall.bytes.size() - kHeader; ++i)
      wall.bytes[kHeader + i] = blocks[i % blocks.size()];
  }

  void Paint(std::size_t column, std::size_t row) {
    game.assets["wall"].bytes[kFirstSlice + (row * kLarge.width + column) * 8 + 5] ^= 0xffU;
  }

  void ExpectWallIn(const std::string& folder) const {
    const Bytes wall = game.BytesOf("wall");
    for (const bool map_paks : {false, true}) {
      AssetManager assets({.map_paks = map_paks});
      Ok(assets.Mount(folder));
      EXPECT_EQ(Joined(Ok(assets.Load(AID("wall")))), wall) << folder;
    }
    AssetManager assets;
    Ok(assets.Mount(folder));
    Bytes tail(wall.size() - 1001);
    Ok(Ok(assets.OpenStream(AID("wall")))->Read(1001, tail));
    EXPECT_TRUE(std::ranges::equal(tail, ByteSpan(wall).subspan(1001))) << folder;
  }

  static std::vector<Diagnostic> Audit(const std::string& folder) {
    LayerStack paks;
    EXPECT_THAT(runtime::MountPaks(DiskPath(folder), paks).All(), testing::IsEmpty());
    ThreadPool pool(0);
    return AuditPaks(paks, pool);
  }

  std::uintmax_t SizeOf(std::string_view file) const { return std::filesystem::file_size(game.PathOf(file)); }

  ToyGame game;
  BlockEncoding encoding = BlockEncoding::kBc1;
  std::atomic<int> descriptions = 0;
};

TEST_F(PakTiles, GiveTheCookedBytesWhateverTheBlocksAreSaidToBe) {
  for (const BlockEncoding each : {BlockEncoding::kBc1, BlockEncoding::kBc4, BlockEncoding::kOther,
                                   BlockEncoding::kBc7, BlockEncoding::kAstc6x6}) {
    encoding = each;
    ExpectWallIn(game.Pack("paks"));
  }
}

TEST_F(PakTiles, AGridThatCrossesASliceOrTheEndIsPackedAsPlainBytes) {
  game.finders["toy"].find = [](ByteSpan /*cooked*/) {
    return std::vector<BlockGrid>{{{0}, BlockEncoding::kBc1, 8, 100, 100},
                                  {{kFirstSlice}, BlockEncoding::kBc1, 8, 260, 131},
                                  {{UINT64_MAX}, BlockEncoding::kBc1, 8, 9, 9}};
  };
  ExpectWallIn(game.Pack("paks"));
  game.Pack("zstd", {{{"main", {}, {PakCodec::kZstd}}}});
  EXPECT_EQ(ReadBytes(game.PathOf("paks/main.pak")), ReadBytes(game.PathOf("zstd/main.pak")));
}

TEST_F(PakTiles, ADamagedTileOrFormIsAnErrorForItsSliceAlone) {
  const std::string file = game.Pack("paks") + "/main.pak";
  const Bytes pak = ReadBytes(file);
  const StoredContent content = Ok(PakView::Open(pak)).ContentAt(0);
  ASSERT_EQ(content.chunks.size(), 8);
  const auto form =
      static_cast<std::size_t>(reinterpret_cast<const std::uint8_t*>(&content.forms[3]) - pak.data());
  for (const std::size_t at :
       {static_cast<std::size_t>(content.chunks[3].offset + 50), form, form + 2, form + 3}) {
    Bytes damaged = pak;
    damaged[at] ^= 1U;
    WriteBytes(file, damaged);
    AssetManager assets;
    Ok(assets.Mount(file));
    EXPECT_THAT(ErrorOf(assets.Load(AID("wall"))).message, HasSubstr("damaged")) << at;
    Bytes first_slice(kFirstSlice);
    if (at > form + 3) Ok(Ok(assets.OpenStream(AID("wall")))->Read(0, first_slice));
  }
}

TEST_F(PakTiles, ASecondPackTakesWhatHasNotChangedFromTheCache) {
  MapCache cache;
  game.cache = &cache;
  game.assets["noise"] = {.slices = {50'000}, .kind = "other", .is_noise = true};
  game.Pack("first");
  game.Pack("second");
  EXPECT_EQ(descriptions, 1);
  EXPECT_EQ(ReadBytes(game.PathOf("first/main.pak")), ReadBytes(game.PathOf("second/main.pak")));
  game.Pack("lz4", {{{"main", {}, {PakCodec::kLz4}}}});
  EXPECT_GT(SizeOf("lz4/main.pak"), SizeOf("first/main.pak"));
  Paint(0, 0);
  ExpectWallIn(game.Pack("third"));
  game.cache = nullptr;
  game.Pack("fourth");
  EXPECT_EQ(ReadBytes(game.PathOf("third/main.pak")), ReadBytes(game.PathOf("fourth/main.pak")));
}

TEST_F(PakTiles, PatchesShipOnlyChangedTilesAndBuildOnEachOther) {
  game.Pack("v0");
  const std::string installed = game.Install("installed", {"v0/main.pak"});
  // The last edit brings back the second version, whose bytes the player's paks already name.
  for (const auto& [name, column] : {std::pair("1.pak", 259U), {"2.pak", 3}, {"3.pak", 3}}) {
    Paint(column, 20);
    game.Pack("new");
    game.Patch("installed", "new", name);
    EXPECT_LT(SizeOf(name), 2000) << name;
    game.Install("installed", {name});
    ExpectWallIn(installed);
  }
  EXPECT_THAT(Audit(installed), testing::IsEmpty());
}

TEST_F(PakTiles, APatchAppliesToTheSameBuildCompressedInAnotherWay) {
  game.Pack("old");
  game.Pack("old_lz4", {{{"main", {}, {PakCodec::kLz4}}}});
  game.Pack("old_raw", {{{"main", {}, {PakCodec::kRaw}}}});
  Paint(200, 129);
  game.Pack("new");
  game.Pack("new_raw", {{{"main", {}, {PakCodec::kRaw}}}});
  game.Patch("old_lz4", "new", "tiles.pak");
  game.Patch("old", "new_raw", "raw.pak");
  EXPECT_LT(SizeOf("tiles.pak"), SizeOf("new/main.pak") / 6);
  EXPECT_LT(SizeOf("raw.pak"), SizeOf("new_raw/main.pak") / 6);
  for (const std::string old : {"old", "old_lz4", "old_raw"}) {
    for (const std::string patch : {"tiles.pak", "raw.pak"})
      ExpectWallIn(game.Install(old + patch, {old + "/main.pak", patch}));
  }
}

TEST_F(PakTiles, BytesThatAnInsertionHasMovedAreNotShippedAgain) {
  game.assets["wall"] = {.slices = {1'500'000}, .kind = "other", .is_noise = true};
  game.Pack("old");
  Bytes longer = game.BytesOf("wall");
  longer.insert(longer.begin() + 600'000, 77, 1);
  game.assets["wall"] = {.slices = {longer.size()}, .kind = "other", .bytes = longer};
  game.Pack("new");
  game.Patch("old", "new", "update.pak");
  EXPECT_LT(SizeOf("update.pak"), kLargestChunk + 2000);
  ExpectWallIn(game.Install("installed", {"old/main.pak", "update.pak"}));
}

TEST_F(PakTiles, DamageBeneathAPatchIsFoundAndAPatchedBuildIsNoNewBuild) {
  game.Pack("old");
  Paint(0, 129);
  game.Pack("new");
  game.Patch("old", "new", "update.pak");
  const std::string installed = game.Install("installed", {"old/main.pak", "update.pak"});
  std::array<LayerStack, 2> builds;
  (void)runtime::MountPaks(DiskPath(game.PathOf("old")), builds[0]);
  (void)runtime::MountPaks(DiskPath(installed), builds[1]);
  EXPECT_THAT(ErrorOf(WritePatches(builds[0], builds[1], DiskPath(game.PathOf("again.pak")))).message,
              HasSubstr("only the changed parts of wall"));

  Bytes pak = ReadBytes(installed + "/main.pak");
  pak[Ok(PakView::Open(pak)).ContentAt(0).chunks[2].offset + 20] ^= 1U;
  WriteBytes(installed + "/main.pak", pak);
  AssetManager assets;
  Ok(assets.Mount(installed));
  EXPECT_THAT(ErrorOf(assets.Load(AID("wall"))).message, HasSubstr("main.pak: its bytes are damaged"));
  EXPECT_THAT(
      Audit(installed),
      testing::ElementsAre(
          testing::Field(&Diagnostic::message, HasSubstr("wall: its bytes are damaged")),
          testing::Field(&Diagnostic::message, HasSubstr("wall: it builds on " + installed + "/main.pak"))));
}

}  // namespace
}  // namespace galley::test
