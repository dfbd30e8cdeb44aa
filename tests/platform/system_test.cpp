#include "platform/system.h"

#include "platform/posix/control_groups.h"
#include "platform/scratch_folder.h"
#include "surroundings.h"

namespace galley::test {
namespace {

DiskPath Plugin() {
  return Puppet().Parent() / "platform-plugin.module";
}

int CountCalls(const SharedLibrary& library) {
  return reinterpret_cast<int (*)()>(library.Find("CountCalls"))();
}

TEST(System, DescribesTheMachineAndThisProcess) {
  EXPECT_GE(UsableCores(), 1);
  EXPECT_LE(UsableCores(), std::thread::hardware_concurrency());
  EXPECT_GT(UsableMemory(), Mebibytes(64));
  EXPECT_NE(HostName(), "");
  EXPECT_THAT(DescribeThisProcess(), testing::StartsWith("platform_test"));
}

#ifndef _WIN32
TEST(System, TheMemoryLimitIsTheLowestOfAnyGroupAbove) {
  const TempFolder folder;
  const auto limit = [&](const std::string& membership) {
    WriteText(folder / "membership", membership);
    return posix::GroupMemoryLimit(At(folder, "membership"), At(folder, "groups"));
  };
  WriteText(folder / "groups/a/memory.max", "2000\n");
  WriteText(folder / "groups/a/b/memory.max", "max\n");
  WriteText(folder / "groups/a/b/c/memory.max", "3000\n");
  WriteText(folder / "groups/memory/memory.limit_in_bytes", "1000\n");

  EXPECT_EQ(limit("0::/a/b/c\n"), ByteSize{2000});
  EXPECT_EQ(limit("5:cpu:/a\n4:memory:/not/mounted\n0::/a\n"), ByteSize{1000});
  EXPECT_EQ(limit("0::/\n"), std::nullopt);
}
#endif

TEST(System, PagesComeAsZeros) {
  constexpr std::size_t kSize = 100'000;
  auto* pages = static_cast<char*>(AllocatePages(kSize));
  ASSERT_NE(pages, nullptr);
  EXPECT_EQ(std::count(pages, pages + kSize, 0), kSize);
  FreePages(pages, kSize);
}

TEST(System, APipeIsNoTerminal) {
  EXPECT_EQ(RunPuppet({"terminal"}).output, "no");
}

TEST(System, AnInterruptOnlySetsTheFlag) {
  const ProgramResult ran = RunPuppet({"interrupt"});
  EXPECT_EQ(ran.output, "caught");
  EXPECT_TRUE(ran.succeeded);
}

TEST(ScratchFolder, IsNewAndGoesWithAllInIt) {
  auto scratch = Ok(ScratchFolder::Make());
  const std::filesystem::path path = scratch->Path().Text();
  EXPECT_TRUE(std::filesystem::is_empty(path));
  EXPECT_NE(Ok(ScratchFolder::Make())->Path(), scratch->Path());
  WriteText(path / "a/b", "b");
  std::filesystem::permissions(path / "a/b", std::filesystem::perms::owner_read);

  scratch.reset();
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(SharedLibrary, ItsFileCanBeRewrittenAndLoadedAfresh) {
  const TempFolder folder;
  WriteBytes(folder / "game", ReadBytes(Plugin().Text()));
  auto first = Ok(SharedLibrary::OpenCopy(At(folder, "game")));
  EXPECT_EQ(CountCalls(*first), 1);
  WriteBytes(folder / "game", ReadBytes(Plugin().Text()));
  auto second = Ok(SharedLibrary::OpenCopy(At(folder, "game")));

  EXPECT_EQ(CountCalls(*second), 1);
  EXPECT_EQ(CountCalls(*first), 2);
  EXPECT_EQ(first->Find("Absent"), nullptr);
  first.reset();
  second.reset();
  EXPECT_EQ(Ok(ListFolder(At(folder, "")))->Count(), 1);
}

TEST(SharedLibrary, OneCutShortIsRefused) {
  const TempFolder folder;
  const Bytes whole = ReadBytes(Plugin().Text());
  for (const std::size_t size : {0U, 10U, 100U, 500U, 3000U}) {
    WriteBytes(folder / "game", ByteSpan(whole).first(size));
    EXPECT_THAT(ErrorOf(SharedLibrary::OpenCopy(At(folder, "game"))).message,
                testing::HasSubstr("game is cut short"));
  }
}

TEST(SharedLibrary, FindsTheSystemsByName) {
  const auto library = Ok(SharedLibrary::OpenInstalled(kIsWindows ? "msvcrt.dll" : "libc.so.6"));
  EXPECT_NE(library->Find("strlen"), nullptr);
  EXPECT_THAT(ErrorOf(SharedLibrary::OpenInstalled("galley-absent")).message,
              testing::HasSubstr("galley-absent"));
}

}  // namespace
}  // namespace galley::test
