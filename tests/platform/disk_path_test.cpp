#include "platform/disk_path.h"

#include <gtest/gtest.h>

namespace galley::test {
namespace {

std::string Parts(const std::string& text) {
  const DiskPath path(text);
  return std::string(path.Root()) + " | " + path.Parent().Text() + " | " + std::string(path.Name());
}

TEST(DiskPath, SplitsIntoRootParentAndName) {
  EXPECT_EQ(Parts("a"), " | . | a");
  EXPECT_EQ(Parts("a/b/c"), " | a/b | c");
  EXPECT_EQ(Parts("/a"), "/ | / | a");
  EXPECT_EQ(Parts("/"), "/ | / | ");
  EXPECT_TRUE(DiskPath("/a").IsAbsolute());
  EXPECT_FALSE(DiskPath("a/b").IsAbsolute());
}

TEST(DiskPath, KnowsDrivesSharesAndBackslashesOnlyOnWindows) {
  EXPECT_EQ(Parts(R"(C:\a\b)"), kIsWindows ? "C:/ | C:/a | b" : R"( | . | C:\a\b)");
  EXPECT_EQ(Parts("c:/a"), kIsWindows ? "c:/ | c:/ | a" : " | c: | a");
  EXPECT_EQ(Parts("C:/"), kIsWindows ? "C:/ | C:/ | " : " | C: | ");
  EXPECT_EQ(Parts("C:a"), kIsWindows ? "C: | C: | a" : " | . | C:a");
  EXPECT_EQ(Parts("//nas/art/a"), kIsWindows ? "//nas/art/ | //nas/art/ | a" : "/ | //nas/art | a");
  EXPECT_EQ(Parts("//nas/art"), kIsWindows ? "//nas/art | //nas/art | " : "/ | //nas | art");
}

}  // namespace
}  // namespace galley::test
