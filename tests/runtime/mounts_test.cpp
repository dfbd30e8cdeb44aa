// Unmounting, listing, and paks that are not files of their own.
#include <fcntl.h>
#include <unistd.h>

#include <numeric>
#include <thread>

#include "runtime/toy_game.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Reads a pak from memory, and can be made to fail.
class FlakyReader final : public PakReader {
 public:
  explicit FlakyReader(Bytes bytes) : bytes_(std::move(bytes)) {}

  ByteSize Size() const override { return {bytes_.size()}; }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    if (fails) return Error{ErrorCode::kSystem, "the cartridge was pulled"};
    EXPECT_LE(offset + out.size(), bytes_.size());
    std::ranges::copy(ByteSpan(bytes_).subspan(offset, out.size()), out.begin());
    return {};
  }

  std::atomic<bool> fails = false;

 private:
  Bytes bytes_;
};

class Mounts : public testing::Test {
 protected:
  /// Packs a base with a DLC, a patch for both, and a mod that replaces one asset and adds another.
  void SetUp() override {
    const PackOptions options = {{{"main"}, GroupOf("dlc")}};
    game.assets = {
        {"level", {.uses = {"wall"}}}, {"wall", {kMips}}, {"old", {}}, {"dlc/sword", {.kind = "mesh"}}};
    game.Pack("old", options);
    base_wall = game.BytesOf("wall");
    game.assets["level"].seed = 1;
    game.assets["dlc/sword"].seed = 2;
    game.assets.erase("old");
    game.Pack("new", options);
    game.Patch("old", "new", "patches/update.pak");
    game.assets = {{"wall", {.slices = kMips, .seed = 3}}, {"hat", {.uses = {"wall"}}}};
    game.Pack("mod");
    game.Install("base", {"old/main.pak"});
  }

  /// Returns the bytes of every asset that is listed.
  static std::map<std::string, Bytes> Contents(AssetManager& assets) {
    std::map<std::string, Bytes> contents;
    for (const MountedAsset& asset : assets.List()) contents[asset.name] = Joined(Ok(assets.Load(asset.id)));
    return contents;
  }

  static std::vector<std::string> Names(const std::vector<MountedAsset>& assets) {
    std::vector<std::string> names(assets.size());
    std::ranges::transform(assets, names.begin(), &MountedAsset::name);
    return names;
  }

  static MountId MountOk(const MountResult& mounted) {
    Ok(Status(mounted));
    return mounted.id;
  }

  ToyGame game;
  Bytes base_wall;
};

TEST_F(Mounts, AHeldAssetFallsBackToTheVersionBeneathOrStaysUntilReleased) {
  AssetManager assets;
  MountOk(assets.Mount(game.PathOf("base")));
  const MountId mod = MountOk(assets.Mount(game.PathOf("mod")));
  EventLog log;
  const AssetHandle level = Ok(assets.RequestStream(AID("level"), {.callback = log.Callback()}));
  const AssetHandle wall = Ok(assets.Load(AID("wall")));
  const AssetHandle hat = Ok(assets.Load(AID("hat")));
  UpdateUntilIdle(assets);
  EXPECT_EQ(Joined(wall), game.BytesOf("wall"));

  Ok(assets.Unmount(mod));
  UpdateUntilIdle(assets);
  EXPECT_EQ(Joined(wall), base_wall);
  EXPECT_TRUE(log.Has(AssetEvent::kDependencyReloaded));
  EXPECT_EQ(Joined(hat), game.BytesOf("hat"));
  EXPECT_EQ(ErrorOf(assets.Load(AID("hat"))).code, ErrorCode::kNotFound);
  EXPECT_EQ(ErrorOf(assets.Unmount(mod)).code, ErrorCode::kNotFound);
}

TEST_F(Mounts, AFolderThatIsMountedAgainBeneathAnotherSaysSo) {
  AssetManager assets;
  const MountId base = MountOk(assets.Mount(game.PathOf("base")));
  EXPECT_EQ(MountOk(assets.Mount(game.PathOf("base"))), base);
  MountOk(assets.Mount(game.PathOf("mod")));
  const MountResult again = assets.Mount(game.PathOf("base"));
  EXPECT_EQ(ErrorOf(Status(again)).code, ErrorCode::kExists);
  EXPECT_THAT(again.GetError().message, HasSubstr("stays beneath " + game.PathOf("mod")));
  EXPECT_EQ(again.id, MountId::kNone);
  EXPECT_EQ(assets.Mounts().size(), 2U);
}

TEST_F(Mounts, AssetsAreListedByPrefixAndKindWithTheMountThatGivesThem) {
  AssetManager assets;
  const MountId base = MountOk(assets.Mount(game.PathOf("old")));
  const MountId mod = MountOk(assets.Mount(game.PathOf("mod")));
  EXPECT_THAT(Names(assets.List()), ElementsAre("dlc/sword", "hat", "level", "old", "wall"));
  EXPECT_THAT(Names(assets.List("", "mesh")), ElementsAre("dlc/sword"));
  EXPECT_THAT(Names(assets.List("dlc/", "toy")), ElementsAre());
  EXPECT_EQ(assets.List("le").at(0).mount, base);
  const MountedAsset wall = assets.List("wall").at(0);
  EXPECT_EQ(std::tuple(wall.id, wall.size.bytes, wall.mount),
            std::tuple(IdOf("wall"), base_wall.size(), mod));
}

TEST_F(Mounts, UnmountingInAnyOrderWhileThreadsLoadLeavesWhatAFreshMountGives) {
  game.assets = {{"level", {.uses = {"wall"}, .seed = 4}}, {"wall", {.slices = kMips, .seed = 5}}};
  const std::array paths = {game.PathOf("base"), game.PathOf("old/dlc.pak"),
                            game.PathOf("patches/update.pak"), game.PathOf("mod"), game.Cook()};
  const RuntimeOptions options = {.max_assets = 64, .threads = 1};
  std::array<std::map<std::string, Bytes>, 32> fresh;
  for (unsigned set = 0; set < fresh.size(); ++set) {
    AssetManager assets(options);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      // Some sets have a patch or a DLC without its base, which is an error.
      if ((set >> i & 1U) != 0) static_cast<void>(assets.Mount(paths[i]));
    }
    fresh[set] = Contents(assets);
  }
  ASSERT_EQ(fresh.back().size(), 4U);

  AssetManager assets(options);
  const std::jthread loader([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      for (const char* name : {"level", "hat", "dlc/sword"}) {
        const Result<AssetHandle> handle = assets.RequestStream(SpeltName(name));
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
    }
  });
  std::array<std::size_t, 5> order{};
  std::iota(order.begin(), order.end(), 0);
  do {
    std::array<MountId, 5> ids{};
    std::ranges::transform(paths, ids.begin(),
                           [&](const std::string& path) { return MountOk(assets.Mount(path)); });
    unsigned set = 31;
    for (const std::size_t gone : order) {
      ASSERT_TRUE(Contents(assets) == fresh[set]) << "with the mounts " << set;
      Ok(assets.Unmount(ids[gone]));
      set &= ~(1U << gone);
      assets.Update();
    }
    ASSERT_TRUE(assets.List().empty() && assets.Mounts().empty());
  } while (std::ranges::next_permutation(order).found);
}

TEST_F(Mounts, PaksAndPatchesMountFromMemoryAndFromARangeOfAnOpenFile) {
  AssetManager from_files;
  MountOk(from_files.Mount(game.PathOf("new")));

  AssetManager assets({.map_paks = true});
  const Bytes main = ReadBytes(game.PathOf("old/main.pak"));
  WriteText(game.PathOf("game.apk"), "odd" + std::string(AsText(main)) + "and more");
  const int file = open(game.PathOf("game.apk").c_str(), O_RDONLY);
  EXPECT_THAT(ErrorOf(PakInFile(NativeFile{file}, 12, {main.size()})).message, HasSubstr("does not fit"));
  const std::shared_ptr<const PakReader> in_apk = Ok(PakInFile(NativeFile{file}, 3, {main.size()}));
  close(file);
  MountOk(assets.Mount("main.pak", in_apk));
  for (const char* name : {"old/dlc.pak", "patches/update.dlc.pak", "patches/update.pak"}) {
    const auto bytes = std::make_shared<Bytes>(ReadBytes(game.PathOf(name)));
    const MountResult mounted = assets.Mount(name, PakInMemory(*bytes, bytes));
    EXPECT_TRUE(mounted) << mounted.GetError().message;
  }
  EXPECT_TRUE(Contents(assets) == Contents(from_files));
}

TEST_F(Mounts, AGamesReaderIsNamedInErrorsAndIsDestroyedOnceNothingNeedsIt) {
  AssetManager assets;
  auto reader = std::make_shared<FlakyReader>(ReadBytes(game.PathOf("mod/main.pak")));
  const MountId mod = MountOk(assets.Mount("cartridge", reader));
  reader->fails = true;
  EXPECT_THAT(ErrorOf(assets.Load(AID("wall"))).message,
              HasSubstr("wall, in cartridge: the cartridge was pulled"));
  reader->fails = false;
  const std::weak_ptr<FlakyReader> watched = std::exchange(reader, nullptr);
  std::optional<AssetHandle> wall = Ok(assets.Load(AID("wall")));
  Ok(assets.Unmount(mod));
  EXPECT_FALSE(watched.expired());
  wall.reset();
  assets.CollectAll();
  UpdateUntil(assets, [&] { return watched.expired(); });
}

TEST_F(Mounts, AReaderOfAPakThatIsCutShortIsNeverAskedBeyondItsEnd) {
  Bytes bytes = ReadBytes(game.PathOf("mod/main.pak"));
  for (const std::size_t size : {bytes.size() - 1, std::size_t{20}, std::size_t{0}}) {
    bytes.resize(size);
    AssetManager assets;
    EXPECT_THAT(ErrorOf(Status(assets.Mount("short", std::make_shared<FlakyReader>(bytes)))).message,
                HasSubstr("short: "));
    EXPECT_FALSE(assets.Load(AID("hat")) && assets.Load(AID("wall")));
  }
}

}  // namespace
}  // namespace galley::test
