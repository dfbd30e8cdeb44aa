// Groups that a player may lack: what each player gets, and which paks can be mounted together.
#include <random>

#include "pack/group_violations.h"
#include "runtime/toy_game.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class PakGroups : public testing::Test {
 protected:
  /// The names among `names` that load. Each must have the bytes that it has in the game now.
  std::set<std::string> Loadable(AssetManager& assets, const std::set<std::string>& names) const {
    std::set<std::string> loaded;
    for (const std::string& name : names) {
      const Result<AssetHandle> handle = assets.Load(SpeltName(name));
      EXPECT_EQ(static_cast<bool>(assets.Load(IdOf(name))), static_cast<bool>(handle)) << name;
      if (!handle) continue;
      loaded.insert(name);
      EXPECT_TRUE(game.assets.contains(name) && Joined(*handle) == game.BytesOf(name)) << name;
    }
    return loaded;
  }

  std::set<std::string> Loadable(AssetManager& assets) const {
    std::set<std::string> names;
    for (const auto& [name, asset] : game.assets) names.insert(name);
    return Loadable(assets, names);
  }

  bool FileHas(const std::string& file, ByteSpan bytes) const {
    return ReadText(game.PathOf(file)).find(AsText(bytes)) != std::string::npos;
  }

  /// Packs "old", changes an asset of main and one of dlc, packs "new", and writes "patches/update.pak".
  void MakeUpdate() {
    game.assets = {{"base", {}}, {"dlc/a", {}}, {"extra/b", {}}};
    game.Pack("old", options);
    game.assets["base"].seed = 1;
    game.assets["dlc/a"].seed = 2;
    game.Pack("new", options);
    game.Patch("old", "new", "patches/update.pak");
  }

  ToyGame game;
  PackOptions options = {{{"main"}, GroupOf("dlc"), GroupOf("extra")}};
};

TEST_F(PakGroups, BytesThatTwoGroupsShareStayOutOfMain) {
  game.assets = {{"dlc/a", {.seed = 1, .is_noise = true}}, {"extra/b", {.seed = 1, .is_noise = true}}};
  game.Pack("paks", options);
  EXPECT_FALSE(FileHas("paks/main.pak", game.BytesOf("dlc/a")));
  AssetManager assets;
  Ok(assets.Mount(game.Install("player", {"paks/main.pak", "paks/extra.pak"})));
  EXPECT_THAT(Loadable(assets), ElementsAre("extra/b"));
}

TEST_F(PakGroups, AReferenceOnDemandIntoAnAbsentGroupIsNotInstalled) {
  game.assets = {{"menu", {.streams = {"dlc/song"}}}, {"dlc/song", {}}, {"dlc/secret", {}}};
  game.Pack("paks", options);
  AssetManager assets;
  Ok(assets.Mount(game.PathOf("paks/main.pak")));
  const AssetHandle menu = Ok(assets.Load(AID("menu")));
  const AssetId song = menu.DependencyId(0);
  for (const Error& error : {ErrorOf(menu.Dependency(0)), ErrorOf(assets.Load(song)),
                             ErrorOf(assets.RequestStream(song)), ErrorOf(assets.OpenStream(song))}) {
    EXPECT_EQ(error.code, ErrorCode::kNotInstalled);
    EXPECT_THAT(error.message, HasSubstr("the group dlc, which is not installed"));
  }
  EXPECT_EQ(ErrorOf(assets.Load(IdOf("dlc/secret"))).code, ErrorCode::kNotFound);

  Ok(assets.Mount(game.PathOf("paks/dlc.pak")));
  Ok(assets.Wait(Ok(menu.Dependency(0))));
}

TEST_F(PakGroups, APatchReplacesWhatIsKnownAboutAbsentGroups) {
  game.assets = {{"menu", {.streams = {"song", "dlc/gone"}}}, {"song", {}}, {"dlc/gone", {}}};
  game.Pack("old", options);
  game.assets = {{"menu", {.streams = {"song"}}}, {"song", {.source = "extra/song"}}};
  game.Pack("new", options);
  game.Patch("old", "new", "update.pak");
  AssetManager assets;
  Ok(assets.Mount(game.Install("player", {"old/main.pak", "update.pak"})));
  EXPECT_THAT(ErrorOf(assets.Load(IdOf("song"))).message,
              HasSubstr("the group extra, which is not installed"));
  EXPECT_EQ(ErrorOf(assets.Load(IdOf("dlc/gone"))).code, ErrorCode::kNotFound);
}

TEST_F(PakGroups, ARequiredAssetMovesToMainOnlyIfItMay) {
  game.assets = {
      {"level", {.uses = {"wall"}}},
      {"wall", {.uses = {"dlc/shared/paint"}}},
      {"dlc/shared/paint", {.uses = {"dlc/brush"}, .streams = {"dlc/shared/paint#tile", "dlc/song"}}},
      {"dlc/shared/paint#tile", {.source = "dlc/shared/paint"}},
      {"dlc/brush", {}},
      {"dlc/song", {}}};
  const Bytes manifest = ReadBytes(game.Cook() + "/assets.manifest");
  const auto violations = [&] {
    return FindGroupViolations(Ok(SelectAssets({Ok(ManifestView::Open(manifest))}, options)), options);
  };
  const auto ends_with = [](const char* chain) {
    return ElementsAre(testing::Field(&Diagnostic::message, testing::EndsWith(chain)));
  };
  EXPECT_THAT(violations(), ends_with(": level -> wall -> dlc/shared/paint"));
  options.may_move_to_main = GroupOf("dlc/shared/").matches;
  EXPECT_THAT(violations(), ends_with(": level -> wall -> dlc/shared/paint -> dlc/brush"));
  options.may_move_to_main = GroupOf("dlc/").matches;
  ASSERT_THAT(violations(), IsEmpty());

  AssetManager assets;
  Ok(assets.Mount(game.Pack("paks", options) + "/main.pak"));
  EXPECT_THAT(Loadable(assets),
              ElementsAre("dlc/brush", "dlc/shared/paint", "dlc/shared/paint#tile", "level", "wall"));
}

TEST_F(PakGroups, AGroupOfAnotherBuildIsRefusedInEitherOrderUnlessItIsUnchanged) {
  MakeUpdate();
  for (const auto& [first, second] :
       {std::pair("new/main.pak", "old/dlc.pak"), {"old/dlc.pak", "new/main.pak"}}) {
    AssetManager assets;
    Ok(assets.Mount(game.PathOf(first)));
    EXPECT_THAT(ErrorOf(assets.Mount(game.PathOf(second))).message,
                HasSubstr("old/dlc.pak: the pak is of another build than"));
    Ok(assets.Mount(game.PathOf("old/extra.pak")));
    EXPECT_THAT(Loadable(assets), ElementsAre("base", "extra/b"));
    Ok(assets.Mount(game.PathOf("new/dlc.pak")));
    EXPECT_THAT(Loadable(assets), ElementsAre("base", "dlc/a", "extra/b"));
  }
}

TEST_F(PakGroups, PartsOfAnotherBuildOrAnotherSplitAreRefused) {
  for (const std::string group : {"main", "dlc"}) {
    game.assets.clear();
    for (int i = 0; i < 4; ++i)
      game.assets[group + std::to_string(i)] = {.slices = {10'000}, .is_noise = true};
    options.size_cap = {25'000};
    game.Pack("a", options);
    options.size_cap = {35'000};
    game.Pack("split", options);
    options.size_cap = {25'000};
    game.assets[group + "3"].seed = 1;
    game.Pack("changed", options);
    for (const std::string other : {"split/", "changed/"}) {
      AssetManager assets;
      Ok(assets.Mount(game.PathOf("a/main.pak")));
      if (group != "main") Ok(assets.Mount(game.PathOf("a/dlc.pak")));
      EXPECT_THAT(ErrorOf(assets.Mount(game.PathOf(other + group + ".1.pak"))).message,
                  HasSubstr("is of another build"));
      EXPECT_FALSE(assets.Load(IdOf(group + "0")) && assets.Load(IdOf(group + "3")));
    }
  }
}

TEST_F(PakGroups, AFolderHoldsOneBuildButTwoFoldersOverlay) {
  MakeUpdate();
  AssetManager overlaid;
  Ok(overlaid.Mount(game.PathOf("old")));
  Ok(overlaid.Mount(game.PathOf("new")));
  EXPECT_THAT(Loadable(overlaid), ElementsAre("base", "dlc/a", "extra/b"));

  std::filesystem::copy(game.PathOf("old/main.pak"), game.PathOf("new/backup.pak"));
  AssetManager mixed;
  EXPECT_THAT(ErrorOf(mixed.Mount(game.PathOf("new"))).message,
              HasSubstr("backup.pak: the pak is of another"));
  EXPECT_THAT(Loadable(mixed), ElementsAre("base", "dlc/a", "extra/b"));
}

TEST_F(PakGroups, AGroupsPatchMountsOnlyOverThatGroup) {
  MakeUpdate();
  EXPECT_FALSE(std::filesystem::exists(game.PathOf("patches/update.extra.pak")));
  AssetManager assets;
  Ok(assets.Mount(game.PathOf("old/main.pak")));
  Ok(assets.Mount(game.PathOf("patches/update.pak")));
  EXPECT_EQ(ErrorOf(assets.Mount(game.PathOf("patches/update.dlc.pak"))).code, ErrorCode::kNotInstalled);
  EXPECT_THAT(Loadable(assets), ElementsAre("base"));
}

TEST_F(PakGroups, AGroupThatLacksItsPatchIsOutOfUseUntilThatComes) {
  MakeUpdate();
  AssetManager assets;
  const std::string player = game.Install("player", {"old/main.pak", "old/dlc.pak", "patches/update.pak"});
  EXPECT_THAT(ErrorOf(assets.Mount(player)).message, HasSubstr("dlc.pak: the group dlc is out of date"));
  EXPECT_THAT(Loadable(assets), ElementsAre("base"));
  Ok(assets.Mount(game.Install("player", {"patches/update.dlc.pak"})));
  EXPECT_THAT(Loadable(assets), ElementsAre("base", "dlc/a"));
}

TEST_F(PakGroups, AGroupsPatchWaitsForThePatchOfMain) {
  MakeUpdate();
  AssetManager assets;
  Ok(assets.Mount(game.Install("player", {"old/main.pak", "old/dlc.pak", "patches/update.dlc.pak"})));
  EXPECT_NE(Joined(Ok(assets.Load(AID("dlc/a")))), game.BytesOf("dlc/a"));
  Ok(assets.Mount(game.Install("player", {"patches/update.pak"})));
  EXPECT_THAT(Loadable(assets), ElementsAre("base", "dlc/a"));
}

TEST_F(PakGroups, AGroupCanBeBoughtAfterMainWasPatched) {
  MakeUpdate();
  const std::vector<std::vector<std::string>> purchases = {
      {"new/dlc.pak"}, {"old/dlc.pak", "patches/update.dlc.pak"}, {"new/dlc.pak", "patches/update.dlc.pak"}};
  for (const std::vector<std::string>& files : purchases) {
    std::filesystem::remove_all(game.PathOf("player"));
    AssetManager assets;
    Ok(assets.Mount(game.Install("player", {"old/main.pak", "patches/update.pak"})));
    Ok(assets.Mount(game.Install("player", files)));
    EXPECT_THAT(Loadable(assets), ElementsAre("base", "dlc/a"));
  }
}

TEST_F(PakGroups, APatchAppliesToAFreshInstallOfTheBuildThatItWasMadeFrom) {
  game.assets["a"].seed = 1;
  game.Pack("1");
  game.Pack("installed");
  game.assets["a"].seed = 2;
  game.Pack("2");
  game.Patch("1", "2", "installed/to-2.pak");
  game.Patch("installed", "1", "2/back.pak");
  game.assets["a"].seed = 1;
  AssetManager assets;
  Ok(assets.Mount(game.PathOf("2")));
  EXPECT_THAT(Loadable(assets), ElementsAre("a"));
}

/// Assets change, move between groups and share bytes, and groups come and go. Each player installs some
/// groups at some build, and from then on gets only the files that are meant for those groups.
TEST_F(PakGroups, InAnyHistoryEachPlayerHasExactlyTheirGroups) {
  struct Player {
    std::set<std::string> groups;
    int first_build = 0;
  };
  const std::vector<Player> players = {{{"main"}, 0},          {{"main", "dlc"}, 0},
                                       {{"main", "extra"}, 0}, {{"main", "dlc", "extra"}, 0},
                                       {{"main"}, 5},          {{"main", "dlc"}, 5}};
  const std::array<std::string, 3> groups = {"main", "dlc", "extra"};
  options.size_cap = {3000};
  std::mt19937 random(7);
  std::set<std::string> ever;
  const auto group_of = [](const ToyAsset& asset) { return asset.source.substr(0, asset.source.find('/')); };
  const auto paks_of = [&](const std::string& build, const std::string& group) {
    std::vector<std::string> files;
    for (const auto& file : std::filesystem::directory_iterator(game.PathOf(build))) {
      if (file.path().filename().string().starts_with(group + '.')) files.push_back(file.path().string());
    }
    return files;
  };

  for (int number = 0; number < 24; ++number) {
    SCOPED_TRACE(number);
    for (std::uint32_t changes = number == 0 ? 20 : random() % 4; changes > 0; --changes) {
      const std::string name = *ever.insert("asset-" + std::to_string(100 + random() % 14)).first;
      game.assets.erase("asset-" + std::to_string(100 + random() % 40));
      game.assets[name] = {
          .slices = random() % 2 == 0 ? std::vector<std::size_t>{600} : std::vector<std::size_t>{200, 400},
          .seed = static_cast<std::uint32_t>(1 + random() % 8),
          .is_noise = true,
          .source = groups.at(random() % groups.size()) + '/' + name};
    }
    if (number % 9 == 8)
      std::erase_if(game.assets, [&](const auto& each) { return group_of(each.second) == "dlc"; });
    const std::string build = std::to_string(number);
    game.Pack(build, options);
    // Every other patch is made from the folder of the player who has everything.
    const PatchReport report = number == 0
                                   ? PatchReport()
                                   : game.Patch(number % 2 == 0 ? "player3" : std::to_string(number - 1),
                                                build, "patches/" + std::to_string(99 - number) + ".pak");

    for (std::size_t index = 0; index < players.size(); ++index) {
      const Player& player = players[index];
      if (number < player.first_build) continue;
      const std::string folder = "player" + std::to_string(index);
      std::vector<std::string> delivered;
      for (const std::string& group : player.groups) {
        if (number > player.first_build && std::ranges::count(report.new_groups, group) == 0) continue;
        for (const auto& entry : std::filesystem::directory_iterator(game.Install(folder, {}))) {
          if (entry.path().filename().string().find(group + '.') != std::string::npos)
            std::filesystem::remove(entry);
        }
        std::ranges::move(paks_of(build, group), std::back_inserter(delivered));
      }
      for (const PatchReport::File& file : report.files) {
        if (number > player.first_build && player.groups.contains(file.group)) delivered.push_back(file.path);
      }

      std::set<std::string> owned;
      std::set<std::uint32_t> owned_seeds;
      for (const auto& [name, asset] : game.assets) {
        if (!player.groups.contains(group_of(asset))) continue;
        owned.insert(name);
        owned_seeds.insert(asset.seed);
      }
      for (const auto& [name, asset] : game.assets) {
        for (const std::string& file : owned.contains(name) ? std::vector<std::string>() : delivered) {
          EXPECT_FALSE(FileHas(file, AsBytes(name))) << file << ' ' << name;
          EXPECT_TRUE(owned_seeds.contains(asset.seed) || !FileHas(file, game.BytesOf(name)))
              << file << ' ' << name;
        }
      }
      AssetManager assets({.max_assets = 64, .threads = 0});
      Ok(assets.Mount(game.Install(folder, delivered)));
      EXPECT_EQ(Loadable(assets, ever), owned) << folder;
    }
  }
}

}  // namespace
}  // namespace galley::test
