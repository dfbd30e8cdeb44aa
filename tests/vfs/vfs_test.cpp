#include <gmock/gmock.h>

#include "support/disk.h"
#include "support/results.h"
#include "vfs/mount.h"

namespace galley::test {
namespace {

VirtualPath PathOf(std::string_view text) {
  return VirtualPath::Parse(text).value();
}

TEST(VirtualPath, IsNormalised) {
  EXPECT_EQ(PathOf("./a//b\\..\\c.PNG").Text(), "a/c.PNG");
  EXPECT_EQ(PathOf("a/c.PNG").Extension(), "png");
  EXPECT_EQ(PathOf("a.b/c").Extension(), "");
  EXPECT_EQ(PathOf("a/b/c").RelativeTo(PathOf("a/bc")), "../b/c");
  EXPECT_FALSE(PathOf("ab/c").IsWithin(PathOf("a")));
}

TEST(VirtualPath, CannotLeaveItsMount) {
  for (const char* text : {"..", "a/../../b", "/etc/passwd", "\\\\server\\share", "C:\\a.png"})
    EXPECT_EQ(VirtualPath::Parse(text), std::nullopt) << text;
}

enum class Backing : std::uint8_t { kFolder, kMemory };

class AnyMount : public testing::TestWithParam<Backing> {
 protected:
  std::string Text(std::string_view path) const {
    return std::string(AsText(Ok(mount->Read(PathOf(path))).bytes));
  }

  TempFolder folder;
  std::unique_ptr<Mount> mount =
      GetParam() == Backing::kMemory ? MountMemory() : MountFolder(DiskPath((folder / "root").string()));
};

TEST_P(AnyMount, ListsAndReadsWhatWasWritten) {
  Ok(mount->Write(PathOf("a/b/one"), AsBytes("1"), WriteMode::kCreate));
  Ok(mount->Write(PathOf("a/two"), AsBytes("22"), WriteMode::kReplace));

  const auto listing = Ok(mount->List(PathOf("a")));
  std::map<std::string, FileType> found;
  for (std::size_t i = 0; i < listing->Count(); ++i)
    found.emplace(listing->Name(i), Ok(listing->Stat(i)).type);
  EXPECT_EQ(found, (std::map<std::string, FileType>{{"b", FileType::kFolder}, {"two", FileType::kFile}}));
  EXPECT_EQ(Text("a/b/one"), "1");
  EXPECT_EQ(ErrorOf(mount->Read(PathOf("a/three"))).code, ErrorCode::kNotFound);
}

TEST_P(AnyMount, AMappingOutlivesAReplacement) {
  Ok(mount->Write(PathOf("a"), AsBytes("old"), WriteMode::kCreate));
  const auto mapping = Ok(mount->Map(PathOf("a")));
  Ok(mount->Write(PathOf("a"), AsBytes("newer"), WriteMode::kReplace));

  EXPECT_EQ(AsText(mapping->View()), "old");
  EXPECT_EQ(Text("a"), "newer");
}

TEST_P(AnyMount, RenamesButNeverOverAnotherFile) {
  Ok(mount->Write(PathOf("a"), AsBytes("a"), WriteMode::kCreate));
  Ok(mount->Write(PathOf("b"), AsBytes("b"), WriteMode::kCreate));

  EXPECT_EQ(ErrorOf(mount->Rename(PathOf("a"), PathOf("b"))).code, ErrorCode::kExists);
  Ok(mount->Rename(PathOf("a"), PathOf("new/a")));
  EXPECT_EQ(Text("new/a") + Text("b"), "ab");
  EXPECT_FALSE(mount->Stat(PathOf("a"), Links::kFollow));
}

INSTANTIATE_TEST_SUITE_P(Vfs, AnyMount, testing::Values(Backing::kFolder, Backing::kMemory));

TEST(FolderMount, ThatRefusesNewFoldersMakesNone) {
  const TempFolder folder;
  const auto mount = MountFolder(DiskPath((folder / "").string()), Durability::kCached, NewFolders::kRefused);
  const VirtualPath file = VirtualPath().Child("a.meta");
  const VirtualPath within = VirtualPath().Child("gone").Child("a.meta");
  Ok(mount->Write(file, {}, WriteMode::kCreate));
  EXPECT_FALSE(mount->Write(within, {}, WriteMode::kCreate));
  EXPECT_FALSE(mount->Rename(file, within));
  EXPECT_FALSE(std::filesystem::exists(folder / "gone"));
}

}  // namespace
}  // namespace galley::test
