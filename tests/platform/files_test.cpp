#include "platform/files.h"

#include "surroundings.h"

namespace galley::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(Files, ReplacingKeepsPermissionsAndLeavesNoTemporary) {
  const TempFolder folder;
  WriteText(folder / "a", "old");
  fs::permissions(folder / "a", fs::perms::owner_read);
  const fs::perms before = fs::status(folder / "a").permissions();

  Ok(WriteFile(At(folder, "a"), AsBytes("new"), WriteMode::kReplace));

  EXPECT_EQ(ReadText(folder / "a"), "new");
  EXPECT_EQ(fs::status(folder / "a").permissions(), before);
  EXPECT_EQ(before & fs::perms::owner_write, fs::perms::none);
  EXPECT_EQ(Ok(ListFolder(At(folder, "")))->Count(), 1);
}

TEST(Files, CreatingAndRenamingNeverReplace) {
  const TempFolder folder;
  WriteText(folder / "a", "a");
  WriteText(folder / "b", "b");

  EXPECT_EQ(ErrorOf(WriteFile(At(folder, "a"), AsBytes("x"), WriteMode::kCreate)).code, ErrorCode::kExists);
  EXPECT_EQ(ErrorOf(RenameFile(At(folder, "b"), At(folder, "a"))).code, ErrorCode::kExists);
  EXPECT_EQ(ReadText(folder / "a") + ReadText(folder / "b"), "ab");
}

TEST(Files, AWriteJustAfterOursChangesTheModificationTime) {
  const TempFolder folder;
  const FileInfo ours = Ok(WriteFile(At(folder, "a"), AsBytes("one"), WriteMode::kDirect));
  WriteText(folder / "a", "two");

  EXPECT_NE(Ok(StatFile(At(folder, "a"))).modified, ours.modified);
}

TEST(Files, AWriteReturnsWhatALaterLookFinds) {
  const TempFolder folder;
  for (const WriteMode mode : {WriteMode::kCreate, WriteMode::kReplace, WriteMode::kDirect}) {
    const FileInfo written = Ok(WriteFile(At(folder, "a"), AsBytes("one"), mode));
    EXPECT_EQ(Ok(StatFile(At(folder, "a"))), written);
    EXPECT_EQ(Ok(ReadFile(At(folder, "a"))).info, written);
    EXPECT_EQ(Ok(Ok(ListFolder(At(folder, "")))->Stat(0)), written);
  }
}

TEST(Files, TimesAreTheSystemClocksAndFinerThanASecond) {
  using namespace std::chrono_literals;
  const TempFolder folder;
  WriteText(folder / "a", "one");
  const FileInfo first = Ok(StatFile(At(folder, "a")));
  std::this_thread::sleep_for(30ms);
  WriteText(folder / "a", "two");
  const FileInfo second = Ok(StatFile(At(folder, "a")));

  EXPECT_LT(std::chrono::abs(std::chrono::system_clock::now() - second.changed), 20s);
  EXPECT_GT(second.modified, first.modified);
  EXPECT_GT(second.changed, first.changed);
}

TEST(Files, SettingTheTimeBackDoesNotHideAWrite) {
  const TempFolder folder;
  WriteText(folder / "a", "one");
  const fs::file_time_type old = fs::last_write_time(folder / "a") - std::chrono::hours(1);
  fs::last_write_time(folder / "a", old);
  const FileInfo before = Ok(StatFile(At(folder, "a")));
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  WriteText(folder / "a", "two");
  fs::last_write_time(folder / "a", old);
  const FileInfo after = Ok(StatFile(At(folder, "a")));

  EXPECT_EQ(after.modified, before.modified);
  if (IsWine() && after.changed == after.modified)
    GTEST_SKIP() << "Wine gives the time of writing as that of change";
  EXPECT_GT(after.changed, before.changed);
}

TEST(Files, AnInodeFollowsItsFile) {
  const TempFolder folder;
  const FileInfo a = Ok(WriteFile(At(folder, "a"), {}, WriteMode::kCreate));
  const FileInfo b = Ok(WriteFile(At(folder, "b"), {}, WriteMode::kCreate));
  Ok(RenameFile(At(folder, "a"), At(folder, "c")));

  EXPECT_NE(a.inode, b.inode);
  EXPECT_EQ(Ok(StatFile(At(folder, "c"))).inode, a.inode);
}

TEST(Files, AFolderIsNeverTakenForAFile) {
  const TempFolder folder;
  WriteText(folder / "full/a", "a");

  EXPECT_EQ(ErrorOf(ReadFile(At(folder, "full"))).code, ErrorCode::kNotFound);
  EXPECT_EQ(ErrorOf(ListFolder(At(folder, "full/a"))).code, ErrorCode::kNotFound);
  EXPECT_EQ(ErrorOf(StatFile(At(folder, "full/a/b"))).code, ErrorCode::kNotFound);
  EXPECT_FALSE(WriteFile(At(folder, "full"), {}, WriteMode::kReplace));
  EXPECT_FALSE(RemoveFile(At(folder, "full")));
  EXPECT_EQ(ReadText(folder / "full/a"), "a");
  EXPECT_EQ(Ok(ListFolder(At(folder, "")))->Count(), 1);
}

TEST(Files, AMissingFolderFailsAWriteButNotARemoval) {
  const TempFolder folder;
  for (const WriteMode mode : {WriteMode::kCreate, WriteMode::kReplace, WriteMode::kDirect})
    EXPECT_EQ(ErrorOf(WriteFile(At(folder, "absent/a"), {}, mode)).code, ErrorCode::kNotFound);
  EXPECT_TRUE(RemoveFile(At(folder, "absent/a")));
}

TEST(Files, AnErrorNamesThePath) {
  const TempFolder folder;
  const Error error = ErrorOf(ReadFile(At(folder, "absent.png")));

  EXPECT_EQ(error.code, ErrorCode::kNotFound);
  EXPECT_THAT(error.message, HasSubstr("absent.png"));
}

TEST(Files, RemovingATreeDoesNotFollowLinks) {
  const TempFolder folder;
  WriteText(folder / "kept/a", "a");
  WriteText(folder / "doomed/deep/b", "b");
  std::error_code refused;
  fs::create_directory_symlink(folder / "kept", folder / "doomed/link", refused);
  if (refused && kIsWindows) GTEST_SKIP() << "no link can be made here: " << refused.message();
  EXPECT_EQ(Ok(StatFile(At(folder, "doomed/link"), Links::kDoNotFollow)).type, FileType::kLink);
  EXPECT_EQ(Ok(RealPath(At(folder, "doomed/link"))), Ok(RealPath(At(folder, "kept"))));

  Ok(RemoveTree(At(folder, "doomed")));

  EXPECT_FALSE(fs::exists(folder / "doomed"));
  EXPECT_EQ(ReadText(folder / "kept/a"), "a");
}

TEST(FileLock, SaysWhoHoldsItUntilThatOneLetsGo) {
  const TempFolder folder;
  auto first = Ok(FileLock::Take(At(folder, "lock"), "the first"));

  const Error refusal = ErrorOf(FileLock::Take(At(folder, "lock"), "the second"));
  EXPECT_EQ(refusal.code, ErrorCode::kBusy);
  EXPECT_EQ(refusal.message, "the first");

  first.reset();
  EXPECT_TRUE(FileLock::Take(At(folder, "lock"), "the second"));
}

}  // namespace
}  // namespace galley::test
