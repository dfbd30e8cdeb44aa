#include "kinds/mesh/fbx/values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>

namespace galley::mesh::fbx {
namespace {

Value IntegerValue(std::int64_t number) {
  return {.type = Value::Type::kNumber, .integer = number, .real = static_cast<double>(number)};
}

std::int64_t WholePart(double number) {
  return number > -9e18 && number < 9e18 ? static_cast<std::int64_t>(number) : 0;
}

Value RealValue(double number) {
  return {.type = Value::Type::kNumber, .integer = WholePart(number), .real = number};
}

template <typename Number>
bool ParseWord(std::string_view word, Number& number) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const char* end = word.data() + word.size();
  const std::from_chars_result read = std::from_chars(word.data(), end, number);
  return read.ptr == end && read.ec == std::errc();
}

bool IsSeparator(char c) {
  return static_cast<unsigned char>(c) <= ' ' || c == ',';
}

bool EndsWord(char c) {
  return IsSeparator(c) || c == ':' || c == ';' || c == '{' || c == '}' || c == '"';
}

}  // namespace

std::int64_t Value::Integer() const {
  if (type != Type::kWord) return type == Type::kNumber ? integer : 0;
  if (std::int64_t number = 0; ParseWord(bytes, number)) return number;
  // Some exporters write ids that need all 64 bits.
  if (std::uint64_t number = 0; ParseWord(bytes, number)) return static_cast<std::int64_t>(number);
  return WholePart(Real());
}

double Value::Real() const {
  double number = real;
  return type != Type::kWord || ParseWord(bytes, number) ? number : std::numeric_limits<double>::quiet_NaN();
}

std::size_t Value::ItemSize() const {
  if (item_code == 'b' || item_code == 'c') return 1;
  return item_code == 'd' || item_code == 'l' ? 8 : 4;
}

std::string_view ValueCursor::TakeBytes(std::uint64_t size) {
  if (size > rest_.size()) failed_ = true;
  if (failed_) return {};
  const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(size));
  rest_.remove_prefix(taken.size());
  return taken;
}

template <typename Number>
Number ValueCursor::Take() {
  std::array<char, sizeof(Number)> bytes{};
  std::ranges::copy(TakeBytes(bytes.size()), bytes.begin());
  if (syntax_ == Syntax::kBigEndian) std::ranges::reverse(bytes);
  return std::bit_cast<Number>(bytes);
}

template std::uint8_t ValueCursor::Take();
template std::uint32_t ValueCursor::Take();
template std::uint64_t ValueCursor::Take();

Value ValueCursor::NextInBinary() {
  if (rest_.empty() || failed_) return {};
  const char code = Take<char>();
  if (code == 'B' || code == 'C' || code == 'Z') return IntegerValue(Take<std::uint8_t>());
  if (code == 'Y') return IntegerValue(Take<std::int16_t>());
  if (code == 'I') return IntegerValue(Take<std::int32_t>());
  if (code == 'L') return IntegerValue(Take<std::int64_t>());
  if (code == 'F') return RealValue(Take<float>());
  if (code == 'D') return RealValue(Take<double>());
  if (code == 'S' || code == 'R')
    return {.type = Value::Type::kString, .bytes = TakeBytes(Take<std::uint32_t>())};
  failed_ = std::string_view("bcdfil").find(code) == std::string_view::npos;
  Value array{.type = Value::Type::kArray, .item_code = code, .integer = Take<std::uint32_t>()};
  array.is_deflated = Take<std::uint32_t>() != 0;
  array.bytes = TakeBytes(Take<std::uint32_t>());
  return failed_ ? Value() : array;
}

void ValueCursor::SkipSeparators() {
  while (!rest_.empty()) {
    if (rest_.front() == ';') {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else if (IsSeparator(rest_.front())) {
      rest_.remove_prefix(1);
    } else {
      break;
    }
  }
}

std::string_view ValueCursor::TakeWord() {
  SkipSeparators();
  std::size_t size = 0;
  while (size < rest_.size() && !EndsWord(rest_[size])) ++size;
  return TakeBytes(size);
}

bool ValueCursor::Accept(char mark) {
  SkipSeparators();
  return rest_.starts_with(mark) && !TakeBytes(1).empty();
}

/// Returns what comes before the next `mark`, and takes the mark too.
std::string_view ValueCursor::TakeThrough(char mark) {
  const std::string_view before = TakeBytes(rest_.find(mark));
  TakeBytes(1);
  return before;
}

Value ValueCursor::NextInText() {
  if (Accept('"')) return {.type = Value::Type::kString, .bytes = TakeThrough('"')};
  const std::string_view before = rest_;
  const std::string_view word = TakeWord();
  if (word.empty() || rest_.starts_with(':')) {
    rest_ = before;
    return {};
  }
  if (!word.starts_with('*')) return {.type = Value::Type::kWord, .bytes = word};

  // An array is written as "*3 { a: 1,2,3 }".
  Value array{.type = Value::Type::kArray};
  failed_ = !ParseWord(word.substr(1), array.integer) || array.integer < 0 || !Accept('{');
  array.bytes = TakeThrough('}');
  if (const std::size_t colon = array.bytes.find(':'); colon != std::string_view::npos)
    array.bytes.remove_prefix(colon + 1);
  return failed_ ? Value() : array;
}

}  // namespace galley::mesh::fbx
