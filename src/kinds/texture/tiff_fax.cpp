// The fax codes of ITU-T T.4 and T.6. A row is runs of white and black in turn, starting with white. It is
// coded either as the lengths of those runs, or by how its changes of colour lie against those of the row
// above.
#include <array>
#include <vector>

#include "kinds/texture/tiff_segment.h"

namespace galley {
namespace fax {
namespace {

/// The codes of the runs from 0 to 63, and then of the multiples of 64 up to 2560. Each has a 1 before its
/// bits.
using RunCodes = std::array<std::uint16_t, 104>;
constexpr RunCodes kWhiteCodes = {
    0x135, 0x47,  0x17,  0x18,   0x1b,   0x1c,   0x1e,   0x1f,   0x33,   0x34,   0x27,   0x28,   0x48,
    0x43,  0x74,  0x75,  0x6a,   0x6b,   0xa7,   0x8c,   0x88,   0x97,   0x83,   0x84,   0xa8,   0xab,
    0x93,  0xa4,  0x98,  0x102,  0x103,  0x11a,  0x11b,  0x112,  0x113,  0x114,  0x115,  0x116,  0x117,
    0x128, 0x129, 0x12a, 0x12b,  0x12c,  0x12d,  0x104,  0x105,  0x10a,  0x10b,  0x152,  0x153,  0x154,
    0x155, 0x124, 0x125, 0x158,  0x159,  0x15a,  0x15b,  0x14a,  0x14b,  0x132,  0x133,  0x134,  0x3b,
    0x32,  0x57,  0xb7,  0x136,  0x137,  0x164,  0x165,  0x168,  0x167,  0x2cc,  0x2cd,  0x2d2,  0x2d3,
    0x2d4, 0x2d5, 0x2d6, 0x2d7,  0x2d8,  0x2d9,  0x2da,  0x2db,  0x298,  0x299,  0x29a,  0x58,   0x29b,
    0x808, 0x80c, 0x80d, 0x1012, 0x1013, 0x1014, 0x1015, 0x1016, 0x1017, 0x101c, 0x101d, 0x101e, 0x101f};
constexpr RunCodes kBlackCodes = {
    0x437,  0xa,    0x7,    0x6,    0xb,    0x13,   0x12,   0x23,   0x45,   0x44,   0x84,   0x85,   0x87,
    0x104,  0x107,  0x218,  0x417,  0x418,  0x408,  0x867,  0x868,  0x86c,  0x837,  0x828,  0x817,  0x818,
    0x10ca, 0x10cb, 0x10cc, 0x10cd, 0x1068, 0x1069, 0x106a, 0x106b, 0x10d2, 0x10d3, 0x10d4, 0x10d5, 0x10d6,
    0x10d7, 0x106c, 0x106d, 0x10da, 0x10db, 0x1054, 0x1055, 0x1056, 0x1057, 0x1064, 0x1065, 0x1052, 0x1053,
    0x1024, 0x1037, 0x1038, 0x1027, 0x1028, 0x1058, 0x1059, 0x102b, 0x102c, 0x105a, 0x1066, 0x1067, 0x40f,
    0x10c8, 0x10c9, 0x105b, 0x1033, 0x1034, 0x1035, 0x206c, 0x206d, 0x204a, 0x204b, 0x204c, 0x204d, 0x2072,
    0x2073, 0x2074, 0x2075, 0x2076, 0x2077, 0x2052, 0x2053, 0x2054, 0x2055, 0x205a, 0x205b, 0x2064, 0x2065,
    0x808,  0x80c,  0x80d,  0x1012, 0x1013, 0x1014, 0x1015, 0x1016, 0x1017, 0x101c, 0x101d, 0x101e, 0x101f};
constexpr unsigned kLongestCode = 13;

/// For each code, with the 1 before it, this has 1 more than its place in RunCodes, or else 0.
using CodePlaces = std::array<std::uint8_t, std::size_t{2} << kLongestCode>;

constexpr CodePlaces PlacesOf(const RunCodes& codes) {
  CodePlaces places{};
  for (std::size_t i = 0; i < codes.size(); ++i) places[codes[i]] = static_cast<std::uint8_t>(i + 1);
  return places;
}

constexpr std::array<CodePlaces, 2> kPlaces = {PlacesOf(kWhiteCodes), PlacesOf(kBlackCodes)};

class Decoder {
 public:
  Decoder(ByteSpan stored, std::uint32_t width) : stored_(stored), width_(width) {}

  bool DecodeRow(const TiffSegmentFormat& format, std::span<std::uint8_t> row) {
    above_.swap(changes_);
    changes_.clear();
    bool uses_row_above = format.compression == TiffCompression::kGroup4;
    if (format.compression == TiffCompression::kRunLengths) at_ = (at_ + 7) / 8 * 8;
    if (format.compression == TiffCompression::kGroup3) {
      SkipEndOfLine();
      uses_row_above = format.has_two_dimensions && Bit() == 0;
    }
    if (uses_row_above) {
      ReadChanges();
    } else {
      for (std::int64_t x = 0; x < width_ && !failed_;) x = AddChange(x + ReadRun());
    }
    for (std::size_t i = 0; i < changes_.size(); i += 2) {
      for (std::int64_t x = changes_[i]; x < ChangeAt(changes_, i + 1); ++x)
        row[static_cast<std::size_t>(x / 8)] |= static_cast<std::uint8_t>(0x80U >> x % 8);
    }
    return !failed_;
  }

 private:
  /// Past the end of the data, this fails and gives ones.
  unsigned Bit() {
    failed_ |= at_ / 8 >= stored_.size();
    if (failed_) return 1;
    const std::size_t at = at_++;
    return unsigned{stored_[at / 8]} >> (7 - at % 8) & 1U;
  }

  /// Takes the zeros up to and including the next 1, and returns how many there were.
  std::size_t CountZeros() {
    std::size_t count = 0;
    while (Bit() == 0) ++count;
    return count;
  }

  void SkipEndOfLine() {
    const std::size_t start = at_;
    if (CountZeros() < 11) at_ = start;
  }

  /// Reads the length of a run of the colour that follows the last change.
  std::int64_t ReadRun() {
    const CodePlaces& places = kPlaces[changes_.size() % 2];
    std::int64_t length = 0;
    for (std::size_t code = 1; !failed_;) {
      code = code << 1U | Bit();
      failed_ |= code >= places.size();
      if (failed_ || places[code] == 0) continue;
      const int place = places[code] - 1;
      if (place < 64) return length + place;
      length += 64 * (place - 63);
      code = 1;
    }
    return 0;
  }

  std::int64_t ChangeAt(const std::vector<std::int64_t>& changes, std::size_t index) const {
    return index < changes.size() ? changes[index] : width_;
  }

  std::int64_t AddChange(std::int64_t x) {
    failed_ |=
        x > width_ || x < (changes_.empty() ? 0 : changes_.back()) || std::ssize(changes_) > width_ + 2;
    if (!failed_) changes_.push_back(x);
    return x;
  }

  /// The number of zeros that start a code tells its mode.
  void ReadChanges() {
    constexpr std::array<int, 6> kDistances = {0, 1, 0, 0, 2, 3};
    constexpr std::size_t kTwoRuns = 2;
    constexpr std::size_t kPass = 3;
    std::size_t passed = 0;
    for (std::int64_t x = -1; x < width_ && !failed_;) {
      while (passed < above_.size() && above_[passed] <= x) ++passed;
      // This is the next change in the row above that leads away from the present colour.
      const std::size_t next = passed + (passed + changes_.size()) % 2;
      const std::size_t mode = CountZeros();
      if (mode == kTwoRuns) {
        x = AddChange(std::max<std::int64_t>(x, 0) + ReadRun());
        x = AddChange(x + ReadRun());
      } else if (mode == kPass) {
        x = ChangeAt(above_, next + 1);
      } else if (mode < kDistances.size()) {
        x = AddChange(ChangeAt(above_, next) +
                      (mode > 0 && Bit() == 0 ? -kDistances[mode] : kDistances[mode]));
      } else {
        failed_ = true;
      }
    }
  }

  ByteSpan stored_;
  std::int64_t width_;
  std::size_t at_ = 0;  ///< It counts bits.
  bool failed_ = false;
  std::vector<std::int64_t> changes_;  ///< The columns at which this row changes colour, in order.
  std::vector<std::int64_t> above_;
};

}  // namespace
}  // namespace fax

bool UnpackFax(const TiffSegmentFormat& format, ByteSpan stored, std::span<std::uint8_t> out) {
  fax::Decoder decoder(stored, format.size.width);
  for (; !out.empty(); out = out.subspan(format.RowSize())) {
    if (!decoder.DecodeRow(format, out.first(format.RowSize()))) return false;
  }
  return true;
}

}  // namespace galley
