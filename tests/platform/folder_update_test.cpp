#include "platform/folder_update.h"

#include <map>

#include "platform/file_snapshot.h"
#include "surroundings.h"

namespace galley::test {
namespace {

using TextByName = std::map<std::string, std::string>;

/// Every file below `folder`, with its text.
TextByName TextsBelow(const TempFolder& folder) {
  TextByName texts;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.Path())) {
    if (entry.is_regular_file())
      texts[entry.path().lexically_relative(folder.Path()).generic_string()] = ReadText(entry);
  }
  return texts;
}

class FolderUpdates : public testing::Test {
 protected:
  FolderUpdates() {
    for (const auto& [name, text] : before) WriteText(parent / name, text);
    update = Ok(FolderUpdate::Begin(At(parent, "out"), ".pak"));
    Ok(Ok(update->Add("added.pak"))->Append(AsBytes("new")));
    Ok(Ok(update->Add("replaced.pak"))->Append(AsBytes("newer")));
    update->Remove("removed.pak");
  }

  const TextByName before = {{"out/replaced.pak", "old"},
                             {"out/removed.pak", "old"},
                             {"out/game", "code"},
                             {"out/saves/1", "level 3"}};
  TempFolder parent;
  std::unique_ptr<FolderUpdate> update;
};

TEST_F(FolderUpdates, ACommitMakesEveryChangeAndKeepsTheFolderAndItsOtherFiles) {
  const std::uint64_t inode = Ok(StatFile(At(parent, "out"))).inode;
  Ok(update->Commit());
  update.reset();
  EXPECT_EQ(TextsBelow(parent), (TextByName{{"out/added.pak", "new"},
                                            {"out/replaced.pak", "newer"},
                                            {"out/game", "code"},
                                            {"out/saves/1", "level 3"}}));
  EXPECT_EQ(Ok(StatFile(At(parent, "out"))).inode, inode);
  EXPECT_EQ(Ok(ListFolder(At(parent, ".")))->Count(), 1);
}

TEST_F(FolderUpdates, WithoutACommitNothingChanges) {
  update.reset();
  EXPECT_EQ(TextsBelow(parent), before);
}

TEST_F(FolderUpdates, AScratchFileReadsBackBetweenWritesAndLeavesNothing) {
  auto scratch = Ok(update->MakeScratchFile());
  Bytes piece(3);
  Ok(scratch->Append(AsBytes("abcd")));
  Ok(scratch->Read(0, piece));
  Ok(scratch->Append(AsBytes("ef")));
  Ok(scratch->Read(3, piece));
  EXPECT_EQ(AsText(piece), "def");
  EXPECT_FALSE(scratch->Read(4, piece));
  scratch.reset();
  update.reset();
  EXPECT_EQ(TextsBelow(parent), before);
}

TEST(FileSnapshots, KeepTheirBytesWhenTheFileIsTruncated) {
  const TempFolder folder;
  for (const ByteSize size : {ByteSize{0}, ByteSize{5}, Mebibytes(3)}) {
    WriteText(folder / "a", Pattern(size));
    const auto snapshot = Ok(SnapshotFile(At(folder, "a")));
    WriteText(folder / "a", "");
    EXPECT_TRUE(AsText(snapshot->View()) == Pattern(size));
  }
}

}  // namespace
}  // namespace galley::test
