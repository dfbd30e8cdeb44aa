// Files as artists, editors and version control leave them.
#include <gmock/gmock.h>

#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

constexpr std::string_view kComposed = "caf\xC3\xA9.paint";
constexpr std::string_view kDecomposed = "cafe\xCC\x81.paint";

TEST(OrdinaryFiles, AnyNameCooks) {
  ToyProject project({{"CRATE.TOY", "a"}, {"my props/\xE7\xAE\xB1 1.toy", "b"}});

  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_THAT(project.Published(), ElementsAre(Key("CRATE.TOY"), Key("my props/\xE7\xAE\xB1 1.toy")));
}

TEST(OrdinaryFiles, BothSpellingsOfAnAccentAreOneAsset) {
  std::vector<AssetId> ids;
  for (const auto& [on_disk, written] : {std::pair(kComposed, kDecomposed), {kDecomposed, kComposed}}) {
    ToyProject project({{std::string(on_disk), "a"}, {"user.toy", "paint " + std::string(written) + " red"}});
    EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
    EXPECT_THAT(project.Published().at("user.toy").dependencies, ElementsAre(kComposed));
    EXPECT_TRUE(project.Has(std::string(on_disk) + ".meta"));
    ids.push_back(project.Published().at(std::string(kComposed)).id);
  }
  EXPECT_EQ(ids[0], ids[1]);
}

TEST(OrdinaryFiles, ClutterIsSkippedQuietlyAndUnknownExtensionsAreCounted) {
  ToyProject project({{"notes.txt", "a"}, {"galley.toml", "ignore = ['wip/', '*_old.*']"}});
  for (const char* name : {".git/a.toy", ".DS_Store", "._a.toy", "Thumbs.db", "a.toy~", "a.blend1", "~$a.toy",
                           "a.toy.tmp", "#a.toy#", "deep/wip/a.toy", "a_old.toy"})
    project.Write(name, "fail");
  const CookResults results = project.Cook();

  EXPECT_EQ(results.counts.sources, 0);
  EXPECT_THAT(results.counts.skipped, ElementsAre(Pair("txt", 1)));
  EXPECT_THAT(results.diagnostics, IsEmpty());
}

TEST(OrdinaryFiles, ReadOnlySourcesAndSidecarsCook) {
  ToyProject project({{"a.toy", "a"}, {"a.toy.meta", "id = '11111111-2222-3333-4444-555555555555'\n"}});
  const Files before = project.Tree();
  for (const auto& [path, text] : before) fs::permissions(project.folder / path, fs::perms::owner_read);

  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_EQ(project.Published().at("a.toy").id.ToString(), "11111111-2222-3333-4444-555555555555");
  EXPECT_EQ(project.Tree(), before);
}

TEST(OrdinaryFiles, WhatVersionControlLeavesIsNamedForWhatItIs) {
  ToyProject project(
      {{"empty.toy", ""},
       {"lfs.toy", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"},
       {"saving.toy", "a"},
       {"saving.toy.meta", ""},
       {"merged.toy", "a"},
       {"merged.toy.meta", "<<<<<<< ours\nname = 'a'\n=======\nname = 'b'\n>>>>>>> theirs\n"}});
  const Files before = project.Tree();

  EXPECT_THAT(project.Cook().diagnostics,
              ElementsAre("empty.toy: is an empty file", HasSubstr("Git LFS pointer"),
                          AllOf(HasSubstr("merged.toy.meta:1"), HasSubstr("conflict")),
                          "saving.toy.meta: is an empty file"));
  EXPECT_EQ(project.Tree(), before);
  EXPECT_THAT(project.Published(), IsEmpty());
}

TEST(OrdinaryFiles, ABomAndCrlfChangeNothing) {
  ToyProject project({{"galley.toml", "\xEF\xBB\xBF[settings]\r\nflavour = 'mint'\r\n"},
                      {"a.toy", "a"},
                      {"b.toy", "b"},
                      {"b.toy.meta", "\xEF\xBB\xBF[settings]\r\nflavour = 'lime'\r\n"}});

  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_EQ(project.Published().at("a.toy").bytes, "a+mint");
  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_EQ(project.Published().at("b.toy").bytes, "b+lime");
}

TEST(OrdinaryFiles, AMisspeltSettingGivesItsPlaceAndTheNearestKey) {
  ToyProject project({{"a.toy", "a"}, {"a.toy.meta", "\n[settings]\nflavor = 'mint'\n"}});
  EXPECT_THAT(project.Cook().diagnostics,
              ElementsAre(AllOf(HasSubstr("a.toy.meta:3"), HasSubstr("flavour"))));

  project.Write("galley.toml", "[settings]\nflavr = 'mint'\n");
  EXPECT_THAT(ErrorOf(project.Open()->Scan()).message,
              AllOf(HasSubstr("galley.toml:2"), HasSubstr("flavour")));
}

TEST(OrdinaryFiles, TheWrongLetterCaseResolvesWithAWarningIfOneFileFits) {
  ToyProject project({{"a.toy", "read DATA/Text.txt"}, {"data/text.txt", "one"}});
  EXPECT_THAT(project.Cook().diagnostics, ElementsAre(HasSubstr("is spelled \"data/text.txt\"")));
  EXPECT_EQ(project.Published().at("a.toy").bytes, "one");

  project.Write("data/TEXT.txt", "two");
  EXPECT_THAT(project.Cook().diagnostics, ElementsAre(HasSubstr("could be")));
}

TEST(OrdinaryFiles, NothingOutsideTheProjectIsRead) {
  const TempFolder outside;
  WriteText(outside / "secret.toy", "secret");
  const std::string way_out = "../" + outside.Path().filename().string() + "/secret.toy";
  ToyProject project({{"climbs.toy", "read " + way_out}, {"through.toy", "read door/secret.toy"}});
  fs::create_directory_symlink(outside.Path(), project.folder / "door");
  fs::create_symlink(outside / "secret.toy", project.folder / "link.toy");
  fs::create_directory_symlink(".", project.folder / "loop");

  EXPECT_THAT(project.Cook().diagnostics,
              ElementsAre(HasSubstr("outside the project"), HasSubstr("door: is a link that leaves"),
                          HasSubstr("link.toy: is a link that leaves"),
                          HasSubstr("loop: is a link that loops"), HasSubstr("through.toy: ")));
  EXPECT_THAT(project.Published(), IsEmpty());
}

}  // namespace
}  // namespace galley::test
