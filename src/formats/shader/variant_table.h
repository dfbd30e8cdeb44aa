// A shader's keywords, its rules, and the keys of its cooked variants: the bytes behind VariantList.
//
// A key is a number with one digit for each keyword, the first keyword's being the lowest. A digit is the
// index of a value, so zero is the default variant.
#pragma once

#include <optional>

#include "base/pieces.h"
#include "formats/record_table.h"
#include "galley/shader_view.h"

namespace galley {
namespace variant_layout {

inline constexpr std::uint32_t kMostValues = 64;

struct Keyword {
  ByteTable name;
  RecordTable<ByteTable> values;
  std::uint64_t stride = 1;  ///< What a key gains when this keyword's digit rises by one.
};

struct Condition {
  std::uint64_t values = 0;  ///< A bit for each that meets it.
  std::uint32_t keyword = 0;
  std::uint32_t unused = 0;
};

/// Where all its conditions hold, its keywords take their defaults. With no keywords, it excludes the
/// combination.
struct Rule {
  RecordTable<Condition> conditions;
  RecordTable<std::uint32_t> keywords;
};

struct Header {
  FormatTag tag = {{'G', 'V', 'A', 'R'}, 1};
  std::uint32_t file_size = 0;
  RecordTable<Keyword> keywords;
  RecordTable<Rule> rules;
  RecordTable<VariantKey> keys;  ///< Rising.
};

static_assert(sizeof(Keyword) == 24 && sizeof(Condition) == 16 && sizeof(Rule) == 16 && sizeof(Header) == 36);

}  // namespace variant_layout

/// Calls `visit(name, value)` for each of "A=1,B=2". A piece with no `=` has an empty value.
void ForEachKeyword(std::string_view keywords, const auto& visit) {
  ForEachPiece(keywords, ',', [&](std::string_view piece) {
    const std::string_view name = piece.substr(0, piece.find('='));
    visit(name, piece.substr(std::min(piece.size(), name.size() + 1)));
  });
}

/// Refers to its bytes, and never allocates.
class VariantTable {
 public:
  static Result<VariantTable> Open(ByteSpan bytes);

  /// On bytes that Open has passed.
  explicit VariantTable(ByteSpan bytes) : bytes_(bytes), header_(LoadAt<variant_layout::Header>(bytes, 0)) {}

  std::uint32_t KeywordCount() const { return header_.keywords.count; }
  std::string_view Name(std::uint32_t keyword) const { return AsText(At(keyword).name.In(bytes_)); }
  std::uint32_t ValueCount(std::uint32_t keyword) const { return At(keyword).values.count; }
  std::string_view Value(std::uint32_t keyword, std::uint32_t digit) const {
    return AsText(At(keyword).values.At(bytes_, digit).In(bytes_));
  }
  std::optional<std::uint32_t> FindKeyword(std::string_view name) const;
  std::optional<std::uint32_t> FindValue(std::uint32_t keyword, std::string_view value) const;

  std::uint32_t Digit(VariantKey key, std::uint32_t keyword) const;
  VariantKey WithDigit(VariantKey key, std::uint32_t keyword, std::uint32_t digit) const;
  std::optional<VariantKey> KeyOf(std::string_view keywords, VariantKey base = VariantKey::kDefault) const;

  /// How many combinations there are before any rule.
  std::uint64_t Combinations() const;

  VariantKey Collapsed(VariantKey key) const;

  /// Of a key that is collapsed.
  bool IsExcluded(VariantKey key) const;

  std::uint32_t KeyCount() const { return header_.keys.count; }
  VariantKey KeyAt(std::uint32_t index) const { return header_.keys.At(bytes_, index); }
  std::optional<std::uint32_t> Find(VariantKey key) const;

 private:
  variant_layout::Keyword At(std::uint32_t keyword) const { return header_.keywords.At(bytes_, keyword); }
  bool Holds(const variant_layout::Rule& rule, VariantKey key) const;

  ByteSpan bytes_;
  variant_layout::Header header_;
};

}  // namespace galley
