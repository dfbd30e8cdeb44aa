// The text is cut into chunks of whole statements, and each chunk is gone through twice, in parallel. The
// first pass only counts. The counts give the size of every array, and each chunk's place in it, so the
// second pass writes straight into the final arrays and can resolve an index that counts back from its own
// line.
#include "kinds/mesh/obj/statements.h"

#include <fmt/core.h>

#include <cassert>
#include <charconv>
#include <utility>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/classic/numbers.h"
#include "kinds/mesh/import/polygon_mesh.h"

namespace galley::mesh::obj {
namespace {

using classic::Continuation, classic::LineReader, classic::TakeWord;

/// The three lists of vertex data, in the order in which a corner gives its indices.
enum List : std::uint8_t { kPoints, kUvs, kNormals };
constexpr std::array<std::string_view, 3> kListNames = {"position", "UV", "normal"};

enum class Keyword : std::uint8_t { kPoint = kPoints, kUv = kUvs, kNormal = kNormals, kFace, kOther };

Keyword KeywordOf(std::string_view word) {
  if (word.size() == 1)
    return word[0] == 'v' ? Keyword::kPoint : word[0] == 'f' ? Keyword::kFace : Keyword::kOther;
  if (word.size() != 2) return Keyword::kOther;
  if (word[0] == 'v')
    return word[1] == 't' ? Keyword::kUv : word[1] == 'n' ? Keyword::kNormal : Keyword::kOther;
  return word == "fo" ? Keyword::kFace : Keyword::kOther;  // "fo" is the old name of "f".
}

struct Counts {
  std::array<std::uint64_t, 3> lists{};
  std::uint64_t faces = 0;
  std::uint64_t corners = 0;
  std::uint64_t triangles = 0;
  std::uint64_t lines = 0;

  void operator+=(const Counts& other) {
    for (std::size_t list = 0; list < lists.size(); ++list) lists[list] += other.lists[list];
    faces += other.faces;
    corners += other.corners;
    triangles += other.triangles;
    lines += other.lines;
  }
};

/// ZBrush writes the colours of the vertices that it has just written, in comments.
struct PolypaintBlock {
  std::uint64_t points_before = 0;
  std::vector<Float4> colors;
};

struct Chunk {
  std::string_view text;
  Counts counts;
  Counts before;  ///< The sum of the counts of the chunks before this one.
  Status status;

  // What is rare or cannot be counted cheaply is gathered here, and joined afterwards.
  std::vector<Float4> colors;  ///< For the chunk's points, up to the last that has a colour.
  std::vector<bool> has_color;
  std::vector<PolypaintBlock> polypaint;
  std::vector<StateChange> changes;
  std::vector<SmoothingChange> smoothing;
  std::set<std::string> other_keywords;
};

std::vector<Chunk> CutIntoChunks(std::string_view text) {
  constexpr std::size_t kChunkSize = 256 << 10;
  const auto may_continue = [&](std::size_t line_end) {
    const std::size_t last = text.find_last_not_of(" \t\r\v\f", line_end - 1);
    return last != std::string_view::npos && text[last] != '\n' &&
           (text[last] == '\\' || classic::IsBlank(text[last]));
  };
  std::vector<Chunk> chunks;
  while (!text.empty()) {
    std::size_t end = text.find('\n', kChunkSize);
    while (end != std::string_view::npos && may_continue(end)) end = text.find('\n', end + 1);
    chunks.push_back({text.substr(0, end == std::string_view::npos ? end : end + 1)});
    text.remove_prefix(chunks.back().text.size());
  }
  return chunks;
}

Error Damaged(std::string cause) {
  return Invalid(std::move(cause), "export the model again");
}

std::string_view WithoutComment(std::string_view arguments) {
  return arguments.substr(0, arguments.find('#'));
}

/// True if a face has too few corners, or its last has less in it than its first.
bool IsCutFace(std::string_view corners) {
  const std::string_view first = TakeWord(corners);
  std::string_view last = first;
  std::size_t count = 1;
  for (; !corners.empty(); ++count) last = TakeWord(corners);
  return count < 3 || std::ranges::count(last, '/') < std::ranges::count(first, '/') ||
         (last.ends_with('/') && !first.ends_with('/'));
}

Status CountStatements(std::string_view text, Counts& result) {
  if (text.find('\0') != std::string_view::npos)
    return Invalid("this is not a Wavefront OBJ file: it is not text",
                   "export the model again or, if a compiler made the file, have galley.toml ignore it");
  const bool has_comments = text.find('#') != std::string_view::npos;
  Counts counts;
  LineReader lines(text, Continuation::kAny);
  bool is_cut = false;
  while (!lines.IsAtEnd()) {
    std::string_view rest = lines.Next();
    const Keyword keyword = KeywordOf(TakeWord(rest));
    if (keyword == Keyword::kFace) {
      if (has_comments) rest = WithoutComment(rest);
      const std::size_t corners = classic::CountWords(rest);
      ++counts.faces;
      counts.corners += corners;
      counts.triangles += std::max<std::size_t>(corners, 2) - 2;
      is_cut = lines.IsAtEnd() && classic::HasUnendedLine(text) && IsCutFace(rest);
    } else if (keyword != Keyword::kOther) {
      ++counts.lists[static_cast<std::size_t>(keyword)];
    }
  }
  if (is_cut || lines.IsLeftOpen()) return Damaged("the OBJ file is cut short: its last line is incomplete");
  counts.lines = lines.LineNumber();
  result = counts;
  return {};
}

/// Reads one chunk. Each `Read` function returns false once it has set the chunk's error.
class ChunkParser {
 public:
  ChunkParser(Chunk& chunk, const Counts& total, const Statements& file)
      : chunk_(chunk),
        total_(total),
        at_(chunk.before),
        points_(file.points.Span()),
        uvs_(file.uvs.Span()),
        normals_(file.normals.Span()),
        corners_{file.corner_points.Span(), file.corner_uvs.Span(), file.corner_normals.Span()},
        face_ends_(file.face_ends.Span()) {}

  void Parse() {
    for (LineReader lines(chunk_.text, Continuation::kAny); !lines.IsAtEnd();) {
      if (ReadStatement(lines.Next())) continue;
      error_.line = static_cast<std::uint32_t>(chunk_.before.lines + lines.LineNumber());
      chunk_.status = std::move(error_);
      return;
    }
    assert(at_.corners == chunk_.before.corners + chunk_.counts.corners);
  }

 private:
  using Numbers = std::array<float, 7>;

  bool Fail(std::string cause) {
    error_ = Damaged(std::move(cause));
    return false;
  }

  bool ReadStatement(std::string_view rest) {
    const std::string_view word = TakeWord(rest);
    const Keyword keyword = KeywordOf(word);
    if (keyword == Keyword::kFace) return ReadFace(rest);
    if (keyword != Keyword::kOther) return ReadVertex(static_cast<List>(keyword), rest);
    if (!word.empty()) ReadOther(word, rest);
    return true;
  }

  bool ReadVertex(List list, std::string_view rest) {
    Numbers numbers{};
    std::size_t count = 0;
    for (double number = 0; !rest.empty() && rest.front() != '#'; ++count) {
      const std::string_view before = rest;
      // A UV or a normal that is NaN is mended later, like one that is missing.
      if (!classic::TakeNumber(rest, number) || (list == kPoints && !FitsFloat(number)))
        return ReadBeforeComment(list, before, numbers, count);
      if (count < numbers.size()) numbers[count] = classic::ToFloat(number);
    }
    return StoreVertex(list, numbers, count);
  }

  /// A word that is not a number is only right if it is a last number with a comment joined to it.
  bool ReadBeforeComment(List list, std::string_view rest, Numbers& numbers, std::size_t count) {
    const std::string_view word = TakeWord(rest);
    const std::optional<double> number =
        classic::ParseNumber(word) ? std::nullopt : classic::ParseNumber(WithoutComment(word));
    if (!number || !FitsFloat(*number))
      return Fail(fmt::format("a {} has \"{}\", which is not a finite number", kListNames[list],
                              classic::Excerpt(word)));
    if (count < numbers.size()) numbers[count] = static_cast<float>(*number);
    return StoreVertex(list, numbers, count + 1);
  }

  /// A position's fourth number is a weight, and a UV's third is a depth. Polygons use neither.
  bool StoreVertex(List list, const Numbers& numbers, std::size_t count) {
    const bool is_whole = list == kUvs
                              ? count >= 1 && count <= 3
                              : count == 3 || (list == kPoints && (count == 4 || count == 6 || count == 7));
    if (!is_whole) return Fail(fmt::format("a {} has {} numbers", kListNames[list], count));
    const std::uint64_t index = at_.lists[list]++;
    if (list == kUvs) {
      uvs_[index] = {numbers[0], 1 - numbers[1]};
    } else {
      (list == kPoints ? points_ : normals_)[index] = {numbers[0], numbers[1], numbers[2]};
    }
    if (count < 6) return true;
    chunk_.colors.resize(index - chunk_.before.lists[kPoints]);
    chunk_.has_color.resize(chunk_.colors.size());
    chunk_.colors.push_back({numbers[3], numbers[4], numbers[5], count == 7 ? numbers[6] : 1});
    chunk_.has_color.push_back(true);
    return true;
  }

  bool ReadFace(std::string_view corners) {
    const char* at = corners.data();
    const char* const end = at + corners.size();
    while (at != end && *at != '#') {
      std::array<std::uint32_t, 3> indices = {kNoValue, kNoValue, kNoValue};
      if (!ReadCorner(at, end, indices)) return false;
      for (std::size_t list = 0; list < indices.size(); ++list) {
        if (!corners_[list].empty()) corners_[list][at_.corners] = indices[list];
      }
      ++at_.corners;
      while (at != end && classic::IsBlank(*at)) ++at;
    }
    face_ends_[at_.faces++] = static_cast<std::uint32_t>(at_.corners);
    return true;
  }

  bool ReadCorner(const char*& at, const char* end, std::array<std::uint32_t, 3>& indices) {
    constexpr std::ptrdiff_t kMostDigits = 18;
    for (std::size_t list = 0; list < indices.size(); ++list) {
      const char* const start = at;
      const bool counts_back = at != end && *at == '-';
      at += counts_back || (at != end && *at == '+') ? 1 : 0;
      std::uint64_t number = 0;
      for (unsigned digit = 0; at != end && (digit = static_cast<unsigned char>(*at) - unsigned{'0'}) < 10;
           ++at)
        number = number * 10 + digit;
      const bool is_last = at == end || classic::IsBlank(*at) || *at == '#';
      if (!is_last && (*at != '/' || list == kNormals)) return FailAtWord(start, end);
      if (at != start || list == kPoints) {
        if (number == 0 || at - start > kMostDigits) return FailAtWord(start, end);
        // An index that counts forwards may come before its vertex.
        const std::uint64_t known = (counts_back ? at_ : total_).lists[list];
        if (number > known) return FailOutOfRange(list, {start, at}, known);
        indices[list] = static_cast<std::uint32_t>(counts_back ? known - number : number - 1);
      }
      if (is_last) break;
      ++at;
    }
    return true;
  }

  bool FailAtWord(const char* start, const char* end) {
    std::string_view rest(start, end);
    return Fail(fmt::format("a face has \"{}\", which is not an index", classic::Excerpt(TakeWord(rest))));
  }

  bool FailOutOfRange(std::size_t list, std::string_view index, std::uint64_t known) {
    return Fail(fmt::format("a face uses {} {}, but there are only {}", kListNames[list], index, known));
  }

  void ReadOther(std::string_view keyword, std::string_view rest) {
    using Kind = StateChange::Kind;
    constexpr std::array<std::pair<std::string_view, Kind>, 4> kChanges = {{{"o", Kind::kObject},
                                                                            {"g", Kind::kGroup},
                                                                            {"usemtl", Kind::kMaterial},
                                                                            {"mtllib", Kind::kLibraries}}};
    constexpr std::size_t kMostOtherKeywords = 64;
    const auto face = static_cast<std::uint32_t>(at_.faces);
    if (keyword == "#MRGB") return ReadPolypaint(rest);
    if (keyword.starts_with('#') || (keyword == "usemap" && rest == "off")) return;
    if (keyword == "s") {
      std::uint32_t group = rest == "on" ? 1 : 0;
      std::from_chars(rest.data(), rest.data() + rest.size(), group);
      return chunk_.smoothing.push_back({face, group});
    }
    for (const auto& [name, kind] : kChanges) {
      if (keyword == name) return chunk_.changes.push_back({kind, face, std::string(rest)});
    }
    if (chunk_.other_keywords.size() < kMostOtherKeywords)
      chunk_.other_keywords.insert(classic::Excerpt(keyword));
  }

  /// Each vertex has eight hexadecimal digits: the sculpting mask, which is of no use to a game, then RGB.
  void ReadPolypaint(std::string_view digits) {
    if (chunk_.polypaint.empty() || chunk_.polypaint.back().points_before != at_.lists[kPoints])
      chunk_.polypaint.push_back({at_.lists[kPoints]});
    for (; digits.size() >= 8; digits.remove_prefix(8)) {
      std::uint32_t bits = 0;
      if (std::from_chars(digits.data(), digits.data() + 8, bits, 16).ptr != digits.data() + 8) break;
      const auto channel = [&](unsigned shift) { return static_cast<float>(bits >> shift & 0xffU) / 255; };
      chunk_.polypaint.back().colors.push_back({channel(16), channel(8), channel(0), 1});
    }
    if (!digits.empty()) chunk_.other_keywords.insert("#MRGB");
  }

  Chunk& chunk_;
  const Counts total_;
  Counts at_;
  std::span<Float3> points_;
  std::span<Float2> uvs_;
  std::span<Float3> normals_;
  std::array<std::span<std::uint32_t>, 3> corners_;
  std::span<std::uint32_t> face_ends_;
  Error error_;
};

Status FirstError(std::span<const Chunk> chunks, const JobContext& context) {
  if (context.IsCancelled()) return Cancelled();
  for (const Chunk& chunk : chunks) GALLEY_TRY(chunk.status);
  return {};
}

Result<Statements> MakeArrays(const Counts& total, JobContext& context) {
  GALLEY_TRY(context.CheckLimit(Limit::kVertices, total.lists[kPoints]));
  GALLEY_TRY(context.CheckLimit(Limit::kTriangles, total.triangles));
  if (std::max({total.lists[kUvs], total.lists[kNormals], total.corners, total.faces}) >= kNoValue)
    return Unsupported("the model has more corners than 32 bits can count", "export it as several models");
  using Indices = UnsetArray<std::uint32_t>;
  return Statements{.points = UnsetArray<Float3>(total.lists[kPoints]),
                    .uvs = UnsetArray<Float2>(total.lists[kUvs]),
                    .normals = UnsetArray<Float3>(total.lists[kNormals]),
                    .corner_points = Indices(total.corners),
                    .corner_uvs = Indices(total.lists[kUvs] > 0 ? total.corners : 0),
                    .corner_normals = Indices(total.lists[kNormals] > 0 ? total.corners : 0),
                    .face_ends = Indices(total.faces)};
}

/// Joins the blocks that the ends of chunks have cut.
std::vector<PolypaintBlock> JoinPolypaint(std::span<Chunk> chunks) {
  std::vector<PolypaintBlock> blocks;
  for (Chunk& chunk : chunks) {
    for (const PolypaintBlock& piece : std::exchange(chunk.polypaint, {})) {
      if (blocks.empty() || blocks.back().points_before != piece.points_before)
        blocks.push_back({piece.points_before});
      blocks.back().colors.insert(blocks.back().colors.end(), piece.colors.begin(), piece.colors.end());
    }
  }
  return blocks;
}

void JoinColors(std::span<Chunk> chunks, Statements& file) {
  const std::size_t count = file.points.Span().size();
  const auto set = [&](std::size_t point, const Float4& color) {
    file.colors.resize(count, {0, 0, 0, 1});
    file.has_color.resize(count);
    file.colors[point] = color;
    file.has_color[point] = true;
  };
  for (Chunk& chunk : chunks) {
    const std::vector<Float4> colors = std::move(chunk.colors);
    for (std::size_t i = 0; i < colors.size(); ++i) {
      if (chunk.has_color[i]) set(chunk.before.lists[kPoints] + i, colors[i]);
    }
  }
  classic::ScaleByteColors(file.colors);
  for (const PolypaintBlock& block : JoinPolypaint(chunks)) {
    const std::size_t first =
        block.points_before - std::min<std::uint64_t>(block.points_before, block.colors.size());
    for (std::size_t i = 0; i < block.colors.size() && first + i < count; ++i)
      set(first + i, block.colors[i]);
  }
  for (std::size_t point = 0; point < file.colors.size(); ++point) {
    if (!file.has_color[point]) file.colors[point] = {1, 1, 1, 1};
  }
}

}  // namespace

Result<Statements> ParseStatements(std::string_view text, JobContext& context) {
  std::vector<Chunk> chunks = CutIntoChunks(text);
  context.ParallelFor(chunks.size(), [&](std::size_t i) {
    chunks[i].status = CountStatements(chunks[i].text, chunks[i].counts);
  });
  GALLEY_TRY(FirstError(chunks, context));
  Counts total;
  for (Chunk& chunk : chunks) {
    chunk.before = total;
    total += chunk.counts;
  }

  GALLEY_ASSIGN(Statements file, MakeArrays(total, context));
  context.ParallelFor(chunks.size(), [&](std::size_t i) { ChunkParser(chunks[i], total, file).Parse(); });
  GALLEY_TRY(FirstError(chunks, context));
  JoinColors(chunks, file);
  for (Chunk& chunk : chunks) {
    std::ranges::move(chunk.changes, std::back_inserter(file.changes));
    file.smoothing.insert(file.smoothing.end(), chunk.smoothing.begin(), chunk.smoothing.end());
    file.other_keywords.merge(chunk.other_keywords);
  }
  return file;
}

}  // namespace galley::mesh::obj
