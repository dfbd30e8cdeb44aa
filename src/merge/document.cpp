#include "merge/document.h"

#include <algorithm>
#include <cassert>

#include "base/text.h"
#include "steps/setting_text.h"
#include "steps/toml_outline.h"
#include "steps/toml_text.h"

namespace galley::merge {
namespace {

constexpr std::string_view kUtf8Bom = "\xef\xbb\xbf";

/// Removes the blank lines at the start of `text`, and returns them.
std::string_view TakeBlankLines(std::string_view& text) {
  const std::size_t last_end = text.substr(0, text.find_first_not_of(" \t\r\n")).rfind('\n');
  const std::string_view blank = text.substr(0, last_end == std::string_view::npos ? 0 : last_end + 1);
  text.remove_prefix(blank.size());
  return blank;
}

/// Splits whole lines, each blank or a comment, into loose comments. Leaves the last blank lines in `text`.
std::vector<Entry> TakeLooseComments(std::string_view& text) {
  std::vector<Entry> comments;
  while (text.find('#') != std::string_view::npos) {
    Entry& comment = comments.emplace_back();
    comment.gap = TakeBlankLines(text);
    while (!text.empty() && text[text.find_first_not_of(" \t")] == '#') {
      const std::string_view line = text.substr(0, text.find('\n') + 1);
      comment.comments += line;
      text.remove_prefix(line.size());
    }
  }
  return comments;
}

/// `rest` is what follows the value, up to and including the line end.
void SetRestOfLine(Entry& entry, std::string_view rest) {
  assert(rest.ends_with('\n'));
  entry.line_end = rest.ends_with("\r\n") ? "\r\n" : "\n";
  entry.trailing = rest.substr(0, rest.size() - entry.line_end.size());
}

Entry WithHeadAndValue(std::string_view text, TomlEntry outline) {
  Entry entry{std::move(outline.key)};
  entry.head = TextRange{outline.whole.begin, outline.value.begin}.Of(text);
  entry.value = outline.value.Of(text);
  return entry;
}

class TreeBuilder {
 public:
  /// `text` ends with a line end, or is empty.
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  /// Returns the blank lines with which the text ends.
  std::string_view Build(Table& root) {
    Table* last = &root;
    for (TomlSection& section : OutlineToml(text_)) {
      if (!section.path.empty()) last = &AddTable(root, *last, section);
      for (TomlEntry& entry : section.entries) AddEntry(*last, std::move(entry));
    }
    return ShareLooseComments(text_.size(), *last, root);
  }

 private:
  /// The latest item of an array of tables. A later header may reach into it.
  struct OpenItem {
    KeyPath path;
    std::size_t child = 0;  ///< Its index among its parent's children.
    std::vector<OpenItem> inner;
  };

  /// Passes the lines before `end`. A comment that touches the table `above` becomes its last entry, and the
  /// others become children of `parent`. Returns the blank lines that are left.
  std::string_view ShareLooseComments(std::size_t end, Table& above, Table& parent) {
    std::string_view between = TextRange{at_, end}.Of(text_);
    for (Entry& comment : TakeLooseComments(between)) {
      if (comment.gap.empty()) {
        above.entries.push_back(std::move(comment));
      } else {
        parent.children.push_back({std::move(comment)});
      }
    }
    return between;
  }

  Table& AddTable(Table& root, Table& above, const TomlSection& section) {
    Table* parent = &root;
    std::vector<OpenItem>* latest = &open_items_;
    KeyPath path = section.path;
    const auto is_around = [&](const OpenItem& item) {
      return item.path.size() < path.size() && StartsWith(path, item.path);
    };
    for (auto item = std::ranges::find_if(*latest, is_around); item != latest->end();
         item = std::ranges::find_if(*latest, is_around)) {
      path.erase(path.begin(), path.begin() + std::ssize(item->path));
      parent = &parent->children[item->child];
      latest = &item->inner;
    }
    Table table{.header = ReadHeader(section), .is_item = section.is_array_item};
    table.header.gap = ShareLooseComments(section.comments.begin, above, *parent);
    table.header.key = path;
    if (table.is_item) {
      std::erase_if(*latest, [&](const OpenItem& item) { return item.path == path; });
      latest->push_back({path, parent->children.size()});
    }
    at_ = section.header.end;
    return parent->children.emplace_back(std::move(table));
  }

  Entry ReadHeader(const TomlSection& section) const {
    const std::string_view line = section.header.Of(text_);
    const std::size_t brackets = section.is_array_item ? 2 : 1;
    std::size_t end = line.find('[') + brackets;
    Entry header;
    ReadTomlKey(line, end, header.key);
    header.comments = section.comments.Of(text_);
    header.head = line.substr(0, end + brackets);
    SetRestOfLine(header, line.substr(end + brackets));
    return header;
  }

  void AddEntry(Table& table, TomlEntry outline) {
    std::string_view between = TextRange{at_, outline.comments.begin}.Of(text_);
    for (Entry& comment : TakeLooseComments(between)) table.entries.push_back(std::move(comment));
    const TextRange comments = outline.comments;
    const TextRange rest = {outline.value.end, outline.whole.end};
    Entry& entry = table.entries.emplace_back(WithHeadAndValue(text_, std::move(outline)));
    entry.gap = between;
    entry.comments = comments.Of(text_);
    SetRestOfLine(entry, rest.Of(text_));
    at_ = rest.end;
  }

  std::string_view text_;
  std::vector<OpenItem> open_items_;
  std::size_t at_ = 0;  ///< The text before this position is in the tree.
};

void AppendTableText(const Table& table, std::string& text) {
  text += table.header.Text();
  for (const Entry& entry : table.entries) text += entry.Text();
  for (const Table& child : table.children) AppendTableText(child, text);
}

}  // namespace

KeyPath Joined(KeyPath first, const KeyPath& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool StartsWith(const KeyPath& path, const KeyPath& start) {
  return path.size() >= start.size() && std::equal(start.begin(), start.end(), path.begin());
}

std::string KeyText(const KeyPath& path) {
  std::string text;
  for (const std::string& name : path) {
    if (!text.empty()) text += '.';
    text += !name.empty() && std::ranges::all_of(name, IsBareKeyLetter) ? name : Quoted(name);
  }
  return text;
}

std::string Entry::TrailingComment() const {
  return trailing.substr(std::min(trailing.find('#'), trailing.size()));
}

std::string Table::Text() const {
  std::string text;
  AppendTableText(*this, text);
  return text;
}

std::string FileStyle::Apply(std::string_view text) const {
  TakeBlankLines(text);
  std::string whole = first_gap;
  whole.append(text).append(last_gap);
  std::string file(has_bom ? kUtf8Bom : "");
  for (const char letter : whole) {
    if (is_crlf && letter == '\n' && !file.ends_with('\r')) file += '\r';
    file += letter;
  }
  if (lacks_last_line_end && file.ends_with('\n'))
    file.resize(file.size() - (file.ends_with("\r\n") ? 2 : 1));
  return file;
}

bool HasOnlyCrlf(std::string_view text) {
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    if (at == 0 || text[at - 1] != '\r') return false;
  }
  return text.find('\n') != std::string_view::npos;
}

Document ReadDocument(std::string_view text) {
  Document document;
  FileStyle& style = document.style;
  std::string lines(WithoutBom(text));
  style.has_bom = lines.size() < text.size();
  style.is_crlf = HasOnlyCrlf(lines);
  if (style.is_crlf) std::erase(lines, '\r');
  style.lacks_last_line_end = !lines.empty() && !lines.ends_with('\n');
  if (style.lacks_last_line_end) lines += '\n';

  std::string_view rest = lines;
  style.first_gap = TakeBlankLines(rest);
  style.last_gap = TreeBuilder(rest).Build(document.root);
  // A table with which the file starts needs a blank line once something is put above it.
  if (document.root.entries.empty() && !document.root.children.empty())
    document.root.children.front().header.gap = "\n";
  return document;
}

Table ReadInlineTable(std::string_view value) {
  Table table;
  for (TomlEntry& member : OutlineInlineTable(value, {0, value.size()}))
    table.entries.push_back(WithHeadAndValue(value, std::move(member)));
  return table;
}

}  // namespace galley::merge
