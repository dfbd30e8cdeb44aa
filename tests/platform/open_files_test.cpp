// Files that are mapped, open or half written.
#include <fstream>

#include "platform/file_reads.h"
#include "surroundings.h"

namespace galley::test {
namespace {

TEST(Mapping, GivesEveryByteAtAnySize) {
  const TempFolder folder;
  for (const ByteSize size : {ByteSize{0}, ByteSize{5}, Mebibytes(2)}) {
    WriteText(folder / "a", Pattern(size));
    const auto mapping = Ok(MapFile(At(folder, "a")));
    PageOut(mapping->View());
    PageIn(mapping->View());
    EXPECT_TRUE(AsText(mapping->View()) == Pattern(size)) << size.bytes;
  }
}

TEST(Mapping, KeepsItsBytesWhenTheFileIsReplacedOrRemoved) {
  const TempFolder folder;
  const std::string first = Pattern(Mebibytes(2));
  const std::string second = "2" + first;
  for (const WriteMode mode : {WriteMode::kReplace, WriteMode::kDirect}) {
    Ok(WriteFile(At(folder, "a"), AsBytes(first), WriteMode::kCreate));
    const auto replaced = Ok(MapFile(At(folder, "a")));
    Ok(WriteFile(At(folder, "a"), AsBytes(second), mode));
    const auto removed = Ok(MapFile(At(folder, "a")));
    Ok(RemoveFile(At(folder, "a")));

    EXPECT_TRUE(AsText(replaced->View()) == first);
    EXPECT_TRUE(AsText(removed->View()) == second);
    EXPECT_EQ(ErrorOf(StatFile(At(folder, "a"))).code, ErrorCode::kNotFound);
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.Path()));
}

TEST(ReadableFile, StaysTheFileThatWasOpened) {
  const TempFolder folder;
  WriteText(folder / "a", "old");
  auto file = Ok(ReadableFile::Open(At(folder, "a")));
  Ok(WriteFile(At(folder, "a"), AsBytes("newer"), WriteMode::kReplace));

  EXPECT_EQ(file->Size().bytes, 3);
  EXPECT_EQ(AsText(Ok(file->Map())->View()), "old");
  EXPECT_EQ(ReadText(folder / "a"), "newer");
  file.reset();
  EXPECT_EQ(Ok(ListFolder(At(folder, "")))->Count(), 1);
}

TEST(Files, OneThatAnotherProgramHoldsIsReplacedWholeOrNotAtAll) {
  const TempFolder folder;
  WriteText(folder / "a", "old");
  const std::ifstream holder(folder / "a");  // On Windows, the C runtime lets nobody rename what it opens.
  const Result<FileInfo> written = WriteFile(At(folder, "a"), AsBytes("new"), WriteMode::kReplace);

  EXPECT_EQ(written ? "" : written.GetError().help, kIsWindows ? "close the program that has it open" : "");
  EXPECT_EQ(ReadText(folder / "a"), kIsWindows ? "old" : "new");
  EXPECT_EQ(Ok(ListFolder(At(folder, "")))->Count(), 1);
}

TEST(Files, ReplacingOutwaitsAProgramThatLooksBriefly) {
  const TempFolder folder;
  WriteText(folder / "a", "old");
  std::ifstream scanner(folder / "a");
  const std::jthread closer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    scanner.close();
  });

  Ok(WriteFile(At(folder, "a"), AsBytes("new"), WriteMode::kReplace));
  EXPECT_EQ(ReadText(folder / "a"), "new");
}

TEST(BatchReader, GivesEachReadItsOwnBytesAndOutcome) {
  constexpr std::size_t kReads = 150;
  constexpr std::size_t kEach = 1000;
  const TempFolder folder;
  const std::string content = Pattern({kReads * kEach});
  WriteText(folder / "a", content);
  const auto file = Ok(ReadableFile::Open(At(folder, "a")));
  for (const ReadMethod method : {ReadMethod::kOneByOne, ReadMethod::kAllAtOnce}) {
    Bytes bytes(content.size());
    Bytes spare(4);
    std::vector<FileRead> reads = {{file.get(), content.size() - 1, std::span(spare).first(2)},
                                   {file.get(), std::uint64_t{1} << 32U, std::span(spare).last(2)}};
    for (std::size_t i = kReads; i-- > 0;)
      reads.push_back({file.get(), i * kEach, std::span(bytes).subspan(i * kEach, kEach)});
    BatchReader::Make(method)->Read(reads);

    EXPECT_TRUE(AsText(bytes) == content);
    for (std::size_t i = 0; i < 2; ++i)
      EXPECT_THAT(ErrorOf(reads[i].outcome).message, testing::EndsWith("a is cut short"));
    for (std::size_t i = 2; i < reads.size(); ++i) EXPECT_TRUE(reads[i].outcome);
  }
}

TEST(FileWriter, ReplacesOnlyOnCommitEvenWhileMapped) {
  const TempFolder folder;
  WriteText(folder / "a", "old");
  auto writer = Ok(BeginWrite(At(folder, "a")));
  Ok(writer->Append(AsBytes("one ")));
  Ok(writer->Append(AsBytes("two")));
  const auto so_far = Ok(writer->Map());
  EXPECT_EQ(ReadText(folder / "a"), "old");

  Ok(writer->Commit());
  writer.reset();
  EXPECT_EQ(AsText(so_far->View()), "one two");
  EXPECT_EQ(AsText(Ok(ReadFile(At(folder, "a"))).bytes), "one two");
}

TEST(FileWriter, KeepsThePermissionsOfWhatItReplaces) {
  if (kIsWindows) GTEST_SKIP() << "files on Windows have no such permissions";
  const TempFolder folder;
  WriteText(folder / "a", "old");
  std::filesystem::permissions(folder / "a", std::filesystem::perms::owner_all);
  Ok(Ok(BeginWrite(At(folder, "a")))->Commit());
  EXPECT_EQ(std::filesystem::status(folder / "a").permissions(), std::filesystem::perms::owner_all);
}

TEST(FileWriter, LeavesNothingIfNeverCommittedThoughItsMappingOutlivesIt) {
  const TempFolder folder;
  auto writer = Ok(BeginWrite(At(folder, "a")));
  Ok(writer->Append(AsBytes("spooled")));
  auto mapping = Ok(writer->Map());
  writer.reset();

  EXPECT_EQ(AsText(mapping->View()), "spooled");
  mapping.reset();
  EXPECT_TRUE(std::filesystem::is_empty(folder.Path()));
}

}  // namespace
}  // namespace galley::test
