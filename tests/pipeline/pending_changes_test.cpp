#include "pipeline/watch/pending_changes.h"

#include <gmock/gmock.h>

namespace galley {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using Type = FileEvent::Type;
using enum PendingChanges::Familiarity;

class Pending : public testing::Test {
 protected:
  void Note(const char* path, Type type, PendingChanges::Familiarity familiarity = kKnown) {
    changes.Note(VirtualPath::Trusted(path), type, familiarity, now);
  }

  std::vector<std::string> ReadyAfter(std::chrono::milliseconds wait) {
    std::vector<std::string> paths;
    for (const VirtualPath& path : changes.TakeReady(now += wait)) paths.push_back(path.Text());
    return paths;
  }

  PendingChanges changes;
  PendingChanges::Time now;
};

TEST_F(Pending, AFinishedWriteIsReadyAtOnceAndAnOpenFileIsNot) {
  Note("a", Type::kWriting);
  Note("a", Type::kTouched);
  EXPECT_THAT(ReadyAfter(1500ms), IsEmpty());

  Note("a", Type::kWritten);
  EXPECT_THAT(ReadyAfter(0ms), ElementsAre("a"));
  EXPECT_EQ(changes.NextReady(), std::nullopt);
}

TEST_F(Pending, AFileThatIsNeverClosedIsTakenOnceItIsQuiet) {
  Note("a", Type::kWriting);
  EXPECT_THAT(ReadyAfter(2s), ElementsAre("a"));
}

TEST_F(Pending, ASaveByRenameIsOneChangeWithNoWait) {
  Note("a", Type::kGone);
  EXPECT_THAT(ReadyAfter(100ms), IsEmpty());

  Note("a", Type::kWritten);
  EXPECT_THAT(ReadyAfter(0ms), ElementsAre("a"));
}

TEST_F(Pending, ALoneNewFileWaitsAMomentAndABurstUntilItEnds) {
  Note("lone", Type::kWritten, kNew);
  EXPECT_THAT(ReadyAfter(10ms), ElementsAre("lone"));

  Note("a", Type::kWritten, kNew);
  Note("b", Type::kWritten, kNew);
  EXPECT_THAT(ReadyAfter(200ms), IsEmpty());
  Note("a.meta", Type::kWritten, kNew);
  EXPECT_THAT(ReadyAfter(200ms), IsEmpty());
  EXPECT_THAT(ReadyAfter(50ms), ElementsAre("a", "a.meta", "b"));
}

TEST_F(Pending, TheHalvesOfAMoveComeTogetherAndDoNotHoldUpASave) {
  Note("from", Type::kGone);
  Note("to", Type::kWritten, kNew);
  Note("saved", Type::kWritten);

  EXPECT_THAT(ReadyAfter(0ms), ElementsAre("saved"));
  EXPECT_THAT(ReadyAfter(250ms), ElementsAre("from", "to"));
}

}  // namespace
}  // namespace galley
