#include "platform/process.h"

#include "surroundings.h"

namespace galley::test {
namespace {

using namespace std::chrono_literals;

std::unique_ptr<ChildProcess> StartPuppet(const std::vector<std::string>& arguments) {
  return Ok(ChildProcess::Start(Puppet(), arguments));
}

ProcessEnd EndOf(const std::vector<std::string>& arguments) {
  const auto child = StartPuppet(arguments);
  EXPECT_TRUE(child->GetChannel().Poll(20s));
  EXPECT_EQ(child->GetChannel().Receive(), std::nullopt);
  return child->WaitForEnd();
}

TEST(ChildProcess, MessagesOfAnySizeArriveWhole) {
  const auto child = StartPuppet({"echo"});
  Channel& channel = child->GetChannel();
  for (const ByteSize size : {ByteSize{0}, ByteSize{1}, Mebibytes(5)}) {
    const std::string message = Pattern(size);
    EXPECT_FALSE(channel.Poll(10ms));
    ASSERT_TRUE(channel.Send(AsBytes(message)));
    EXPECT_TRUE(channel.Poll(20s));
    EXPECT_TRUE(channel.Poll(0ms));
    EXPECT_TRUE(AsText(channel.Receive().value()) == message) << size.bytes;
  }
}

TEST(ChildProcess, AnExitIsToldFromACrash) {
  const ProcessEnd exited = EndOf({"exit", "3"});
  EXPECT_EQ(exited.cause, ProcessEnd::Cause::kExited);
  EXPECT_EQ(exited.description, "exit code 3");
  EXPECT_EQ(EndOf({"crash"}).cause, ProcessEnd::Cause::kCrashed);
}

TEST(ChildProcess, SendingToOneThatHasGoneFails) {
  const auto child = StartPuppet({"exit", "0"});
  ASSERT_EQ(child->GetChannel().Receive(), std::nullopt);
  EXPECT_FALSE(child->GetChannel().Send(AsBytes("anyone?")));
}

TEST(ChildProcess, IsKilledWithAllThatItStarted) {
  const HeldLock lock;
  auto child = StartPuppet({"start-holder-and-sleep", lock.Path()});
  ASSERT_TRUE(Eventually([&] { return lock.WasTaken(); }));
  EXPECT_EQ(ErrorOf(FileLock::Take(DiskPath(lock.Path()), "")).message, "the puppet");

  child.reset();
  EXPECT_TRUE(lock.HolderGoes());
}

TEST(ChildProcess, AMissingProgramIsNamed) {
  const TempFolder folder;
  const Error error = ErrorOf(ChildProcess::Start(At(folder, "absent.exe"), {}));
  EXPECT_EQ(error.code, ErrorCode::kNotFound);
  EXPECT_THAT(error.message, testing::HasSubstr("absent.exe"));
}

TEST(ChildProcess, OneStartedAnotherWayHasNoParent) {
  EXPECT_EQ(RunPuppet({"echo"}).end.description, "exit code 2");
}

TEST(MemoryLimit, FailsOnlyTheAllocationsPastIt) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "the sanitizers cannot run under a limit";
#endif
  ProgramCall limited{Puppet(), {"allocate"}};
  limited.memory_limit = Mebibytes(128);
  const std::string by_parent = Ok(RunProgram(limited)).output;
  const std::string by_itself = RunPuppet({"allocate", "128"}).output;
  EXPECT_EQ(RunPuppet({"allocate"}).output, "yes yes ");
  if (IsWine() && by_parent == "yes yes ")
    GTEST_SKIP() << "Wine takes a job's memory limit, but does not enforce it";

  EXPECT_EQ(by_parent, "yes no ");
  EXPECT_EQ(by_itself, "yes no ");
}

}  // namespace
}  // namespace galley::test
