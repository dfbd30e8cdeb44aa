// A fixture for death tests of galley's assertions.
#pragma once

#include <gtest/gtest.h>

namespace galley::test {

/// Skips its tests in a build that has no assertions, where the misuse that they commit would go unnoticed.
class AssertionTest : public testing::Test {
 protected:
  void SetUp() override {
#ifdef NDEBUG
    GTEST_SKIP() << "NDEBUG turns assertions off. The presets test and asan run this.";
#endif
  }
};

}  // namespace galley::test
