#include "platform/file_identity.h"

#include "platform/files.h"
#include "platform/reserved_folder.h"
#include "surroundings.h"

namespace galley::test {
namespace {

TEST(FileIdentity, FollowsAFolderThroughARenameAndTellsItFromItsReplacement) {
  const TempFolder folder;
  Ok(CreateFolders(At(folder, "project")));
  const std::optional<FileIdentity> first = IdentityOf(At(folder, "project"));
  ASSERT_TRUE(first);

  std::filesystem::rename(folder / "project", folder / "old");
  EXPECT_EQ(IdentityOf(At(folder, "project")), std::nullopt);
  Ok(CreateFolders(At(folder, "project")));
  EXPECT_NE(IdentityOf(At(folder, "project")), first);
  EXPECT_EQ(IdentityOf(At(folder, "old")), first);
}

TEST(FileIdentity, CountsHardLinks) {
  const TempFolder folder;
  Ok(WriteFile(At(folder, "a"), AsBytes("x"), WriteMode::kCreate));
  EXPECT_EQ(Ok(NamesOfFile(At(folder, "a"))).count, 1);

  std::filesystem::create_hard_link(folder / "a", folder / "b");
  EXPECT_EQ(Ok(NamesOfFile(At(folder, "a"))).count, 2);
  EXPECT_EQ(IdentityOf(At(folder, "a")), IdentityOf(At(folder, "b")));
}

TEST(ReservedFolder, IsNotMadeAgainUntilItIsReleased) {
  if (kIsWindows) GTEST_SKIP() << "Windows does not let a project's folder be moved while it is in use";
  const TempFolder folder;
  Ok(CreateFolders(At(folder, "project")));
  {
    const ReservedFolder reserved(At(folder, "project"));
    Ok(CreateFolders(At(folder, "project/a/b")));
    std::filesystem::rename(folder / "project", folder / "old");
    EXPECT_EQ(ErrorOf(CreateFolders(At(folder, "project/a/b"))).code, ErrorCode::kNotFound);
    EXPECT_FALSE(std::filesystem::exists(folder / "project"));
  }
  Ok(CreateFolders(At(folder, "project/a/b")));
}

}  // namespace
}  // namespace galley::test
