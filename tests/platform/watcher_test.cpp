#include "platform/watcher.h"

#include <fstream>

#include "surroundings.h"

namespace galley::test {
namespace {

class Watcher : public testing::Test {
 protected:
  using Type = FileEvent::Type;

  void Start(std::initializer_list<std::string_view> folders) {
    watcher = Ok(FolderWatcher::Open(At(folder, "")));
    for (const std::string_view each : folders) Ok(watcher->Add(each));
  }

  std::optional<FileEvent> Seen(std::optional<Type> type, std::string_view path) const {
    for (const FileEvent& event : events) {
      if (event.path == path && event.type == type.value_or(event.type)) return event;
    }
    return std::nullopt;
  }

  /// Of any type, if none is given.
  FileEvent Await(std::optional<Type> type, std::string_view path) {
    for (int waits = 0; waits < 200 && !Seen(type, path); ++waits) Take(std::chrono::milliseconds(50));
    if (!Seen(type, path)) throw std::runtime_error("no such event came for " + std::string(path));
    return *Seen(type, path);
  }

  /// Waits for all that has happened so far to be reported.
  void CatchUp() {
    const std::string marker = "marker" + std::to_string(events.size());
    WriteText(folder / marker, "x");
    Await(Type::kWritten, marker);
  }

  void Take(std::chrono::milliseconds timeout) {
    for (FileEvent& event : watcher->Wait(timeout)) events.push_back(std::move(event));
  }

  TempFolder folder;
  std::unique_ptr<FolderWatcher> watcher;
  std::vector<FileEvent> events;
};

TEST_F(Watcher, AFileIsWrittenOnlyOnceItIsClosed) {
  WriteText(folder / "art/a", "old");
  Start({"", "art"});
  std::ofstream file(folder / "art/a");
  file << "new" << std::flush;
  Await(Type::kWriting, "art/a");
  CatchUp();
  EXPECT_FALSE(Seen(Type::kWritten, "art/a"));

  file.close();
  EXPECT_FALSE(Await(Type::kWritten, "art/a").is_folder);
}

TEST_F(Watcher, ReportsRenamesMovesAndRemovals) {
  WriteText(folder / "a", "a");
  WriteText(folder / "art/b", "b");
  Start({"", "art"});
  Ok(RenameFile(At(folder, "a"), At(folder, "") / "木"));
  EXPECT_EQ(Await(Type::kWritten, "木").renamed_from, "a");
  EXPECT_TRUE(Seen(Type::kGone, "a"));

  Ok(RenameFile(At(folder, "art/b"), At(folder, "b")));
  EXPECT_EQ(Await({}, "b").renamed_from, "art/b");
  Await(Type::kWritten, "b");
  Ok(RemoveFile(At(folder, "b")));
  EXPECT_FALSE(Await(Type::kGone, "b").is_folder);
}

TEST_F(Watcher, ASaveByRenamingEndsAsWritten) {
  WriteText(folder / "a", "old");
  Start({""});
  Ok(WriteFile(At(folder, "a"), AsBytes("new"), WriteMode::kReplace));
  CatchUp();

  std::erase_if(events, [](const FileEvent& event) { return event.path != "a"; });
  ASSERT_FALSE(events.empty());
  EXPECT_EQ(events.back().type, Type::kWritten);
}

TEST_F(Watcher, ReportsWithinAFolderOnlyOnceItIsAdded) {
  Start({"", "absent"});
  std::filesystem::create_directory(folder / "new");
  EXPECT_TRUE(Await(Type::kAppeared, "new").is_folder);
  WriteText(folder / "new/early", "x");
  CatchUp();
  Ok(watcher->Add("new"));
  WriteText(folder / "new/late", "x");

  Await(Type::kWritten, "new/late");
  EXPECT_FALSE(Seen({}, "new/early"));
}

TEST_F(Watcher, AWatchedFolderCanBeRenamedAndIsThenForgotten) {
  WriteText(folder / "old/deep/a", "a");
  Start({"", "old", "old/deep"});
  std::filesystem::rename(folder / "old", folder / "new");
  EXPECT_TRUE(Await(Type::kGone, "old").is_folder);
  const FileEvent arrival = Await({}, "new");
  EXPECT_TRUE(arrival.is_folder);
  EXPECT_EQ(arrival.renamed_from, "old");

  WriteText(folder / "new/deep/a", "changed");
  CatchUp();
  EXPECT_FALSE(Seen({}, "old/deep/a") || Seen({}, "new/deep/a"));
}

TEST_F(Watcher, OutlivesTheThreadThatOpenedIt) {
  std::thread([&] { Start({""}); }).join();
  CatchUp();
  EXPECT_FALSE(Seen(Type::kOverflow, ""));
}

TEST_F(Watcher, InterruptEndsThisWaitAndAllLaterOnes) {
  Start({""});
  const auto start = std::chrono::steady_clock::now();
  const std::jthread other([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    watcher->Interrupt();
  });
  Take(std::chrono::seconds(30));
  Take(std::chrono::seconds(30));
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(20));
}

}  // namespace
}  // namespace galley::test
