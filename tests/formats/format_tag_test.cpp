#include "formats/format_tag.h"

#include <gmock/gmock.h>

#include "support/results.h"

namespace galley {
namespace {

using testing::HasSubstr;
using namespace std::string_view_literals;

constexpr FormatTag kTag = {{'T', 'E', 'S', 'T'}, 2};

TEST(FormatTag, TellsApartForeignNewerAndShortFiles) {
  EXPECT_TRUE(CheckFormatTag(AsBytes("TEST\2\0\0\0...."sv), kTag, 12, "thing"));
  EXPECT_THAT(test::ErrorOf(CheckFormatTag(AsBytes("NOPE\2\0\0\0...."sv), kTag, 12, "thing")).message,
              HasSubstr("not a galley thing"));
  EXPECT_THAT(test::ErrorOf(CheckFormatTag(AsBytes("TEST\3\0\0\0...."sv), kTag, 12, "thing")).message,
              HasSubstr("version 3"));
  EXPECT_THAT(test::ErrorOf(CheckFormatTag(AsBytes("TEST\2\0\0\0.."sv), kTag, 12, "thing")).message,
              HasSubstr("cut short"));
}

}  // namespace
}  // namespace galley
