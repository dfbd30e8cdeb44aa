// The code that edits TOML as text.
#include "fuzz/targets/checks.h"
#include "fuzz/targets/seeds.h"
#include "fuzz/targets/target.h"
#include "merge/merge.h"
#include "steps/toml_file.h"
#include "steps/toml_outline.h"

namespace galley::fuzz {
namespace {

/// The value alone must be valid, and have as many items as the outline finds in it.
void CheckOutlinedValue(std::string_view text, TextRange value) {
  const Result<toml::table> alone = ParseAnyToml("v = " + std::string(value.Of(text)));
  Require(static_cast<bool>(alone), "an outlined value is valid by itself");
  if (const toml::array* array = (*alone)["v"].as_array()) {
    const std::vector<TextRange> items = OutlineArray(text, value);
    Require(items.size() == array->size(), "an array's outline has each item");
    for (const TextRange item : items) CheckOutlinedValue(text, item);
  } else if ((*alone)["v"].is_table()) {
    for (const TomlEntry& member : OutlineInlineTable(text, value)) CheckOutlinedValue(text, member.value);
  }
}

bool RunTomlOutline(ByteSpan input) {
  const std::string_view text = AsText(input);
  const std::vector<TomlSection> sections = OutlineToml(text);
  const bool is_valid = static_cast<bool>(ParseAnyToml(text));
  std::size_t reached = 0;
  const auto reach = [&](std::initializer_list<std::size_t> places) {
    for (const std::size_t place : places) {
      Require(reached <= place && place <= text.size(),
              "an outline's ranges are in order, and within the text");
      reached = place;
    }
  };
  for (const TomlSection& section : sections) {
    reach({section.whole.begin, section.comments.end, section.header.begin, section.header.end});
    for (const TomlEntry& entry : section.entries) {
      reach({entry.comments.begin, entry.whole.begin, entry.value.begin, entry.value.end,
             entry.trailing_comment.begin, entry.trailing_comment.end, entry.whole.end});
      for (const TextRange item : OutlineArray(text, entry.value)) Touch(item.Of(text));
      for (const TomlEntry& member : OutlineInlineTable(text, entry.value)) Touch(member.whole.Of(text));
      if (is_valid) CheckOutlinedValue(text, entry.value);
    }
    reach({section.whole.end});
  }
  Require(reached == text.size(), "an outline ends with the text");
  return is_valid;
}

/// The input is the base, our version and theirs, with a form feed between each and the next.
bool RunMerge(ByteSpan input) {
  std::string_view rest = AsText(input);
  const auto take = [&] {
    const std::string_view file = rest.substr(0, rest.find('\f'));
    rest.remove_prefix(std::min(file.size() + 1, rest.size()));
    return file;
  };
  const merge::Sides<std::string_view> files{take(), take(), take()};
  Touch(merge::AsOneConflict(files.ours, files.theirs, {"differs"}).text);
  const Result<merge::Merged> merged = merge::MergeByKey(files);
  if (!merged) return false;
  Require(merged->conflicts.empty() == static_cast<bool>(ParseAnyToml(merged->text)),
          "a merge is valid TOML unless it has conflict markers");
  return true;
}

}  // namespace

std::vector<Target> TomlEditTargets() {
  return {{"toml_outline", RunTomlOutline, [] { return FilesIn("seeds/toml"); }},
          {"merge", RunMerge, [] { return FilesIn("seeds/merge"); }}};
}

}  // namespace galley::fuzz
