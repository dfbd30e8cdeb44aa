#include "galley/result.h"

#include <memory>

#include "support/assertions.h"

namespace galley {
namespace {

using ResultDeathTest = test::AssertionTest;

Result<std::string> MissingCrate() {
  return Error{ErrorCode::kNotFound, "crate.bin is missing", "export it again", 7};
}

TEST(Result, HoldsAValueThatCanOnlyBeMoved) {
  Result<std::unique_ptr<int>> result = std::make_unique<int>(5);
  ASSERT_TRUE(result);
  const std::unique_ptr<int> taken = *std::move(result);
  EXPECT_EQ(*taken, 5);
}

TEST(Result, SucceedsEvenIfItsValueIsFalse) {
  const Result<bool> result = false;
  ASSERT_TRUE(result);
  EXPECT_FALSE(*result);
}

TEST(Result, KeepsAllOfAnError) {
  const Result<std::string> result = MissingCrate();
  ASSERT_FALSE(result);
  const Status status = result.GetError();
  ASSERT_FALSE(status);
  EXPECT_EQ(status.GetError().code, ErrorCode::kNotFound);
  EXPECT_EQ(status.GetError().message, "crate.bin is missing");
  EXPECT_EQ(status.GetError().help, "export it again");
  EXPECT_EQ(status.GetError().line, 7);
}

TEST_F(ResultDeathTest, ReadingTheValueOfAFailurePrintsItsError) {
  Result<std::string> result = MissingCrate();
  EXPECT_DEATH((void)*result, "crate.bin is missing");
  EXPECT_DEATH((void)*std::as_const(result), "crate.bin is missing");
  EXPECT_DEATH((void)*MissingCrate(), "crate.bin is missing");
  EXPECT_DEATH((void)result->size(), "crate.bin is missing");
  EXPECT_DEATH((void)std::as_const(result)->size(), "crate.bin is missing");
}

TEST_F(ResultDeathTest, ReadingTheErrorOfASuccessAborts) {
  EXPECT_DEATH((void)Result<int>(5).GetError(), "holds a value");
  EXPECT_DEATH((void)Status().GetError(), "Status that succeeded");
}

}  // namespace
}  // namespace galley
