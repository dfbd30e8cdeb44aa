// astcenc is the independent decoder that these tests take their expected values from.
#include <astcenc.h>
#include <gmock/gmock.h>

#include <memory>

#include "codecs/astc_blocks.h"
#include "formats/astc/decoder.h"

namespace galley {
namespace {

using test::RandomBlock;

class AstcBlocks : public testing::TestWithParam<int> {
 protected:
  using Texels = AstcTexels<std::array<float, 4>>;

  void Open(astcenc_profile profile) {
    astcenc_config config{};
    astcenc_context* context = nullptr;
    ASSERT_EQ(astcenc_config_init(profile, side, side, 1, ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY,
                                  &config),
              ASTCENC_SUCCESS);
    ASSERT_EQ(astcenc_context_alloc(&config, 1, &context), ASTCENC_SUCCESS);
    astcenc.reset(context, &astcenc_context_free);
  }

  Texels Decoded(const RandomBlock& bytes) const {
    Texels texels{};
    void* data = texels.data();
    astcenc_image image{side, side, 1, ASTCENC_TYPE_F32, &data};
    const astcenc_swizzle swizzle = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
    EXPECT_EQ(astcenc_decompress_image(astcenc.get(), bytes.data(), bytes.size(), &image, &swizzle, 0),
              ASTCENC_SUCCESS);
    astcenc_decompress_reset(astcenc.get());
    return texels;
  }

  unsigned side = static_cast<unsigned>(GetParam());
  std::mt19937 random{side};
  std::shared_ptr<astcenc_context> astcenc;
};

TEST_P(AstcBlocks, PackedFieldsDecodeAsTheBytesThatTheyCameFrom) {
  Open(ASTCENC_PRF_HDR);
  for (int i = 0; i < 1500; ++i) {
    const RandomBlock bytes = test::RandomLegalAstcBytes(random, GetParam());
    RandomBlock packed;
    PackAstcBlock(UnpackAstcBlock(bytes).value(), packed);
    ASSERT_EQ(Decoded(packed), Decoded(bytes)) << testing::PrintToString(bytes);
  }
}

TEST_P(AstcBlocks, LdrTexelsAreThoseOfAstcenc) {
  Open(ASTCENC_PRF_LDR);
  for (int checked = 0; checked < 800;) {
    const RandomBlock bytes = test::RandomLegalAstcBytes(random, GetParam());
    const AstcBlock block = UnpackAstcBlock(bytes).value();
    if (std::ranges::any_of(std::span(block.endpoint_modes).first(block.subsets), IsHdr)) continue;
    const Texels expected = Decoded(bytes);
    const AstcTexels<AstcColor> texels = DecodeAstcTexels(block, GetParam());
    float worst = 0;
    for (std::size_t i = 0; i < std::size_t{4} * side * side; ++i)
      worst = std::max(
          worst, std::abs(static_cast<float>(texels[i / 4][i % 4]) / 64 - 255 * expected[i / 4][i % 4]));
    // astcenc rounds to halves, which are an eighth of a step apart near white.
    ASSERT_LT(worst, 0.15F) << testing::PrintToString(bytes);
    ++checked;
  }
}

TEST_P(AstcBlocks, WhatAstcencCallsAnErrorDoesNotUnpackAsLegal) {
  Open(ASTCENC_PRF_HDR);
  int errors = 0;
  for (int i = 0; i < 3000; ++i) {
    const RandomBlock bytes = test::RandomAstcBytes(random);
    astcenc_block_info info{};
    ASSERT_EQ(astcenc_get_block_info(astcenc.get(), bytes.data(), &info), ASTCENC_SUCCESS);
    const std::optional<AstcBlock> block = UnpackAstcBlock(bytes);
    ASSERT_FALSE(info.is_error_block && block && FitsSide(*block, GetParam()))
        << testing::PrintToString(bytes);
    errors += info.is_error_block ? 1 : 0;
  }
  EXPECT_GT(errors, 1000);
}

TEST_P(AstcBlocks, SolidBlocksHaveTheirColor) {
  Open(ASTCENC_PRF_HDR);
  RandomBlock bytes;
  PackSolidAstcBlock({0, 0x4000, 0x8000, 0xffff}, false, bytes);
  EXPECT_THAT(Decoded(bytes)[side + 1], testing::ElementsAre(0, 0.25F, 0.5F, 1));
  PackSolidAstcBlock({0, 0x4000, 0x4400, 0x3c00}, true, bytes);
  EXPECT_THAT(Decoded(bytes)[side + 1], testing::ElementsAre(0, 2, 4, 1));
  EXPECT_FALSE(UnpackAstcBlock(bytes));
}

INSTANTIATE_TEST_SUITE_P(Sides, AstcBlocks, testing::Values(4, 5, 6, 8));

TEST(AstcRanges, LevelsAreThoseOfTheSpecification) {
  const auto first = [](const AstcLevels& levels, std::ptrdiff_t count) {
    return std::vector<int>(levels.value_of_code.begin(), levels.value_of_code.begin() + count);
  };
  EXPECT_THAT(first(WeightLevels(AstcRange::k3), 3), testing::ElementsAre(0, 32, 64));
  EXPECT_THAT(first(WeightLevels(AstcRange::k4), 4), testing::ElementsAre(0, 21, 43, 64));
  EXPECT_THAT(first(WeightLevels(AstcRange::k6), 6), testing::ElementsAre(0, 64, 12, 52, 25, 39));
  EXPECT_THAT(first(EndpointLevels(AstcRange::k6), 6), testing::ElementsAre(0, 255, 51, 204, 102, 153));
}

TEST(AstcRanges, EndpointsTakeTheFinestRangeThatFits) {
  EXPECT_EQ(EndpointRangeFor(6, 48), AstcRange::k256);
  EXPECT_EQ(EndpointRangeFor(6, 47), AstcRange::k192);
  EXPECT_EQ(EndpointRangeFor(6, 16), AstcRange::k6);
  EXPECT_FALSE(EndpointRangeFor(6, 15));
  EXPECT_FALSE(EndpointRangeFor(20, 100));
}

}  // namespace
}  // namespace galley
