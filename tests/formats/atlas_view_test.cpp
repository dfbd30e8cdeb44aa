#include "galley/atlas_view.h"

#include <gtest/gtest.h>

#include "base/byte_io.h"
#include "formats/atlas/atlas_layout.h"
#include "support/results.h"

namespace galley::test {
namespace {

Bytes TwoSprites(std::uint32_t second_x) {
  ByteWriter writer;
  writer.Write(atlas_layout::Header{.file_size = 139, .page_count = 1, .sprite_count = 2});
  writer.Write(atlas_layout::Page{16, 8});
  writer.Write(atlas_layout::Record{132, 4, 0, {0, 0, 8, 8}});
  writer.Write(atlas_layout::Record{136, 3, 0, {second_x, 0, 8, 8}});
  writer.Append(AsBytes("coinkey"));
  return writer.Take();
}

TEST(AtlasView, FindsASpriteByName) {
  const Bytes bytes = TwoSprites(8);
  const AtlasView atlas = Ok(AtlasView::Open(bytes));

  EXPECT_EQ(atlas.FindSprite("key").value().x, 8);
  EXPECT_EQ(atlas.FindSprite("coin").value().x, 0);
  EXPECT_FALSE(atlas.FindSprite("gem"));
}

TEST(AtlasView, RefusesEveryPrefixAndASpriteOffItsPage) {
  const Bytes bytes = TwoSprites(8);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(AtlasView::Open(ByteSpan(bytes).first(size))) << size;
  EXPECT_FALSE(AtlasView::Open(TwoSprites(9)));
}

}  // namespace
}  // namespace galley::test
