// The values of an FBX record. They stay in the file until they are asked for.
#pragma once

#include <cstdint>
#include <string_view>

namespace galley::mesh::fbx {

enum class Syntax : std::uint8_t { kText, kLittleEndian, kBigEndian };

struct Value {
  enum class Type : std::uint8_t {
    kNone,
    kNumber,  ///< A number in a binary file.
    kWord,    ///< A number or a letter in a text file.
    kString,
    kArray,
  };

  Type type = Type::kNone;
  char item_code = 0;  ///< The letter by which a binary file says what an array holds.
  bool is_deflated = false;
  std::int64_t integer = 0;  ///< A binary number, or an array's length.
  double real = 0;
  std::string_view bytes;  ///< The content of a word, a string or an array.

  explicit operator bool() const { return type != Type::kNone; }

  /// Both give 0 for a string or for no value. A word that is no number, such as "1.#INF", is NaN as a real.
  std::int64_t Integer() const;
  double Real() const;

  /// Returns a value that is one letter, which a binary file stores as a number.
  char Letter() const { return bytes.empty() ? static_cast<char>(integer) : bytes.front(); }

  /// Returns the size of each item of a binary array.
  std::size_t ItemSize() const;
};

/// Reads a record's values in order. In text it stops before the next record's name, or before a brace.
class ValueCursor {
 public:
  ValueCursor(std::string_view values, Syntax syntax) : rest_(values), syntax_(syntax) {}

  /// Returns no value at the end, and after a failure.
  Value Next() { return syntax_ == Syntax::kText ? NextInText() : NextInBinary(); }

  /// Takes one number of a binary file, or 0 if the file ends first.
  template <typename Number>
  Number Take();
  std::string_view TakeBytes(std::uint64_t size);

  /// Takes one word of a text file, after any blanks, commas and comments.
  std::string_view TakeWord();

  /// Takes `mark` if it comes next in a text file.
  bool Accept(char mark);

  bool Failed() const { return failed_; }
  std::string_view Rest() const { return rest_; }

 private:
  Value NextInText();
  Value NextInBinary();
  void SkipSeparators();
  std::string_view TakeThrough(char mark);

  std::string_view rest_;
  Syntax syntax_;
  bool failed_ = false;
};

}  // namespace galley::mesh::fbx
