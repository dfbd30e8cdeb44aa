// Each index that keeps a cook linear must give the answers of the plain search that it stands for.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "pipeline/config/glob_index.h"
#include "pipeline/files/folder_tree.h"
#include "pipeline/files/name_index.h"
#include "pipeline/graph/loop_finder.h"

namespace galley::test {
namespace {

class Indexes : public testing::TestWithParam<unsigned> {
 protected:
  std::size_t Pick(std::size_t count) { return random_() % count; }

  /// Returns up to three of `folders` and then one of `names`, joined by slashes.
  std::string AnyPath(const std::vector<std::string>& folders, const std::vector<std::string>& names) {
    std::string path;
    for (std::size_t left = Pick(4); left > 0; --left) path += folders[Pick(folders.size())] + '/';
    return path + names[Pick(names.size())];
  }

  VirtualPath AnyFile() {
    return VirtualPath::Trusted(AnyPath({"a", "ab", "B"}, {"a.png", "Ab.png", "b.tga"}));
  }
  Glob AnyGlob() {
    return Glob(AnyPath({"a", "b", "*", "a*", "*b", "**"}, {"a.png", "*.png", "a?.*", "*", "b"}));
  }

 private:
  std::mt19937 random_{GetParam()};
};

TEST_P(Indexes, GlobIndexMissesNoGlobThatMatches) {
  std::vector<Glob> globs;
  GlobIndex index;
  for (std::size_t number = 0; number < 60; ++number) index.Add(number, {&globs.emplace_back(AnyGlob()), 1});

  for (int tried = 0; tried < 100; ++tried) {
    const VirtualPath path = AnyFile();
    const std::vector<std::size_t> found = index.MayMatch(path);
    EXPECT_TRUE(std::ranges::is_sorted(found));
    for (std::size_t number = 0; number < globs.size(); ++number)
      EXPECT_TRUE(!globs[number].Matches(path) || std::ranges::count(found, number) == 1) << path.Text();
  }
}

TEST_P(Indexes, FolderTreeMissesNoFileThatMatches) {
  std::set<VirtualPath> files;
  while (files.size() < 110) files.insert(AnyFile());
  FolderTree tree;
  for (const VirtualPath& file : files) tree.Add(file);

  for (int tried = 0; tried < 100; ++tried) {
    const Glob glob = AnyGlob();
    const std::vector<VirtualPath> found = tree.MayMatch({}, glob);
    for (const VirtualPath& file : files)
      EXPECT_TRUE(!glob.Matches(file) || std::ranges::count(found, file) == 1) << file.Text();
  }
}

TEST_P(Indexes, LoopFinderAgreesWithAPlainWalkWhileReferencesChange) {
  constexpr std::size_t kSources = 12;
  const auto any_source = [&] { return VirtualPath::Trusted(std::to_string(Pick(kSources))); };
  std::map<VirtualPath, std::vector<VirtualPath>> targets;
  const auto leads_to = [&](const VirtualPath& from, const VirtualPath& to) {
    std::set<VirtualPath> reached;
    for (std::vector<VirtualPath> pending = targets[from]; !pending.empty();) {
      const VirtualPath next = pending.back();
      pending.pop_back();
      if (reached.insert(next).second)
        pending.insert(pending.end(), targets[next].begin(), targets[next].end());
    }
    return reached.contains(to);
  };
  const auto targets_of = [&](const VirtualPath& source) {
    return std::span<const VirtualPath>(targets[source]);
  };
  const auto referrers_of = [&](const VirtualPath& target) {
    std::vector<VirtualPath> referrers;
    for (const auto& [source, list] : targets) {
      if (std::ranges::count(list, target) > 0) referrers.push_back(source);
    }
    return referrers;
  };

  LoopFinder finder;
  for (int step = 0; step < 500; ++step) {
    const VirtualPath changed = any_source();
    targets[changed].resize(Pick(4));
    std::ranges::generate(targets[changed], any_source);
    finder.Forget(changed, referrers_of);

    const VirtualPath a = any_source();
    const VirtualPath b = any_source();
    const std::optional<LoopId> loop = finder.LoopOf(a, targets_of);
    ASSERT_EQ(loop.has_value(), leads_to(a, a));
    ASSERT_EQ(loop && loop == finder.LoopOf(b, targets_of), leads_to(a, b) && leads_to(b, a));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, Indexes, testing::Range(0U, 4U));

class SearchByName : public testing::Test {
 protected:
  void SetUp() override { models.Add(VirtualPath::Trusted("art/props/crate/crate.obj")); }

  void Add(const char* path) { names.Add(VirtualPath::Trusted(path)); }

  std::vector<std::string> Find(std::string_view written) {
    std::vector<std::string> found;
    for (const VirtualPath& path :
         names.Nearest(VirtualPath::Trusted("art/props/crate"), written, models).paths)
      found.push_back(path.Text());
    return found;
  }

  NameIndex names;
  ModelFolders models;
};

TEST_F(SearchByName, PrefersWhatIsNearerAndStopsTwoFoldersUp) {
  Add("textures/wood.png");
  EXPECT_THAT(Find("wood.png"), testing::IsEmpty());
  for (const char* nearer : {"art/maps/wood.png", "art/props/maps/wood.png", "art/props/crate/maps/wood.png",
                             "art/props/crate/wood.png"}) {
    Add(nearer);
    EXPECT_THAT(Find(R"(C:\ann\maps\wood.png)"), testing::ElementsAre(nearer));
  }
}

TEST_F(SearchByName, ChoosesByTheWrittenFoldersAndThenByLetterCase) {
  for (const char* path : {"art/oak/maps/wood.png", "art/pine/maps/wood.png", "art/pine/maps/Wood.png"})
    Add(path);

  EXPECT_THAT(Find(R"(C:\OAK\maps\wood.png)"), testing::ElementsAre("art/oak/maps/wood.png"));
  EXPECT_THAT(Find("/pine/maps/Wood.png"), testing::ElementsAre("art/pine/maps/Wood.png"));
  EXPECT_THAT(Find("maps/wood.png"), testing::ElementsAre("art/oak/maps/wood.png", "art/pine/maps/wood.png"));
}

TEST_F(SearchByName, EntersNoFolderWhileItHasAnotherModelAtAnyDepth) {
  const VirtualPath barrel = VirtualPath::Trusted("art/props/barrel/source/barrel.fbx");
  Add("art/props/barrel/textures/wood.png");
  models.Add(barrel);
  EXPECT_THAT(Find("textures/wood.png"), testing::IsEmpty());

  models.Remove(barrel);
  EXPECT_THAT(Find("textures/wood.png"), testing::ElementsAre("art/props/barrel/textures/wood.png"));
}

}  // namespace
}  // namespace galley::test
