#include "support/assertions.h"
#include "galley/galley_views.h"

namespace galley::test {
namespace {

using CApiDeathTest = AssertionTest;

TEST_F(CApiDeathTest, AMeshThatFailedToOpenCannotBeRead) {
  const galley_data nothing = galley_data_of({});
  galley_mesh mesh;
  ASSERT_EQ(galley_mesh_open(&nothing, &mesh), GALLEY_INVALID);
  EXPECT_DEATH(galley_mesh_lod(&mesh, 0), "galley_mesh_open has not succeeded");

  // An index past its count is an error, as the manual promises, and never an assertion.
  galley_part part;
  EXPECT_EQ(galley_mesh_part(&mesh, 999, &part), GALLEY_INVALID);
}

}  // namespace
}  // namespace galley::test
