#include "kinds/mesh/fbx/records.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/classic/lines.h"
#include "steps/input_limits.h"

namespace galley::mesh::fbx {
namespace {

constexpr std::string_view kBinaryMagic = "Kaydara FBX Binary";
constexpr std::uint32_t kOldestVersion = 6100;
constexpr std::uint32_t kFirstWideVersion = 7500;  // From this version on, offsets take 64 bits.

/// What a file asks of the limits, as far as it has been read.
struct FileNeeds {
  std::uint32_t depth = 0;
  std::uint64_t inflated = 0;
  std::uint64_t vertices = 0;

  /// Returns false if the stack may not hold another level.
  bool GoBelow(std::uint32_t level) {
    depth = std::max(depth, level + 1);
    return level < kMostNesting;
  }

  /// Takes the cursor past the values of a record, and returns false if they are damaged.
  bool CountValues(std::string_view name, ValueCursor& cursor) {
    while (const Value value = cursor.Next()) {
      if (value.type != Value::Type::kArray) continue;
      const auto length = static_cast<std::uint64_t>(value.integer);
      if (value.is_deflated) inflated += length * value.ItemSize();
      if (name == "Vertices") vertices = std::max(vertices, length / 3);
    }
    return !cursor.Failed();
  }

  Status Check(JobContext& context) const {
    GALLEY_TRY(context.CheckLimit(Limit::kNesting, depth));
    GALLEY_TRY(context.CheckLimit(Limit::kVertices, vertices));
    return context.CheckLimit(Limit::kUnpackedBytes, inflated);
  }
};

class RecordParser {
 public:
  /// `records` is the end of `file`, from its first record on.
  RecordParser(std::string_view file, std::string_view records, Syntax syntax, bool is_wide)
      : file_(file), cursor_(records, syntax), syntax_(syntax), is_wide_(is_wide) {}

  Status Parse(Record& root, JobContext& context) {
    const bool is_text = syntax_ == Syntax::kText;
    const bool is_whole = is_text ? ReadText(root, 0) : ReadBinary(root, file_.size(), 0);
    GALLEY_TRY(needs_.Check(context));
    if (is_whole) return {};
    return Invalid(fmt::format("the FBX file is damaged or cut short, at {} {}", is_text ? "line" : "byte",
                               is_text ? LineNumber() : Position()),
                   "export the model again");
  }

 private:
  std::size_t Position() const { return file_.size() - cursor_.Rest().size(); }

  std::size_t LineNumber() const {
    return static_cast<std::size_t>(std::ranges::count(file_.substr(0, Position()), '\n')) + 1;
  }

  std::uint64_t TakeOffset() {
    return is_wide_ ? cursor_.Take<std::uint64_t>() : cursor_.Take<std::uint32_t>();
  }

  /// A record starts with the offset of its end, the number and the size of its values, and its name. A list
  /// of records ends with one of zeros, which may be left out within another record.
  bool ReadBinary(Record& parent, std::uint64_t parent_end, std::uint32_t depth) {
    while (depth == 0 || Position() < parent_end) {
      const std::uint64_t end = TakeOffset();
      TakeOffset();
      const std::uint64_t size = TakeOffset();
      Record record{.name = cursor_.TakeBytes(cursor_.Take<std::uint8_t>()), .syntax = syntax_};
      if (cursor_.Failed() || end == 0) break;
      record.values = cursor_.TakeBytes(size);
      ValueCursor values = record.Values();
      if (cursor_.Failed() || end < Position() || end > parent_end ||
          !needs_.CountValues(record.name, values) || !needs_.GoBelow(depth) ||
          !ReadBinary(record, end, depth + 1))
        return false;
      cursor_.TakeBytes(end - Position());
      parent.children.push_back(std::move(record));
    }
    return !cursor_.Failed() && Position() <= parent_end;
  }

  bool ReadText(Record& parent, std::uint32_t depth) {
    while (!cursor_.Accept('}')) {
      if (cursor_.Rest().empty()) return depth == 0;
      Record& record = parent.children.emplace_back(Record{cursor_.TakeWord()});
      if (!cursor_.Accept(':')) return false;
      const std::size_t start = Position();
      if (!needs_.CountValues(record.name, cursor_)) return false;
      record.values = file_.substr(start, Position() - start);
      if (cursor_.Accept('{') && (!needs_.GoBelow(depth) || !ReadText(record, depth + 1))) return false;
    }
    return depth > 0;
  }

  std::string_view file_;
  ValueCursor cursor_;
  Syntax syntax_;
  bool is_wide_;
  FileNeeds needs_;
};

struct Header {
  Syntax syntax = Syntax::kText;
  std::uint32_t version = 0;  ///< It is 0 for a file that is not FBX.
  std::string_view records;
};

Header HeaderOf(std::string_view file) {
  if (file.starts_with(kBinaryMagic)) {
    constexpr std::size_t kByteOrderOffset = 22;
    if (file.size() <= kByteOrderOffset) return {};
    const Syntax syntax = file[kByteOrderOffset] != 0 ? Syntax::kBigEndian : Syntax::kLittleEndian;
    ValueCursor cursor(file.substr(kByteOrderOffset + 1), syntax);
    const auto version = cursor.Take<std::uint32_t>();
    return {syntax, version, cursor.Rest()};
  }
  constexpr std::string_view kKey = "FBXVersion:";
  const std::size_t key = file.find(kKey);
  if (key == std::string_view::npos) return {};
  const Value version = ValueCursor(file.substr(key + kKey.size()), Syntax::kText).Next();
  return {Syntax::kText, static_cast<std::uint32_t>(version.Integer()), WithoutBom(file)};
}

}  // namespace

const Record& Record::Child(std::string_view child) const {
  static const Record none;
  const auto found = std::ranges::find(children, child, &Record::name);
  if (found == children.end()) return none;
  found->is_read = true;
  return *found;
}

Value Record::At(std::size_t index) const {
  ValueCursor cursor = Values();
  for (; index > 0; --index) cursor.Next();
  return cursor.Next();
}

Result<File> ParseFile(ByteSpan file, JobContext& context) {
  const std::string_view text = AsText(file);
  GALLEY_TRY(classic::CheckNotUtf16(text));
  const Header header = HeaderOf(text);
  if (header.version == 0)
    return Invalid("this is not an FBX file, or it is cut short", "export the model again");
  if (header.version < kOldestVersion) {
    return Unsupported(
        fmt::format("the file is FBX {}, and only {} and later can be read", header.version, kOldestVersion),
        "export it again as FBX 2006 or later, or as glTF");
  }
  File parsed{header.version, {}};
  GALLEY_TRY(RecordParser(text, header.records, header.syntax, header.version >= kFirstWideVersion)
                 .Parse(parsed.root, context));
  if (!parsed.root.Child("Connections"))
    return Invalid("the FBX file is damaged or cut short: it has no Connections section",
                   "export the model again");
  return parsed;
}

}  // namespace galley::mesh::fbx
