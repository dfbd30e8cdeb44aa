#include "galley/atlas_view.h"

#include <cassert>

#include "formats/atlas/atlas_layout.h"
#include "formats/record_table.h"

namespace galley {

Result<AtlasView> AtlasView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<atlas_layout::Header>(bytes, "atlas"));
  bool is_valid = header.page_count <= bytes.size() && header.sprite_count <= bytes.size() &&
                  header.RecordOffset(header.sprite_count) <= bytes.size();
  const AtlasView view(bytes);
  for (std::uint32_t i = 0; is_valid && i < header.sprite_count; ++i) {
    const auto record = LoadAt<atlas_layout::Record>(bytes, header.RecordOffset(i));
    const auto [x, y, width, height] = record.rectangle;
    is_valid = InBounds(record.name_offset, record.name_size, bytes.size()) &&
               record.page < header.page_count && InBounds(x, width, view.PageSize(record.page)[0]) &&
               InBounds(y, height, view.PageSize(record.page)[1]);
  }
  if (!is_valid) return DamagedFile("atlas");
  return view;
}

std::uint32_t AtlasView::PageCount() const {
  return LoadAt<atlas_layout::Header>(bytes_, 0).page_count;
}

std::array<std::uint32_t, 2> AtlasView::PageSize(std::uint32_t page) const {
  assert(page < PageCount());
  return LoadAt<atlas_layout::Page>(bytes_, sizeof(atlas_layout::Header) + page * sizeof(atlas_layout::Page));
}

std::uint32_t AtlasView::SpriteCount() const {
  return LoadAt<atlas_layout::Header>(bytes_, 0).sprite_count;
}

Sprite AtlasView::SpriteAt(std::uint32_t index) const {
  assert(index < SpriteCount());
  const auto record =
      LoadAt<atlas_layout::Record>(bytes_, LoadAt<atlas_layout::Header>(bytes_, 0).RecordOffset(index));
  const auto [x, y, width, height] = record.rectangle;
  return {AsText(bytes_.subspan(record.name_offset, record.name_size)),
          record.page,
          x,
          y,
          width,
          height,
          record.pivot,
          record.border};
}

std::optional<Sprite> AtlasView::FindSprite(std::string_view name) const {
  for (std::uint32_t low = 0, high = SpriteCount(); low < high;) {
    const std::uint32_t middle = low + (high - low) / 2;
    const Sprite sprite = SpriteAt(middle);
    if (sprite.name == name) return sprite;
    sprite.name < name ? low = middle + 1 : high = middle;
  }
  return std::nullopt;
}

}  // namespace galley
