// An ICC profile is a header of 128 bytes, then a table that gives each tag's name, offset and size. A tag's
// data start with the name of their type and four unused bytes. Every number is big-endian.
#include "kinds/texture/icc_profile.h"

#include "base/big_endian.h"
#include "base/byte_io.h"
#include "base/try.h"
#include "steps/input_limits.h"

namespace galley {
namespace icc {
namespace {

constexpr std::size_t kHeaderSize = 128;

Error Damaged() {
  return Invalid("it is damaged");
}

/// Returns nothing if the profile lacks the tag, or if the tag does not lie within it.
ByteSpan FindTag(ByteSpan profile, std::string_view name) {
  const std::size_t count = BigEndianAt(profile, kHeaderSize, 4);
  for (std::size_t i = 0, at = kHeaderSize + 4; i < count && InBounds(at, 12, profile.size());
       ++i, at += 12) {
    const std::size_t offset = BigEndianAt(profile, at + 4, 4);
    const std::size_t size = BigEndianAt(profile, at + 8, 4);
    if (AsText(profile.subspan(at, 4)) == name && InBounds(offset, size, profile.size()))
      return profile.subspan(offset, size);
  }
  return {};
}

double ReadFixedPoint(ByteReader& reader) {
  return static_cast<std::int32_t>(ReadBigEndian(reader, 4)) / 65536.0;
}

/// Reads `count` integers of `size` bytes each, and scales them to the range from 0 to 1.
std::vector<float> ReadValues(ByteReader& reader, std::uint64_t count, std::size_t size) {
  const ByteSpan bytes = reader.Take(CappedProduct(count, size));
  std::vector<float> values(bytes.size() / size);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(BigEndianAt(bytes, i * size, size)) / (size == 1 ? 255.0F : 65535.0F);
  return values;
}

ToneCurve ReadParametricCurve(ByteReader& reader) {
  constexpr std::array<std::size_t, 5> kCounts = {1, 3, 4, 5, 7};
  const std::uint32_t form = ReadBigEndian(reader, 4) >> 16U;
  if (form >= kCounts.size()) {
    reader.Fail();
    return {};
  }
  std::array<double, 7> numbers = {1, 1};
  for (std::size_t i = 0; i < kCounts[form]; ++i) numbers[i] = ReadFixedPoint(reader);
  // Form 2 has no straight part, and adds its fourth number everywhere.
  if (form == 2) return {.gamma = numbers[0], .scale = numbers[1], .offset = numbers[2], .lift = numbers[3]};
  return {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5], numbers[6]};
}

/// Also takes the padding after the curve, if there is any.
ToneCurve ReadCurve(ByteReader& reader) {
  const std::string_view type = AsText(reader.Take(8));
  if (type.starts_with("para")) return ReadParametricCurve(reader);
  if (!type.starts_with("curv")) reader.Fail();
  const std::uint32_t count = ReadBigEndian(reader, 4);
  ToneCurve curve = count == 1 ? ToneCurve{.gamma = ReadBigEndian(reader, 2) / 256.0}
                               : ToneCurve{.samples = ReadValues(reader, count, 2)};
  if (count % 2 == 1 && reader.Remaining() >= 2) reader.Take(2);
  return curve;
}

void ReadGridValues(ByteReader& reader, std::size_t value_size, ColorTable& table) {
  std::uint64_t count = 3;
  for (const std::size_t points : table.grid) {
    if (points < 2) reader.Fail();
    count *= points;
  }
  table.values = ReadValues(reader, count, value_size);
}

/// Reads the types lut8 and lut16, which are input curves, a grid and output curves.
Status ReadOldTable(ByteSpan tag, std::size_t value_size, std::span<ToneCurve> curves, ColorTable& table) {
  ByteReader reader(tag);
  reader.Take(48);  // The matrix that ends here applies only to XYZ input.
  const std::uint32_t input_count = value_size == 1 ? 256 : ReadBigEndian(reader, 2);
  const std::uint32_t output_count = value_size == 1 ? 256 : ReadBigEndian(reader, 2);
  for (ToneCurve& curve : curves) curve.samples = ReadValues(reader, input_count, value_size);
  table.grid.assign(curves.size(), tag[10]);
  ReadGridValues(reader, value_size, table);
  for (ToneCurve& curve : table.last_curves) curve.samples = ReadValues(reader, output_count, value_size);
  return reader.Failed() ? Damaged() : Status();
}

/// Reads the type lutAToB. It has the offset of each of five stages, or zero for one that it leaves out.
Status ReadStagedTable(ByteSpan tag, std::span<ToneCurve> curves, ColorTable& table) {
  bool is_whole = true;
  const auto stage = [&](std::size_t field, const auto& read) {
    const std::uint32_t offset = BigEndianAt(tag, field, 4);
    if (offset == 0) return;
    ByteReader reader(tag);
    reader.Take(offset);
    read(reader);
    is_whole &= !reader.Failed();
  };
  const auto into = [](std::span<ToneCurve> some) {
    return [some](ByteReader& reader) {
      for (ToneCurve& curve : some) curve = ReadCurve(reader);
    };
  };
  stage(28, into(curves));
  stage(24, [&](ByteReader& reader) {
    const ByteSpan head = reader.Take(20);
    if (head.empty() || (head[16] != 1 && head[16] != 2)) return reader.Fail();
    table.grid.assign(head.data(), head.data() + curves.size());
    ReadGridValues(reader, head[16], table);
  });
  stage(20, into(table.middle_curves));
  stage(16, [&](ByteReader& reader) {
    for (std::size_t i = 0; i < 9; ++i) table.matrix[i / 3][i % 3] = ReadFixedPoint(reader);
    for (double& value : table.offset) value = ReadFixedPoint(reader);
  });
  stage(12, into(table.last_curves));
  return is_whole && (!table.values.empty() || curves.size() == 3) ? Status() : Damaged();
}

Result<ColorSpace> ReadTable(ByteSpan tag, std::size_t channels, bool is_lab) {
  if (tag.size() < 32 || tag[8] != channels || tag[9] != 3) return Damaged();
  const std::string_view type = AsText(tag.first(4));
  std::vector<ToneCurve> curves(channels);
  ColorTable table;
  if (is_lab) table.output = type == "mft2" ? ColorTable::Output::kLegacyLab : ColorTable::Output::kLab;
  if (type != "mft1" && type != "mft2" && type != "mAB ") return Damaged();
  GALLEY_TRY(type == "mAB " ? ReadStagedTable(tag, curves, table)
                            : ReadOldTable(tag, type == "mft1" ? 1 : 2, curves, table));
  return ColorSpace{std::move(curves), std::move(table), XyzToSrgb()};
}

Result<ColorSpace> ReadGray(ByteSpan profile, bool is_lab) {
  ByteReader reader(FindTag(profile, "kTRC"));
  ColorSpace space{{ReadCurve(reader)}};
  if (reader.Failed()) return Damaged();
  if (is_lab) {
    // The curve gives lightness, which this table joins to the a and b of a neutral colour.
    constexpr float kNeutral = 128.0F / 255;
    space.table = ColorTable{.grid = {2},
                             .values = {0, kNeutral, kNeutral, 1, kNeutral, kNeutral},
                             .output = ColorTable::Output::kLab};
    space.to_srgb = XyzToSrgb();
  }
  return space;
}

Result<ColorSpace> ReadCurvesAndMatrix(ByteSpan profile) {
  constexpr std::array<std::string_view, 3> kCurveTags = {"rTRC", "gTRC", "bTRC"};
  constexpr std::array<std::string_view, 3> kColumnTags = {"rXYZ", "gXYZ", "bXYZ"};
  ColorSpace space{std::vector<ToneCurve>(3)};
  ColorMatrix to_xyz{};
  for (std::size_t c = 0; c < 3; ++c) {
    ByteReader curve(FindTag(profile, kCurveTags[c]));
    space.curves[c] = ReadCurve(curve);
    ByteReader column(FindTag(profile, kColumnTags[c]));
    column.Take(8);
    for (Triple& row : to_xyz) row[c] = ReadFixedPoint(column);
    if (curve.Failed() || column.Failed()) return Damaged();
  }
  GALLEY_ASSIGN(space.to_srgb, MatrixToSrgb(to_xyz));
  return space;
}

}  // namespace
}  // namespace icc

Result<ColorSpace> ReadIccProfile(ByteSpan profile) {
  if (profile.size() < icc::kHeaderSize + 4 || AsText(profile.subspan(36, 4)) != "acsp")
    return icc::Damaged();
  const std::string_view model = AsText(profile.subspan(16, 4));
  const std::size_t channels = model == "GRAY" ? 1 : model == "RGB " ? 3 : model == "CMYK" ? 4 : 0;
  if (channels == 0) return Unsupported("it is not for gray, RGB or CMYK");
  const bool is_lab = AsText(profile.subspan(20, 4)) == "Lab ";

  // A2B0 is the perceptual table, which is how browsers show a print. A2B1 is the colorimetric one.
  for (const std::string_view name : {channels == 4 ? "A2B0" : "A2B1", "A2B0", "A2B1"}) {
    if (const ByteSpan tag = icc::FindTag(profile, name); !tag.empty())
      return icc::ReadTable(tag, channels, is_lab);
  }
  if (channels == 4) return icc::Damaged();
  return channels == 1 ? icc::ReadGray(profile, is_lab) : icc::ReadCurvesAndMatrix(profile);
}

}  // namespace galley
