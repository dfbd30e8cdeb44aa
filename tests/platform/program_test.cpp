#include "platform/program.h"

#include "surroundings.h"

namespace galley::test {
namespace {

DiskPath CopyPuppet(const TempFolder& folder, const std::string& name) {
  const std::filesystem::path copy = folder / (name + std::string(kProgramSuffix));
  std::filesystem::create_directories(copy.parent_path());
  std::filesystem::copy_file(Puppet().Text(), copy);
  return DiskPath(copy.string());
}

TEST(RunProgram, ArgumentsArriveExactlyAsGiven) {
  ProgramCall call{Puppet(), {"arguments"}};
  std::string expected;
  for (const std::string argument :
       {"", "two words", "\"", R"(say "hi")", R"(C:\my folder\)", R"(a\\"b)", R"(\\nas\art)", "tab\there",
        "line\nbreak", "a&b|c>d^e", "%PATH%", "$HOME", "*", "'single'", "tür 木箱 🎮"}) {
    call.arguments.push_back(argument);
    expected += '[' + argument + "]\n";
  }
  EXPECT_EQ(Ok(RunProgram(call)).output, expected);
}

TEST(RunProgram, ABatchFileIsNeverHandedToAShell) {
  const TempFolder folder;
  for (const char* name : {"tool.bat", "TOOL2.CMD"}) {
    WriteText(folder / name, "echo ran\r\n");
    const Result<ProgramResult> ran = RunProgram({At(folder, name), {"a&b"}});

    EXPECT_FALSE(CanRun(At(folder, name)));
    EXPECT_THAT(ran ? ran->end.description : ran.GetError().message,
                testing::EndsWith(kIsWindows ? "it is not an .exe" : "exit code 127"));
  }
}

TEST(RunProgram, SaysHowItEnded) {
  EXPECT_TRUE(RunPuppet({"exit", "0"}).succeeded);
  const ProgramResult failed = RunPuppet({"exit", "-1"});
  EXPECT_FALSE(failed.succeeded || failed.timed_out);
  EXPECT_EQ(failed.end.cause, ProcessEnd::Cause::kExited);
}

TEST(RunProgram, KeepsTheLastOfBothStreams) {
  const std::string output = RunPuppet({"flood"}).output;
  EXPECT_THAT(output, testing::EndsWith("xxxthe end"));
  EXPECT_LT(output.size(), 100'000);
}

TEST(RunProgram, ChangesOnlyTheVariablesNamed) {
  const ProgramCall call{
      Puppet(), {"variables", "GALLEY_NEW", "HOME", "PATH"}, {{"GALLEY_NEW", "a=木"}, {"HOME", ""}}};
  EXPECT_EQ(Ok(RunProgram(call)).output, "a=木;unset;" + EnvironmentVariable("PATH").value() + ';');
  EXPECT_EQ(Ok(RunProgram({Puppet(), {"variables", "PATH"}, {{kIsWindows ? "pAtH" : "PATH", ""}}})).output,
            "unset;");
}

TEST(RunProgram, RunsInTheFolderGivenFromAPathWithSpaces) {
  const TempFolder folder;
  ProgramCall call{CopyPuppet(folder, "my tools/a tool"), {"folder"}};
  call.folder = At(folder, "my tools");
  EXPECT_EQ(Ok(RunProgram(call)).output, Ok(RealPath(*call.folder)).Text());
}

TEST(RunProgram, TheTimeLimitKillsIt) {
  const ProgramResult ran = Ok(RunProgram({Puppet(), {"sleep"}, {}, std::chrono::seconds(1)}));
  EXPECT_TRUE(ran.timed_out);
  EXPECT_FALSE(ran.succeeded);
  EXPECT_EQ(ran.end.cause, ProcessEnd::Cause::kKilled);
}

TEST(RunProgram, CancellingKillsAllThatItStarted) {
  const HeldLock lock;
  ProgramCall call{Puppet(), {"start-holder-and-sleep", lock.Path()}};
  call.is_cancelled = [&] { return lock.WasTaken(); };
  const ProgramResult ran = Ok(RunProgram(call));

  EXPECT_EQ(ran.end.cause, ProcessEnd::Cause::kKilled);
  EXPECT_FALSE(ran.timed_out);
  EXPECT_TRUE(lock.HolderGoes());
}

TEST(RunProgram, WhatItLeavesRunningEndsWithIt) {
  const HeldLock lock;
  EXPECT_TRUE(
      Ok(RunProgram({Puppet(), {"start-holder", lock.Path()}, {}, std::chrono::seconds(30)})).succeeded);
  EXPECT_TRUE(lock.HolderGoes());
}

TEST(RunProgram, DiesWithItsCaller) {
  const HeldLock lock;
  const auto caller = Ok(ChildProcess::Start(Puppet(), {"abandon-holder", lock.Path()}));
  ASSERT_TRUE(Eventually([&] { return lock.WasTaken(); }));
  EXPECT_TRUE(lock.HolderGoes());
}

TEST(FindProgram, TakesTheVariableOrElseTheFirstAbsoluteFolderOfPath) {
  const TempFolder folder;
  CopyPuppet(folder, "relative/tool");
  WriteText(folder / "data/tool", "not a program");
  const DiskPath first = CopyPuppet(folder, "first/tool");
  const DiskPath second = CopyPuppet(folder, "second/tool");
  std::string path = "relative";
  for (const char* name : {"data", "first", "second"}) path += kPathListSeparator + (folder / name).string();
  const auto find = [&](const std::string& name, const std::string& variable) {
    return Ok(RunProgram({Puppet(),
                          {"find", name},
                          {{"PATH", path}, {"GALLEY_PUPPET_TOOL", variable}},
                          {},
                          At(folder, "")}))
        .output;
  };

  EXPECT_EQ(find("tool", ""), first.Text());
  EXPECT_EQ(find("other", ""), "none");
  EXPECT_EQ(find("tool", (folder / "second" / "tool").string()), second.Text());
  EXPECT_EQ(find("tool", (folder / "data" / "tool").string()), "none");
}

}  // namespace
}  // namespace galley::test
