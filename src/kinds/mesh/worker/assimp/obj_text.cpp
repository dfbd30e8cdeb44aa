#include "kinds/mesh/worker/assimp/obj_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>

#include "base/text.h"
#include "base/try.h"

namespace galley::assimp {
namespace {

constexpr std::string_view kBlanks = " \t";

// Assimp refuses a shorter file, which would fail a model for having a blank MTL.
constexpr std::size_t kShortestText = 16;

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view TakeWord(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(kBlanks));
  text = Trimmed(text.substr(word.size()));
  return word;
}

/// Blanks part the numbers, so a lone comma before a digit is an exporter's locale showing through.
std::size_t DecimalComma(std::string_view word) {
  const std::size_t at = word.find(',');
  return at != std::string_view::npos && at + 1 < word.size() &&
                 word.find_first_of(".,") == word.find_last_of(".,")
             ? at
             : std::string_view::npos;
}

template <typename Number>
std::optional<Number> Parse(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc() && end == word.data() + word.size() && std::isfinite(value)) return value;
  const std::size_t comma = DecimalComma(word);
  return comma == std::string_view::npos ? std::nullopt
                                         : Parse<Number>(std::string(word).replace(comma, 1, "."));
}

/// `rewrite` takes a trimmed line and appends what stands for it, with no line end.
Result<std::string> RewriteLines(std::string_view text,
                                 const std::function<Status(std::string_view, std::string&)>& rewrite) {
  text = WithoutBom(text);
  std::string plain;
  plain.reserve(text.size() + 1);
  for (std::uint32_t number = 1; !text.empty(); ++number) {
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    if (const Status done = rewrite(Trimmed(text.substr(0, length)), plain); !done) {
      Error error = done.GetError();
      error.line = number;
      return error;
    }
    plain += '\n';
    text.remove_prefix(std::min(text.size(), length + (text.substr(length, 2) == "\r\n" ? 2 : 1)));
  }
  if (plain.size() < kShortestText) plain.resize(kShortestText, '\n');
  return plain;
}

void AppendNumber(std::string_view word, std::string& plain) {
  if (const std::size_t comma = DecimalComma(word); comma != std::string_view::npos)
    return AppendNumber(std::string(word).replace(comma, 1, "."), plain);
  const std::size_t sign = word.starts_with('-') || word.starts_with('+') ? 1 : 0;
  plain.append(word.starts_with('-') ? " -" : " ")
      .append(word.substr(sign).starts_with('.') ? "0" : "")
      .append(word.substr(sign));
}

/// Without blanks around it. Empty if the text ends with a line end.
std::string_view UnendedLine(std::string_view text) {
  return Trimmed(text.substr(text.find_last_of("\r\n") + 1));
}

/// Whether a face has too few corners, or its last has less in it than its first.
bool IsCutFace(std::string_view corners) {
  const std::string_view first = TakeWord(corners);
  std::string_view last = first;
  std::size_t count = 1;
  for (; !corners.empty(); ++count) last = TakeWord(corners);
  return count < 3 || std::ranges::count(last, '/') < std::ranges::count(first, '/') ||
         (last.ends_with('/') && !first.ends_with('/'));
}

class ObjRewriter {
 public:
  Status operator()(std::string_view line, std::string& plain) {
    if (line.ends_with('\\') && !line.starts_with('#')) {
      continued_.append(line.substr(0, line.size() - 1)) += ' ';
      return {};
    }
    const std::string whole = continued_.empty() ? std::string() : std::exchange(continued_, {}).append(line);
    std::string_view rest = whole.empty() ? line : Trimmed(whole);
    const std::string_view keyword = TakeWord(rest);
    if (keyword == "mtllib") return AppendLibraries(rest, plain);
    plain += keyword;

    const auto list = static_cast<std::size_t>(std::ranges::find(kKeywords, keyword) - kKeywords.begin());
    if (list == kKeywords.size() && keyword != "f") {
      if (!rest.empty()) plain.append(" ").append(rest);
      return {};
    }
    rest = Trimmed(rest.substr(0, rest.find('#')));
    return keyword == "f" ? AppendFace(rest, plain) : AppendVertex(list, rest, plain);
  }

  Status CheckLimits(JobContext& context) const {
    GALLEY_TRY(context.CheckLimit(Limit::kVertices, static_cast<std::uint64_t>(counts_[0])));
    return context.CheckLimit(Limit::kTriangles, triangles_);
  }

  /// `last` is the text's last line, which has no line end. `plain` is all that was made of the text.
  Status CheckEnd(std::string_view last, std::string_view plain) const {
    std::string_view face = UnendedLine(plain.substr(0, plain.find_last_not_of('\n') + 1));
    if (continued_.empty() && (last.empty() || TakeWord(face) != "f" || !IsCutFace(face))) return {};
    return Invalid("the OBJ file is cut short: its last line is incomplete", "export the model again");
  }

  /// An index may come before its vertex.
  Status CheckHighestIndices() const {
    for (std::size_t list = 0; list < kNames.size(); ++list) {
      if (highest_[list] > counts_[list]) return OutOfRange(list, highest_[list]);
    }
    return {};
  }

 private:
  static constexpr std::array<std::string_view, 3> kKeywords = {"v", "vt", "vn"};
  static constexpr std::array<std::string_view, 3> kNames = {"position", "UV", "normal"};

  /// One line may name several, and a name may have spaces in it.
  static Status AppendLibraries(std::string_view names, std::string& plain) {
    while (!names.empty()) {
      const std::size_t end = AsciiLower(names).find(".mtl ");
      const std::string_view name = names.substr(0, end == std::string::npos ? end : end + 4);
      plain.append("mtllib ").append(name) += '\n';
      names = Trimmed(names.substr(name.size()));
    }
    return {};
  }

  Status AppendVertex(std::size_t list, std::string_view numbers, std::string& plain) {
    std::size_t count = 0;
    for (; !numbers.empty(); ++count) {
      const std::string_view word = TakeWord(numbers);
      // Exporters do write "nan" for UVs and normals, which are then mended like any that is missing.
      const bool is_number = Parse<double>(word).has_value();
      const std::string lower = is_number ? std::string() : AsciiLower(word);
      const bool is_mendable =
          list > 0 && (lower.find("nan") != std::string::npos || lower.find("inf") != std::string::npos);
      if (!is_number && !is_mendable)
        return Invalid(
            fmt::format("a {} has \"{}\", which is not a finite number", kNames[list], ValidUtf8(word)),
            "export the model again");
      AppendNumber(is_number ? word : "nan", plain);
    }
    if (list == 1 && count == 1) plain += " 0";
    const bool is_whole = list == 1 ? count >= 1 && count <= 3
                                    : count == 3 || (list == 0 && (count == 4 || count == 6 || count == 7));
    if (!is_whole)
      return Invalid(fmt::format("a {} has {} numbers", kNames[list], count), "export the model again");
    // Assimp takes a colour, but not one with alpha.
    if (count == 7) plain.resize(plain.rfind(' '));
    ++counts_[list];
    return {};
  }

  Status AppendFace(std::string_view corners, std::string& plain) {
    plain.append(" ").append(corners);
    for (std::size_t count = 1; !corners.empty(); ++count) {
      if (count >= 3) ++triangles_;
      std::string_view corner = TakeWord(corners);
      for (std::size_t list = 0; list < kNames.size() && !corner.empty(); ++list) {
        const std::string_view word = corner.substr(0, corner.find('/'));
        corner.remove_prefix(std::min(corner.size(), word.size() + 1));
        if (word.empty() && list > 0) continue;
        const std::int64_t index = Parse<std::int64_t>(word).value_or(0);
        if (index == 0)
          return Invalid(fmt::format("a face has \"{}\", which is not an index", ValidUtf8(word)),
                         "export the model again");
        if (index < -counts_[list]) return OutOfRange(list, index);
        highest_[list] = std::max(highest_[list], index);
      }
    }
    return {};
  }

  Error OutOfRange(std::size_t list, std::int64_t index) const {
    return Invalid(
        fmt::format("a face uses {} {}, but there are only {}", kNames[list], index, counts_[list]),
        "export the model again");
  }

  std::string continued_;
  std::array<std::int64_t, 3> counts_{};
  std::array<std::int64_t, 3> highest_{};
  std::uint64_t triangles_ = 0;
};

/// Leaves the path in `arguments`. Of the options, Assimp is left only the one that it obeys.
MapOptions TakeMapOptions(std::string_view& arguments, std::string& plain) {
  constexpr std::array<std::string_view, 7> kWithAWord = {"-blendu",  "-blendv", "-cc",  "-clamp",
                                                          "-imfchan", "-texres", "-type"};
  constexpr std::array<std::string_view, 6> kWithNumbers = {"-s", "-o", "-t", "-bm", "-mm", "-boost"};
  MapOptions options;
  for (std::string_view rest = arguments;; arguments = rest) {
    const std::string_view option = TakeWord(rest);
    if (std::ranges::count(kWithAWord, option) > 0) {
      if (TakeWord(rest) == "on" && option == "-clamp") plain += " -clamp on";
      continue;
    }
    if (std::ranges::count(kWithNumbers, option) == 0) return options;
    std::string_view after = rest;
    for (std::size_t i = 0; const std::optional<float> number = Parse<float>(TakeWord(after));
         ++i, rest = after) {
      if (option == "-s" && i < 2) options.scale[i] = *number;
      if (option == "-o" && i < 2) options.offset[i] = *number;
      if (option == "-bm") options.bump_scale = *number;
    }
  }
}

}  // namespace

Status CheckNotUtf16(std::string_view text) {
  return LooksLikeUtf16(text) ? Invalid("the file is UTF-16 text", "save it as UTF-8") : Status();
}

std::string PlainLines(std::string_view text) {
  return *RewriteLines(text, [](std::string_view line, std::string& plain) {
    plain += line;
    return Status();
  });
}

Result<std::string> PlainObj(std::string_view text, JobContext& context) {
  ObjRewriter rewriter;
  GALLEY_ASSIGN(std::string plain, RewriteLines(text, std::ref(rewriter)));
  GALLEY_TRY(rewriter.CheckEnd(UnendedLine(text), plain));
  GALLEY_TRY(rewriter.CheckHighestIndices());
  GALLEY_TRY(rewriter.CheckLimits(context));
  NoteIfUnended(text, context);
  return plain;
}

void NoteIfUnended(std::string_view text, JobContext& context) {
  const std::string_view last = UnendedLine(text);
  if (!last.empty() && !last.starts_with('#'))
    context.Note("its last line has no line end, so the file may be cut short",
                 "if it is whole, add a line end; otherwise export the model again");
}

std::string PlainMtl(std::string_view text, MtlMaterials& materials) {
  MtlMaterial unnamed;
  MtlMaterial* material = &unnamed;
  return *RewriteLines(text, [&](std::string_view rest, std::string& plain) {
    const std::string_view written = TakeWord(rest);
    const std::string keyword = AsciiLower(written);
    plain += written;
    if (keyword == "newmtl") {
      material = &materials[std::string(rest)];
    } else if (keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" || keyword == "disp") {
      const MapOptions options = TakeMapOptions(rest, plain);
      material->maps[std::string(rest)] = options;
    } else {
      if (keyword == "pr") material->roughness = Parse<float>(rest.substr(0, rest.find_first_of(kBlanks)));
      while (!rest.empty()) AppendNumber(TakeWord(rest), plain);
    }
    if (!rest.empty()) plain.append(" ").append(rest);
    return Status();
  });
}

}  // namespace galley::assimp
