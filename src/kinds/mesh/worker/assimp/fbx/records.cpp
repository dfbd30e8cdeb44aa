#include "kinds/mesh/worker/assimp/fbx/records.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "base/byte_io.h"
#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/worker/assimp/fbx/header.h"
#include "steps/input_limits.h"

namespace galley::fbx {
namespace {

constexpr std::size_t kFirstRecordOffset = 27;
constexpr std::uint32_t kFirstWideVersion = 7500;
constexpr std::uint64_t kBestDeflateRatio = 1032;
constexpr std::string_view kBlanks = " \t\r\n";

Value IntegerValue(std::int64_t number) {
  return {'L', number, static_cast<double>(number)};
}

Value RealValue(double number) {
  return {'D', number > -1e18 && number < 1e18 ? static_cast<std::int64_t>(number) : 0, number};
}

std::size_t ItemSize(const Value& array) {
  if (array.type == 'b' || array.type == 'c') return 1;
  return array.type == 'd' || array.type == 'l' ? 8 : 4;
}

Value ValueOfWord(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const char* end = word.data() + word.size();
  std::int64_t integer = 0;
  if (const auto read = std::from_chars(word.data(), end, integer); read.ptr == end && read.ec == std::errc())
    return IntegerValue(integer);
  double real = 0;
  return std::from_chars(word.data(), end, real).ptr == end ? RealValue(real) : Value{.bytes = word};
}

/// What a file asks of the limits, as far as it has been read.
struct FileNeeds {
  std::uint32_t depth = 0;
  std::uint64_t inflated = 0;
  std::uint64_t vertices = 0;

  /// False if the stack may not hold another level.
  bool GoBelow(std::uint32_t level) {
    depth = std::max(depth, level + 1);
    return level < kMostNesting;
  }

  void Count(const Record& record) {
    for (const Value& value : record.values) {
      const auto length = static_cast<std::uint64_t>(value.integer);
      if (value.is_deflated) inflated += length * ItemSize(value);
      if (record.name == "Vertices" && value.type == 'd') vertices = std::max(vertices, length / 3);
    }
  }

  Status Check(JobContext& context) const {
    GALLEY_TRY(context.CheckLimit(Limit::kNesting, depth));
    GALLEY_TRY(context.CheckLimit(Limit::kVertices, vertices));
    return context.CheckLimit(Limit::kUnpackedBytes, inflated);
  }
};

class BinaryParser {
 public:
  BinaryParser(ByteSpan file, bool is_wide, FileNeeds& needs)
      : file_(file), is_wide_(is_wide), needs_(needs) {}

  /// A list ends with a record of zeros, though within a record that may be left out.
  bool ReadChildren(Record& parent, std::uint64_t parent_end, std::uint32_t depth) {
    while (depth == 0 || at_ < parent_end) {
      const std::uint64_t end = TakeOffset();
      const std::uint64_t count = TakeOffset();
      TakeOffset();
      Record record{TakeText(Take<std::uint8_t>())};
      if (failed_ || end == 0) break;
      for (std::uint64_t i = 0; i < count && !failed_; ++i) record.values.push_back(TakeValue());
      if (failed_ || end < at_ || end > parent_end || !needs_.GoBelow(depth) ||
          !ReadChildren(record, end, depth + 1))
        return false;
      at_ = end;
      needs_.Count(record);
      parent.children.push_back(std::move(record));
    }
    return !failed_ && at_ <= parent_end;
  }

  std::size_t Position() const { return at_; }

 private:
  std::string_view TakeText(std::size_t size) {
    failed_ = failed_ || !InBounds(at_, size, file_.size());
    return failed_ ? std::string_view() : AsText(file_.subspan(std::exchange(at_, at_ + size), size));
  }

  template <typename T>
  T Take() {
    const std::string_view bytes = TakeText(sizeof(T));
    return failed_ ? T() : LoadAt<T>(AsBytes(bytes), 0);
  }

  std::uint64_t TakeOffset() { return is_wide_ ? Take<std::uint64_t>() : Take<std::uint32_t>(); }

  Value TakeValue() {
    const char type = Take<char>();
    if (type == 'B' || type == 'C') return IntegerValue(Take<std::uint8_t>());
    if (type == 'Y') return IntegerValue(Take<std::int16_t>());
    if (type == 'I') return IntegerValue(Take<std::int32_t>());
    if (type == 'L') return IntegerValue(Take<std::int64_t>());
    if (type == 'F') return RealValue(Take<float>());
    if (type == 'D') return RealValue(Take<double>());
    if (type == 'S' || type == 'R') return {.bytes = TakeText(Take<std::uint32_t>())};
    failed_ = failed_ || std::string_view("bcdfil").find(type) == std::string_view::npos;
    Value array{type, Take<std::uint32_t>()};
    array.is_deflated = Take<std::uint32_t>() != 0;
    array.bytes = TakeText(Take<std::uint32_t>());
    return array;
  }

  ByteSpan file_;
  bool is_wide_;
  FileNeeds& needs_;
  std::size_t at_ = kFirstRecordOffset;
  bool failed_ = false;
};

class TextParser {
 public:
  TextParser(std::string_view text, FileNeeds& needs) : rest_(text), needs_(needs) {}

  bool ReadChildren(Record& parent, std::uint32_t depth) {
    for (SkipBlanks(); !rest_.empty(); SkipBlanks()) {
      if (Accept('}')) return depth > 0;
      Record& record = parent.children.emplace_back(Record{TakeWord()});
      if (!Accept(':') || !ReadValues(record)) return false;
      if (Accept('{') && (!needs_.GoBelow(depth) || !ReadChildren(record, depth + 1))) return false;
    }
    return depth == 0;
  }

  std::size_t Left() const { return rest_.size(); }

 private:
  std::string_view Take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view TakeWord() { return Take(rest_.find_first_of(" \t\r\n,:;{}\"")); }

  void SkipBlanks() {
    for (Take(rest_.find_first_not_of(kBlanks)); rest_.starts_with(';');
         Take(rest_.find_first_not_of(kBlanks)))
      Take(rest_.find('\n'));
  }

  bool Accept(char mark) {
    SkipBlanks();
    return rest_.starts_with(mark) && !Take(1).empty();
  }

  bool ReadValues(Record& record) {
    while (true) {
      if (Accept(',')) continue;
      if (Accept('"')) {
        record.values.push_back({.bytes = Take(rest_.find('"'))});
        if (!Accept('"')) return false;
      } else if (Accept('*')) {
        Take(rest_.find('{'));
        std::string_view items = Take(rest_.find('}'));
        items.remove_prefix(std::min(items.find(':'), items.size()));
        record.values.push_back({.type = '*', .bytes = items});
        return Accept('}');
      } else {
        const std::string_view before = rest_;
        const std::string_view word = TakeWord();
        if (word.empty() || rest_.starts_with(':')) {
          rest_ = before;
          return true;
        }
        record.values.push_back(ValueOfWord(word));
      }
    }
  }

  std::string_view rest_;
  FileNeeds& needs_;
};

Bytes ArrayBytes(const Value& array, std::size_t item_size) {
  const std::uint64_t size = static_cast<std::uint64_t>(array.integer) * item_size;
  const ByteSpan stored = AsBytes(array.bytes);
  if (!array.is_deflated) return size == stored.size() ? Bytes(stored.begin(), stored.end()) : Bytes();
  if (size > stored.size() * kBestDeflateRatio) return {};
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  Bytes bytes(size);
  const bool is_whole =
      inflater && libdeflate_zlib_decompress(inflater.get(), stored.data(), stored.size(), bytes.data(),
                                             bytes.size(), nullptr) == LIBDEFLATE_SUCCESS;
  return is_whole ? bytes : Bytes();
}

template <typename Number>
std::vector<Number> ReadArray(const Value& array, Number Value::*member) {
  std::vector<Number> numbers;
  if (array.type == '*') {
    constexpr std::string_view kSeparators = " \t\r\n,:";
    const std::string_view text = array.bytes;
    for (std::size_t at = text.find_first_not_of(kSeparators); at != std::string_view::npos;) {
      const std::size_t end = text.find_first_of(kSeparators, at);
      numbers.push_back(ValueOfWord(text.substr(at, end - at)).*member);
      at = text.find_first_not_of(kSeparators, end);
    }
  } else if (std::string_view("dfil").find(array.type) != std::string_view::npos) {
    const std::size_t item_size = ItemSize(array);
    const Bytes bytes = ArrayBytes(array, item_size);
    for (std::size_t at = 0; at < bytes.size(); at += item_size) {
      const Value item = array.type == 'd'   ? RealValue(LoadAt<double>(bytes, at))
                         : array.type == 'f' ? RealValue(LoadAt<float>(bytes, at))
                         : array.type == 'l' ? IntegerValue(LoadAt<std::int64_t>(bytes, at))
                                             : IntegerValue(LoadAt<std::int32_t>(bytes, at));
      numbers.push_back(item.*member);
    }
  }
  return numbers;
}

Error CutShort(const std::string& place) {
  return Invalid("the FBX file is damaged or cut short" + place, "export the model again");
}

}  // namespace

const Record& Record::Child(std::string_view child) const {
  static const Record none;
  const auto found = std::ranges::find(children, child, &Record::name);
  return found != children.end() ? *found : none;
}

const Value& Record::At(std::size_t index) const {
  static const Value none;
  return index < values.size() ? values[index] : none;
}

std::vector<double> Record::Reals() const {
  return ReadArray(At(0), &Value::real);
}

std::vector<std::int64_t> Record::Integers() const {
  return ReadArray(At(0), &Value::integer);
}

Result<Record> ParseRecords(ByteSpan file, JobContext& context) {
  GALLEY_ASSIGN(const std::uint32_t version, CheckHeader(file));
  const std::string_view text = WithoutBom(AsText(file));
  Record root;
  FileNeeds needs;
  std::string damage;
  if (AsText(file).starts_with("Kaydara")) {
    BinaryParser parser(file, version >= kFirstWideVersion, needs);
    if (!parser.ReadChildren(root, file.size(), 0)) damage = fmt::format(", at byte {}", parser.Position());
  } else if (TextParser parser(text, needs); !parser.ReadChildren(root, 0)) {
    damage = fmt::format(", at line {}",
                         std::ranges::count(text.substr(0, text.size() - parser.Left()), '\n') + 1);
  }
  GALLEY_TRY(needs.Check(context));
  if (!damage.empty()) return CutShort(damage);
  if (root.Child("Connections").name.empty()) return CutShort(": it has no Connections section");
  return root;
}

}  // namespace galley::fbx
