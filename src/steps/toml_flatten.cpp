#include "steps/toml_flatten.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <charconv>
#include <iterator>

#include "steps/toml_text.h"

namespace galley {
namespace {

/// Every stand-in starts with this. A key of the user's that does too gets a stand-in itself.
constexpr char kStandInMark = '!';

class TomlFlattener {
 public:
  explicit TomlFlattener(std::string_view text) : text_(text) { flat_.text.reserve(text.size()); }

  FlatToml Run() && {
    while (flat_.is_complete && at_ < text_.size()) Step();
    flat_.text += text_.substr(copied_);
    return std::move(flat_);
  }

 private:
  /// Passes one comment, key, header or string, or else one character.
  void Step() {
    const char letter = text_[at_];
    const bool is_blank = letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    if (letter == '#') {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else if (expects_key_ && !is_blank && letter != '}') {
      expects_key_ = false;
      flat_.is_complete = letter == '[' && open_brackets_.empty() ? TakeHeader() : TakeKey();
    } else if (letter == '"' || letter == '\'') {
      at_ = EndOfTomlString(text_, at_) + 1;
    } else {
      FollowPunctuation(letter);
      ++at_;
    }
  }

  /// A key comes at the start of a line outside all brackets, and after `{` or `,` in an inline table.
  void FollowPunctuation(char letter) {
    if (letter == '[' || letter == '{') {
      open_brackets_.push_back(letter);
      expects_key_ = letter == '{';
    } else if ((letter == ']' || letter == '}') && !open_brackets_.empty()) {
      open_brackets_.pop_back();
      expects_key_ = false;
    } else if (letter == ',') {
      expects_key_ = open_brackets_.ends_with('{');
    } else if (letter == '\n' && open_brackets_.empty()) {
      expects_key_ = true;
    }
  }

  /// False if the header is malformed.
  bool TakeHeader() {
    const std::size_t start = at_++;
    const bool is_array = Skip("[");
    if (!ReadTomlKey(text_, at_, names_) || !Skip(is_array ? "]]" : "]")) return false;
    ReplaceFrom(start, is_array ? TomlPath::Form::kArrayHeader : TomlPath::Form::kTableHeader);
    return true;
  }

  /// False if the key is malformed.
  bool TakeKey() {
    const std::size_t start = at_;
    if (!ReadTomlKey(text_, at_, names_) || !text_.substr(at_).starts_with('=')) return false;
    if (names_.size() > 1 || names_.front().starts_with(kStandInMark))
      ReplaceFrom(start, TomlPath::Form::kKey);
    return true;
  }

  bool Skip(std::string_view expected) {
    if (!text_.substr(at_).starts_with(expected)) return false;
    at_ += expected.size();
    return true;
  }

  /// Puts a stand-in in the place of the key or header that starts at `start` and has just been read.
  void ReplaceFrom(std::size_t start, TomlPath::Form form) {
    assert(copied_ <= start && start < at_ && !names_.empty());
    const bool is_header = form != TomlPath::Form::kKey;
    flat_.text += text_.substr(copied_, start - copied_);
    fmt::format_to(std::back_inserter(flat_.text), "{}'{}{:08x}'{}", is_header ? "[" : "", kStandInMark,
                   flat_.paths.size(), is_header ? "]" : "");
    flat_.paths.push_back({form, names_});
    copied_ = at_;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t copied_ = 0;  ///< The text before this position is in `flat_` already.
  std::string open_brackets_;
  bool expects_key_ = true;
  std::vector<std::string> names_;
  FlatToml flat_;
};

}  // namespace

FlatToml FlattenToml(std::string_view text) {
  return TomlFlattener(text).Run();
}

std::optional<std::size_t> IndexOfStandIn(std::string_view key) {
  if (!key.starts_with(kStandInMark)) return std::nullopt;
  std::size_t index = 0;
  [[maybe_unused]] const auto [end, error] =
      std::from_chars(key.data() + 1, key.data() + key.size(), index, 16);
  assert(error == std::errc() && end == key.data() + key.size());
  return index;
}

}  // namespace galley
