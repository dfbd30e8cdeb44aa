#include "platform/files.h"
#include "surroundings.h"

namespace galley::test {
namespace {

std::string TextAt(const DiskPath& path) {
  return std::string(AsText(Ok(ReadFile(path)).bytes));
}

TEST(Paths, NamesAreUtf8) {
  const TempFolder folder;
  const std::string name = "tür 木箱 🎮.png";
  Ok(WriteFile(At(folder, "") / name, AsBytes("x"), WriteMode::kCreate));

  EXPECT_EQ(ReadText(folder.Path() / u8"tür 木箱 🎮.png"), "x");
  EXPECT_EQ(Ok(ListFolder(At(folder, "")))->Name(0), name);
}

TEST(Paths, MayBeFarLongerThan260Characters) {
  const TempFolder folder;
  DiskPath deep = At(folder, "top");
  for (int level = 0; level < 12; ++level) deep = deep / std::string(60, 'd');
  Ok(CreateFolders(deep));
  Ok(WriteFile(deep / "a", AsBytes("old"), WriteMode::kCreate));
  Ok(WriteFile(deep / "a", AsBytes("new"), WriteMode::kReplace));
  Ok(RenameFile(deep / "a", deep / "b"));

  EXPECT_EQ(TextAt(deep / "b"), "new");
  EXPECT_EQ(Ok(Ok(ListFolder(deep))->Stat(0)).size.bytes, 3);
  EXPECT_EQ(Ok(RealPath(deep / "b")).Parent().Name(), deep.Name());
  Ok(RemoveTree(At(folder, "top")));
  EXPECT_TRUE(std::filesystem::is_empty(folder.Path()));
}

TEST(Paths, NamesOfDevicesAreOrdinary) {
  const TempFolder folder;
  for (const char* name : {"nul", "aux.png", "con"}) {
    Ok(WriteFile(At(folder, "") / name, AsBytes(name), WriteMode::kDirect));
    EXPECT_EQ(TextAt(At(folder, "") / name), name);
  }
  EXPECT_EQ(Ok(ListFolder(At(folder, "")))->Count(), 3);
  Ok(RemoveTree(At(folder, "")));
}

TEST(Paths, AColonNeverMakesAHiddenStream) {
  const TempFolder folder;
  const Result<FileInfo> written = WriteFile(At(folder, "") / "a:b", AsBytes("x"), WriteMode::kDirect);

  EXPECT_EQ(static_cast<bool>(written), !kIsWindows);
  EXPECT_FALSE(std::filesystem::exists(folder / "a"));
}

TEST(Paths, DotsAndTheWorkingFolderAreResolved) {
  const TempFolder folder;
  WriteText(folder / "a/b/c", "c");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder / "a");
  const Result<DiskPath> real = RealPath(DiskPath("../a/./b//c"));
  std::filesystem::current_path(before);

  EXPECT_EQ(Ok(real), Ok(RealPath(At(folder, ""))) / "a/b/c");
  EXPECT_TRUE(Ok(real).IsAbsolute());
  EXPECT_EQ(ErrorOf(StatFile(DiskPath())).code, ErrorCode::kNotFound);
}

TEST(Paths, TheRootIsAFolderThatIsAlreadyThere) {
  const DiskPath root(std::string(Puppet().Root()));

  EXPECT_EQ(Ok(StatFile(root)).type, FileType::kFolder);
  EXPECT_GT(Ok(ListFolder(root))->Count(), 0);
  EXPECT_TRUE(CreateFolders(root));
}

}  // namespace
}  // namespace galley::test
