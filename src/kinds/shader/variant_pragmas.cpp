#include "kinds/shader/variant_pragmas.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/shader/variant_table.h"
#include "kinds/shader/source_text.h"

namespace galley::shader {
namespace {

struct DeclaredKeyword {
  std::string name;
  std::vector<std::string> values;
};

struct DeclaredRule {
  std::vector<variant_layout::Condition> conditions;
  std::vector<std::uint32_t> keywords;
};

/// To `#if`, true is an unknown name, and so zero.
std::string_view AsNumber(std::string_view value) {
  return value == "true" ? "1" : value == "false" ? "0" : value;
}

bool IsPlainValue(std::string_view value) {
  return value.find_first_of(",|=*!\"\\#") == std::string_view::npos && IsAscii(value);
}

class TableBuilder {
 public:
  Status Declare(std::span<const std::string> words) {
    constexpr const char* kExample = "write it like #pragma variant FOG 0 1, with the default first";
    if (words.empty() || !IsIdentifier(words[0]))
      return Invalid("#pragma variant needs a keyword's name", kExample);
    DeclaredKeyword keyword{words[0]};
    for (const std::string& word : words.subspan(1)) keyword.values.emplace_back(AsNumber(word));
    if (keyword.values.empty()) return Invalid(keyword.name + " has no values", kExample);
    if (keyword.values.size() > variant_layout::kMostValues)
      return Invalid(fmt::format("{} has more than {} values", keyword.name, variant_layout::kMostValues),
                     "make it a uniform, or two keywords");
    for (const std::string& value : keyword.values) {
      if (!IsPlainValue(value))
        return Invalid(fmt::format(R"({} cannot have the value "{}")", keyword.name, value), kExample);
      if (std::ranges::count(keyword.values, value) > 1)
        return Invalid(fmt::format("{} has the value {} twice", keyword.name, value), kExample);
    }
    if (const auto known = std::ranges::find(keywords_, keyword.name, &DeclaredKeyword::name);
        known != keywords_.end()) {
      if (known->values == keyword.values) return {};
      return Invalid(fmt::format("{} is already declared, with the values {}", keyword.name,
                                 fmt::join(known->values, " ")),
                     "declare it once, or alike each time");
    }
    if (combinations_ > UINT64_MAX / keyword.values.size())
      return Invalid("with " + keyword.name + ", the keywords have more than 2^64 combinations",
                     "make some of them uniforms");
    combinations_ *= keyword.values.size();
    keywords_.push_back(keyword);
    return {};
  }

  Status AddRule(const std::string& kind, std::span<const std::string> words) {
    DeclaredRule rule;
    for (const std::string& word : words) GALLEY_TRY(AddTerm(word, rule));
    if (kind == "variant_collapse") {
      if (rule.keywords.empty())
        return Invalid("#pragma variant_collapse names no keyword to collapse",
                       "write it like #pragma variant_collapse UNLIT=1 SHADOWS FOG");
    } else if (rule.conditions.empty() || !rule.keywords.empty()) {
      return Invalid("#pragma variant_exclude needs a value for each keyword",
                     "write it like #pragma variant_exclude SKINNED=1 LIGHTMAP=1");
    } else if (std::ranges::all_of(rule.conditions,
                                   [](const auto& condition) { return (condition.values & 1U) != 0; })) {
      return Invalid("this rule excludes the default variant, which is the fallback",
                     "put another value first in a #pragma variant");
    }
    rules_.push_back(std::move(rule));
    return {};
  }

  Result<Bytes> Write() const {
    ByteWriter file;
    file.Write(variant_layout::Header());
    std::vector<variant_layout::Keyword> keywords;
    std::uint64_t stride = 1;
    for (const DeclaredKeyword& keyword : keywords_) {
      std::vector<ByteTable> values;
      for (const std::string& value : keyword.values) values.push_back(AppendText(file, value));
      keywords.push_back({AppendText(file, keyword.name), AppendTable(file, values),
                          std::exchange(stride, stride * values.size())});
    }
    std::vector<variant_layout::Rule> rules;
    for (const DeclaredRule& rule : rules_)
      rules.push_back({AppendTable(file, rule.conditions), AppendTable(file, rule.keywords)});
    return FinishFile(file, variant_layout::Header{.keywords = AppendTable(file, keywords),
                                                   .rules = AppendTable(file, rules)});
  }

 private:
  /// KEYWORD, KEYWORD=A|B or KEYWORD!=A|B.
  Status AddTerm(const std::string& word, DeclaredRule& rule) const {
    const std::size_t sign = word.find_first_of("!=");
    const std::string name = word.substr(0, sign);
    if (name.empty() || word.ends_with('='))
      return Invalid("a condition has spaces in it", "write it like FOG=1, LIGHTS=2|4 or LIGHTS!=0");
    const auto keyword = std::ranges::find(keywords_, name, &DeclaredKeyword::name);
    if (keyword == keywords_.end())
      return Invalid(name + " is not a keyword", "declare it with #pragma variant, or correct its spelling");
    const auto index = static_cast<std::uint32_t>(keyword - keywords_.begin());
    if (sign == std::string::npos) {
      rule.keywords.push_back(index);
      return {};
    }
    std::uint64_t values = 0;
    bool are_known = true;
    ForEachPiece(std::string_view(word).substr(word.find('=') + 1), '|', [&](std::string_view value) {
      const auto found = std::ranges::find(keyword->values, AsNumber(value));
      found == keyword->values.end()
          ? (void)(are_known = false)
          : (void)(values |= std::uint64_t{1} << (found - keyword->values.begin()));
    });
    if (!are_known)
      return Invalid(fmt::format("{} has a value that {} does not take", word, name),
                     fmt::format("it takes {}", fmt::join(keyword->values, ", ")));
    rule.conditions.push_back({word[sign] == '!' ? ~values : values, index});
    return {};
  }

  std::vector<DeclaredKeyword> keywords_;
  std::vector<DeclaredRule> rules_;
  std::uint64_t combinations_ = 1;
};

}  // namespace

Result<Bytes> BuildVariantTable(std::span<const Pragma> pragmas, const CanonicalShader& shader) {
  const std::vector<std::string> kinds = {"variant", "variant_exclude", "variant_collapse"};
  TableBuilder builder;
  for (const bool declaring : {true, false}) {
    for (const Pragma& pragma : pragmas) {
      const std::string& kind = pragma.words.front();
      if (std::ranges::count(kinds, kind) == 0)
        return ErrorAt(shader, pragma.place,
                       fmt::format(R"(unknown #pragma {}; did you mean "{}"?)", kind, Nearest(kind, kinds)));
      if ((kind == "variant") != declaring) continue;
      const auto words = std::span(pragma.words).subspan(1);
      if (const Status added = declaring ? builder.Declare(words) : builder.AddRule(kind, words); !added)
        return ErrorAt(shader, pragma.place, added.GetError().message, added.GetError().help);
    }
  }
  return builder.Write();
}

Result<Bytes> WithKeys(ByteSpan table, const std::vector<VariantKey>& keys) {
  ByteWriter file;
  file.Append(table);
  auto header = LoadAt<variant_layout::Header>(table, 0);
  header.keys = AppendTable(file, keys);
  return FinishFile(file, header);
}

}  // namespace galley::shader
