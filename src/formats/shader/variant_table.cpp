#include "formats/shader/variant_table.h"

#include <cassert>

#include "formats/table_budget.h"

namespace galley {
namespace {

constexpr std::string_view kVariantList = "list of variants";

bool KeywordsAreValid(ByteSpan bytes, const variant_layout::Header& header) {
  std::uint64_t stride = 1;
  return header.keywords.AllAre(bytes, [&](const variant_layout::Keyword& keyword) {
    const std::uint32_t count = keyword.values.count;
    if (count == 0 || count > variant_layout::kMostValues || keyword.stride != stride ||
        stride > UINT64_MAX / count)
      return false;
    stride *= count;
    return keyword.name.FitsIn(bytes) &&
           keyword.values.AllAre(bytes, [&](ByteTable value) { return value.FitsIn(bytes); });
  });
}

bool RulesAreValid(ByteSpan bytes, const variant_layout::Header& header) {
  const auto is_keyword = [&](std::uint32_t index) { return index < header.keywords.count; };
  TableBudget budget(bytes);
  return header.rules.AllAre(bytes, [&](const variant_layout::Rule& rule) {
    return budget.Spend(rule.keywords) && budget.Spend(rule.conditions) &&
           rule.keywords.AllAre(bytes, is_keyword) &&
           rule.conditions.AllAre(
               bytes, [&](const variant_layout::Condition& each) { return is_keyword(each.keyword); });
  });
}

}  // namespace

Result<VariantTable> VariantTable::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<variant_layout::Header>(bytes, kVariantList));
  if (!KeywordsAreValid(bytes, header) || !RulesAreValid(bytes, header) || !header.keys.FitsIn(bytes))
    return DamagedFile(kVariantList);
  return VariantTable(bytes);
}

std::optional<std::uint32_t> VariantTable::FindKeyword(std::string_view name) const {
  for (std::uint32_t keyword = 0; keyword < KeywordCount(); ++keyword) {
    if (Name(keyword) == name) return keyword;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> VariantTable::FindValue(std::uint32_t keyword, std::string_view value) const {
  for (std::uint32_t digit = 0; digit < ValueCount(keyword); ++digit) {
    if (Value(keyword, digit) == value) return digit;
  }
  return std::nullopt;
}

std::uint32_t VariantTable::Digit(VariantKey key, std::uint32_t keyword) const {
  return static_cast<std::uint32_t>(static_cast<std::uint64_t>(key) / At(keyword).stride %
                                    ValueCount(keyword));
}

VariantKey VariantTable::WithDigit(VariantKey key, std::uint32_t keyword, std::uint32_t digit) const {
  assert(digit < ValueCount(keyword));
  const std::uint64_t stride = At(keyword).stride;
  return VariantKey{static_cast<std::uint64_t>(key) - Digit(key, keyword) * stride + digit * stride};
}

std::optional<VariantKey> VariantTable::KeyOf(std::string_view keywords, VariantKey base) const {
  bool is_known = true;
  ForEachKeyword(keywords, [&](std::string_view name, std::string_view value) {
    const std::optional<std::uint32_t> keyword = FindKeyword(name);
    if (!keyword) return;
    const std::optional<std::uint32_t> digit = FindValue(*keyword, value);
    is_known = is_known && digit;
    base = WithDigit(base, *keyword, digit.value_or(0));
  });
  return is_known ? std::optional(base) : std::nullopt;
}

std::uint64_t VariantTable::Combinations() const {
  return KeywordCount() == 0 ? 1 : At(KeywordCount() - 1).stride * ValueCount(KeywordCount() - 1);
}

bool VariantTable::Holds(const variant_layout::Rule& rule, VariantKey key) const {
  return rule.conditions.AllAre(bytes_, [&](const variant_layout::Condition& condition) {
    return (condition.values >> Digit(key, condition.keyword) & 1U) != 0;
  });
}

VariantKey VariantTable::Collapsed(VariantKey key) const {
  // One rule may make an earlier one hold. Each pass that changes anything zeroes a digit.
  for (std::optional<VariantKey> before; before != key;) {
    before = key;
    for (std::uint32_t index = 0; index < header_.rules.count; ++index) {
      const variant_layout::Rule rule = header_.rules.At(bytes_, index);
      if (!Holds(rule, key)) continue;
      for (std::uint32_t i = 0; i < rule.keywords.count; ++i)
        key = WithDigit(key, rule.keywords.At(bytes_, i), 0);
    }
  }
  return key;
}

bool VariantTable::IsExcluded(VariantKey key) const {
  return !header_.rules.AllAre(
      bytes_, [&](const variant_layout::Rule& rule) { return rule.keywords.count > 0 || !Holds(rule, key); });
}

std::optional<std::uint32_t> VariantTable::Find(VariantKey key) const {
  key = Collapsed(key);
  const std::uint32_t index = header_.keys.LowerBound(bytes_, [&](VariantKey each) { return each < key; });
  return index < KeyCount() && KeyAt(index) == key ? std::optional(index) : std::nullopt;
}

Result<VariantList> VariantList::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const VariantTable table, VariantTable::Open(bytes));
  if (table.KeyCount() == 0 || table.KeyAt(0) != VariantKey::kDefault) return DamagedFile(kVariantList);
  return VariantList(bytes);
}

std::uint32_t VariantList::KeywordCount() const {
  return VariantTable(bytes_).KeywordCount();
}

std::string_view VariantList::KeywordName(std::uint32_t keyword) const {
  return VariantTable(bytes_).Name(keyword);
}

std::string_view VariantList::ValueIn(VariantKey key, std::uint32_t keyword) const {
  const VariantTable table(bytes_);
  return table.Value(keyword, table.Digit(key, keyword));
}

std::optional<VariantKey> VariantList::KeyOf(std::string_view keywords, VariantKey base) const {
  return VariantTable(bytes_).KeyOf(keywords, base);
}

std::uint32_t VariantList::Count() const {
  return VariantTable(bytes_).KeyCount();
}

VariantKey VariantList::KeyAt(std::uint32_t index) const {
  return VariantTable(bytes_).KeyAt(index);
}

std::optional<std::uint32_t> VariantList::Find(VariantKey key) const {
  return VariantTable(bytes_).Find(key);
}

}  // namespace galley
