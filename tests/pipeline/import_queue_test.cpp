#include "pipeline/schedule/import_queue.h"

#include <gmock/gmock.h>

namespace galley {
namespace {

using testing::ElementsAre;

bool Push(ImportQueue& queue, const char* path, Priority priority) {
  return queue.Push({VirtualPath::Trusted(path), priority});
}

std::vector<std::string> Drain(ImportQueue& queue) {
  std::vector<std::string> paths;
  while (const std::optional<QueuedSource> source = queue.Pop()) paths.push_back(source->path.Text());
  return paths;
}

TEST(ImportQueue, ASourcePopsAsItWasQueued) {
  ImportQueue queue;
  queue.Push({VirtualPath::Trusted("a"), Priority::kBackground});
  const QueuedSource source = queue.Pop().value();

  EXPECT_EQ(std::tie(source.path.Text(), source.priority), std::tuple("a", Priority::kBackground));
  EXPECT_EQ(queue.Size(), 0);
}

TEST(ImportQueue, IsByPriorityThenFirstInFirstOut) {
  ImportQueue queue;
  Push(queue, "preview", Priority::kBackground);
  Push(queue, "z", Priority::kNormal);
  Push(queue, "a", Priority::kNormal);
  Push(queue, "save", Priority::kImmediate);

  EXPECT_THAT(Drain(queue), ElementsAre("save", "z", "a", "preview"));
}

TEST(ImportQueue, ADuplicateMergesAndCanOnlyRaise) {
  ImportQueue queue;
  Push(queue, "a", Priority::kNormal);
  Push(queue, "b", Priority::kNormal);
  Push(queue, "c", Priority::kNormal);

  EXPECT_FALSE(Push(queue, "a", Priority::kBackground));
  EXPECT_FALSE(Push(queue, "c", Priority::kImmediate));
  EXPECT_EQ(queue.Size(), 3);
  EXPECT_THAT(Drain(queue), ElementsAre("c", "a", "b"));
}

}  // namespace
}  // namespace galley
