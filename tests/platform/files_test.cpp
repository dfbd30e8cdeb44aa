#include "platform/files.h"

#include <gmock/gmock.h>

#include "platform/file_lock.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

DiskPath At(const TempFolder& folder, std::string_view name) {
  return DiskPath((folder / name).string());
}

TEST(Files, ReplacingKeepsPermissionsAndLeavesNoTemporary) {
  const TempFolder folder;
  WriteText(folder / "a", "old");
  fs::permissions(folder / "a", fs::perms::owner_read);

  Ok(WriteFile(At(folder, "a"), AsBytes("new"), WriteMode::kReplace));

  EXPECT_EQ(ReadText(folder / "a"), "new");
  EXPECT_EQ(fs::status(folder / "a").permissions(), fs::perms::owner_read);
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
  fs::create_directory_symlink(folder / "kept", folder / "doomed/link");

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
