// After any history of edits, moves, copies, deletions, breakages and repairs, the result is a clean cook's.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>
#include <set>
#include <sstream>

#include "pipeline/branches.h"
#include "pipeline/registry/naming.h"
#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

namespace fs = std::filesystem;

/// Does to a project what people do. A watcher may be moving sidecars meanwhile, so any step may find
/// nothing.
class Meddler {
 public:
  Meddler(ToyProject& project, unsigned seed) : project_(project), random_(seed) {}

  unsigned Pick(unsigned count) { return static_cast<unsigned>(random_() % count); }

  void Meddle() {
    const auto family = static_cast<Family>(Pick(4));
    const std::string path = AnyPath(family);
    const std::string other = AnyPath(family);
    const bool with_sidecar = Pick(3) > 0;
    switch (Pick(14)) {
      case 0:
      case 1:
        return Transfer(path, other, with_sidecar, fs::rename);
      case 2:
        return Transfer(path, other, with_sidecar,
                        [](const fs::path& from, const fs::path& to, std::error_code& error) {
                          fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
                        });
      case 3:
        project_.Remove(path);
        return with_sidecar ? project_.Remove(path + ".meta") : void();
      case 4:
        return Break(path);
      case 5:
        return Choose(path);
      case 6:
        return Pick(2) == 0 ? project_.Remove("galley.toml")
                            : project_.Write("galley.toml", "[[rules]]\nmatch = '*" + Digit() +
                                                                ".*'\nflavour = 'f" + Digit() + "'");
      case 7:
        return SwapFolders();
      default:
        return project_.Write(path, Content(family));
    }
  }

  /// Removes each sidecar that has the id of an earlier one. Returns whether there was any.
  bool RemoveTwinSidecars() {
    std::set<std::string> ids;
    bool found_any = false;
    for (const std::string& path : AllPaths()) {
      const std::string sidecar = Text(path + ".meta");
      const std::size_t id = sidecar.find("id = ");
      if (id == std::string::npos || ids.insert(sidecar.substr(id, 43)).second) continue;
      project_.Remove(path + ".meta");
      found_any = true;
    }
    return found_any;
  }

  /// Leaves a project that cooks with no error.
  void Repair() {
    RemoveTwinSidecars();
    for (const std::string& path : AllPaths()) {
      const std::string text = Text(path);
      if (project_.Has(path) && (text.empty() || text.starts_with("fail"))) project_.Write(path, "mended");
      if (Text(path + ".meta").starts_with('<')) project_.Remove(path + ".meta");
    }
    for (const std::string& path : AllPaths()) {
      std::istringstream lines(Text(path));
      for (std::string verb, target; lines >> verb >> target; lines.ignore(100, '\n')) {
        if ((verb == "use" || verb == "cast" || verb == "read") && !project_.Has(target.substr(3)))
          project_.Write(target.substr(3), "new");
      }
    }
  }

 private:
  enum class Family : std::uint8_t { kCar, kWheel, kPaint, kText };

  std::string Digit() { return std::to_string(Pick(3)); }

  static std::string PathOf(Family family, unsigned index) {
    constexpr std::array kNames = {"car.toy", "wheel.toy", "coat.paint", "data.txt"};
    return (index % 2 == 0 ? "left/" : "right/") + std::to_string(index / 2) +
           kNames.at(static_cast<std::size_t>(family));
  }

  std::string AnyPath(Family family) { return PathOf(family, Pick(4)); }

  /// Of a paint, or of a shade within a toy. It may be nobody's, for now or for good.
  AssetId AnyPaintId() {
    const auto family = static_cast<Family>(Pick(3));
    const std::string path = AnyPath(family);
    const AssetId first_id = DeriveSourceId({}, VirtualPath::Trusted(path), Hash::Of(Text(path)));
    const AssetId source = ParseSidecar(Text(path + ".meta")).id.value_or(first_id);
    return family == Family::kPaint ? source
                                    : DeriveSubAssetId(source, Kind("paint"), "s" + std::to_string(Pick(2)));
  }

  static Names AllPaths() {
    Names paths;
    for (unsigned i = 0; i < 16; ++i) paths.push_back(PathOf(static_cast<Family>(i / 4), i % 4));
    return paths;
  }

  std::string Text(const std::string& path) const { return TextOrNothing(project_.folder / path); }

  std::string Content(Family family) {
    std::string text = "data " + Digit() + '\n';
    if (family > Family::kWheel) return text;
    if (family == Family::kCar && Pick(2) == 0) text += "use ../" + AnyPath(Family::kWheel) + '\n';
    if (family == Family::kCar && Pick(2) == 0) text += "cast ../" + AnyPath(Family::kWheel) + '\n';
    if (Pick(3) == 0) text += "coat ../" + AnyPath(Family::kPaint) + '\n';
    if (Pick(2) == 0) text += "read ../" + AnyPath(Family::kText) + '\n';
    if (Pick(2) == 0) text += "part p" + Digit() + '\n';
    if (Pick(3) > 0) text += "shade s" + std::to_string(Pick(2)) + '\n';
    for (unsigned left = Pick(4); left > 0; --left) {
      text += Pick(2) == 0 ? "paint ../" + AnyPath(Family::kPaint) : "paint asset:" + AnyPaintId().ToString();
      text += " t" + Digit() + '\n';
    }
    return text;
  }

  void Transfer(const std::string& from, const std::string& to, bool with_sidecar,
                void (*action)(const fs::path&, const fs::path&, std::error_code&)) {
    std::error_code ignored;
    action(project_.folder / from, project_.folder / to, ignored);
    if (with_sidecar) action(project_.folder / (from + ".meta"), project_.folder / (to + ".meta"), ignored);
  }

  void Break(const std::string& path) {
    const std::array<std::string, 3> faults = {"", "fail", "fail to cook"};
    Pick(4) == 0 ? project_.Write(path + ".meta", "<<<<<<< ours\n")
                 : project_.Write(path, faults.at(Pick(3)));
  }

  void Choose(const std::string& path) {
    const std::string old = Text(path + ".meta");
    project_.Write(path + ".meta",
                   old.substr(0, old.find("[settings]")) + "[settings]\nflavour = 's" + Digit() + "'\n");
  }

  void SwapFolders() {
    if (!project_.Has("left") || !project_.Has("right")) return;
    project_.Move("left", ".aside");
    std::error_code ignored;
    fs::rename(project_.folder / "right", project_.folder / "left", ignored);
    fs::rename(project_.folder / ".aside", project_.folder / "right", ignored);
  }

  ToyProject& project_;
  std::mt19937 random_;
};

class History : public testing::TestWithParam<unsigned> {
 protected:
  /// The assets that differ from a clean cook's, and then the project's files.
  std::string Mismatch() const {
    ToyProject clean(project.Tree());
    std::string text = testing::PrintToString(clean.Cook().diagnostics);
    const std::array both = {project.Published(), clean.Published()};
    for (std::size_t side = 0; side < 2; ++side) {
      for (const auto& [name, asset] : both.at(side)) {
        if (both.at(1 - side).contains(name) && both.at(1 - side).at(name) == asset) continue;
        text += fmt::format("\n{} {}: {} {} {}", side == 0 ? "got" : "clean", name, asset.id.ToString(),
                            asset.bytes, fmt::join(asset.dependencies, " "));
      }
    }
    return text + '\n' + testing::PrintToString(project.Tree());
  }

  ToyProject project;
  Meddler meddler{project, GetParam()};
};

TEST_P(History, OfRepeatedCooksEqualsACleanCook) {
  for (int round = 0; round < 8; ++round) {
    for (int step = 0; step < 25; ++step) {
      meddler.Meddle();
      if (meddler.Pick(40) == 0) project.Remove(meddler.Pick(2) == 0 ? ".galley" : "GameData");
      if (meddler.Pick(3) == 0) project.Cook();
    }
    meddler.Repair();
    const CookResults results = project.Cook();
    ASSERT_EQ(results.counts.failed, 0) << round << testing::PrintToString(results.diagnostics);
    ASSERT_TRUE(project.Tree("GameData") == project.CleanCook()) << Mismatch();
    ASSERT_EQ(project.Cook().imports, Names()) << round;
  }
}

TEST_P(History, UnderWatchEqualsACleanCook) {
  const auto coordinator = project.Open();
  Ok(coordinator->Watch(GetParam() % 4 == 0 ? WatchMethod::kPolling : WatchMethod::kEvents));
  bool may_repair_again = false;
  const auto has_caught_up = [&] {
    if (!coordinator->GetProgress().IsIdle()) return false;
    // The watch may put back a lost sidecar before it has heard that the meddler copied its id elsewhere.
    if (may_repair_again && meddler.RemoveTwinSidecars()) may_repair_again = false;
    if (coordinator->GetRegistry().Counts().failed > 0) return false;
    ToyProject clean(project.Tree());
    clean.options.frozen = true;
    return clean.Cook().counts.failed == 0 && clean.Published() == project.Published();
  };

  for (int round = 0; round < 4; ++round) {
    for (int step = 0; step < 40; ++step) {
      meddler.Meddle();
      coordinator->WaitForTick(std::chrono::milliseconds(meddler.Pick(30) == 0 ? 300 : meddler.Pick(3)));
      coordinator->Tick();
    }
    meddler.Repair();
    may_repair_again = true;
    ASSERT_NO_THROW(TickUntil(*coordinator, has_caught_up)) << Mismatch();
  }
  Ok(coordinator->Close());
  EXPECT_TRUE(project.Tree("GameData") == project.CleanCook()) << Mismatch();
}

TEST_P(History, OfTwoMergedBranchesKeepsEveryReferenceOnItsContent) {
  std::mt19937 dice(GetParam());
  Branch ours("ours", {}, dice);
  for (int round = 0; round < 3; ++round) {
    const Files base = ours.project.Tree();
    Branch theirs("theirs" + std::to_string(round), base, dice);
    for (Branch* branch : {&ours, &theirs}) {
      for (int step = 0; step < 12; ++step) branch->Work();
      branch->StartFromTemplate("template" + std::to_string(round));
      ASSERT_NO_FATAL_FAILURE(branch->CookAndSettle());
    }
    Merge(base, theirs.project, ours.project);
    if (meddler.Pick(3) == 0) {
      for (const char* folder : {".galley", "GameData"}) ours.project.Remove(folder);
    }
    ASSERT_NO_FATAL_FAILURE(ours.CookAndSettle());
    ASSERT_TRUE(ours.project.Tree("GameData") == ours.project.CleanCook());
    ours.DeleteUnusedTwins();
  }
}

/// GALLEY_SEEDS asks for more.
unsigned SeedCount() {
  const char* asked = std::getenv("GALLEY_SEEDS");
  return asked != nullptr ? static_cast<unsigned>(std::stoul(asked)) : 6;
}

INSTANTIATE_TEST_SUITE_P(Seeded, History, testing::Range(0U, SeedCount()));

}  // namespace
}  // namespace galley::test
