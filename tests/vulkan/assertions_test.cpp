#include "support/assertions.h"
#include "galley/vulkan_uploader.h"

namespace galley::test {
namespace {

using VulkanDeathTest = AssertionTest;

TEST_F(VulkanDeathTest, FormatOfNeedsAVertexFormatThatExists) {
  constexpr auto kLast = static_cast<std::uint8_t>(VertexFormat::kSnorm10x3);
  EXPECT_NE(vulkan::FormatOf(VertexFormat{kLast}), 0);
  EXPECT_DEATH(vulkan::FormatOf(VertexFormat{kLast + 1}), "kFormats.size");
}

}  // namespace
}  // namespace galley::test
