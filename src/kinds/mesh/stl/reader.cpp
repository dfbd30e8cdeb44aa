// An STL file's normals are never read: they are those of its faces at best, and zero or stale as often.
#include "kinds/mesh/stl/reader.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "base/byte_io.h"
#include "base/text.h"
#include "base/try.h"
#include "codecs/srgb.h"
#include "kinds/mesh/classic/materials.h"
#include "kinds/mesh/classic/numbers.h"
#include "kinds/mesh/import/polygon_mesh.h"

namespace galley::mesh::stl {
namespace {

constexpr Omission kUnknownStatements{Omission::Weight::kNote, "these STL statements are not read",
                                      "to keep colours, export as binary STL or as PLY"};

// A binary file has 80 bytes of free text and a count of triangles. Each triangle has a normal, three
// positions and 16 spare bits, in which some tools keep a colour.
constexpr std::size_t kTitleSize = 80;
constexpr std::size_t kHeaderSize = 84;
constexpr std::size_t kTriangleSize = 50;
constexpr std::size_t kPositionsOffset = 12;
constexpr std::size_t kSpareOffset = 48;

Error Damaged(std::string_view cause, std::uint32_t line = 0) {
  return {ErrorCode::kInvalid, fmt::format("the STL file is damaged or cut short: {}", cause),
          "export the model again", line};
}

/// Materialise's tools put "COLOR=" and the colour of the whole model in the title.
std::optional<Float4> ColorInTitle(std::string_view title) {
  constexpr std::string_view kMark = "COLOR=";
  const std::size_t at = title.find(kMark);
  if (at == std::string_view::npos || title.size() - at < kMark.size() + 3) return std::nullopt;
  Float4 color{1, 1, 1, 1};
  for (std::size_t i = 0; i < 3; ++i)
    color[i] = static_cast<float>(static_cast<std::uint8_t>(title[at + kMark.size() + i])) / 255;
  return color;
}

/// Returns a triangle's own colour, which has five bits a channel. VisCAM and SolidView set the top bit for a
/// colour, and put blue lowest. Materialise clears that bit, and puts red lowest. MeshLab writes
/// Materialise's title and order, but sets the bit.
std::optional<Float4> ColorOfTriangle(std::uint16_t bits, bool is_materialise) {
  constexpr unsigned kTopBit = 0x8000;
  if (is_materialise ? bits == kTopBit || bits == 0xffff : (bits & kTopBit) == 0) return std::nullopt;
  const auto channel = [&](unsigned shift) { return static_cast<float>(unsigned{bits} >> shift & 31U) / 31; };
  return Float4{channel(is_materialise ? 0 : 10), channel(5), channel(is_materialise ? 10 : 0), 1};
}

/// Returns a colour for each corner, or none if no triangle has a colour of its own.
std::vector<Float4> ReadColors(ByteSpan triangles, const std::optional<Float4>& model_color) {
  std::vector<Float4> colors;
  bool has_bits = false;
  const std::size_t count = triangles.size() / kTriangleSize;
  const auto bits_of = [&](std::size_t i) {
    return LoadAt<std::uint16_t>(triangles, i * kTriangleSize + kSpareOffset);
  };
  // A tool that leaves the spare bits zero throughout does not mean black.
  for (std::size_t i = 0; i < count && !has_bits; ++i) has_bits = bits_of(i) != 0;
  for (std::size_t i = 0; i < count && has_bits; ++i) {
    const std::optional<Float4> color = ColorOfTriangle(bits_of(i), model_color.has_value());
    if (!color) continue;
    colors.resize(3 * count, model_color.value_or(Float4{1, 1, 1, 1}));
    std::ranges::fill(std::span(colors).subspan(3 * i, 3), *color);
  }
  return colors;
}

Status ReadBinary(ByteSpan file, std::uint64_t count, ModelBuilder& model, JobContext& context) {
  GALLEY_TRY(context.CheckLimit(Limit::kTriangles, count));
  const std::uint64_t size = kHeaderSize + count * kTriangleSize;
  if (size > file.size()) return Damaged(fmt::format("it takes {} bytes, and has {}", size, file.size()));
  GALLEY_TRY(context.CheckLimit(Limit::kVertices, 3 * count));
  const ByteSpan padding = file.subspan(size);
  if (padding.size() >= kTriangleSize &&
      std::ranges::adjacent_find(padding, std::not_equal_to()) != padding.end())
    model.Warn(fmt::format("the {} bytes after its last triangle are not read", padding.size()),
               "if a part of the model is missing, export it again");

  const ByteSpan triangles = file.subspan(kHeaderSize, count * kTriangleSize);
  Surface surface;
  surface.positions.reserve(3 * count);
  for (std::size_t at = 0; at < triangles.size(); at += kTriangleSize) {
    for (const Float3& position : LoadAt<std::array<Float3, 3>>(triangles, at + kPositionsOffset))
      surface.positions.push_back(position);
  }
  surface.indices.resize(surface.positions.size());
  std::iota(surface.indices.begin(), surface.indices.end(), 0U);
  const std::optional<Float4> color = ColorInTitle(AsText(file).substr(0, kTitleSize));
  surface.colors = ReadColors(triangles, color);
  SourceMaterial material = classic::PlainMaterial();
  if (color && surface.colors.empty())
    material.canonical.factors.base_color = {SrgbToLinear((*color)[0]), SrgbToLinear((*color)[1]),
                                             SrgbToLinear((*color)[2]), 1};
  return model.AddSurface({.surface = std::move(surface),
                           .node = model.AddNode({.place = "the mesh"}),
                           .material = model.AddMaterial(std::move(material)),
                           .place = "the mesh"});
}

/// Reads word by word, in either letter case, since exporters lay out the lines in many ways.
class TextReader {
 public:
  TextReader(std::string_view text, ModelBuilder& model, JobContext& context)
      : lines_(text),
        model_(model),
        context_(context),
        material_(model.AddMaterial(classic::PlainMaterial())) {}

  Status Read() {
    while (!lines_.IsAtEnd()) {
      for (std::string_view rest = lines_.Next(); !rest.empty();) GALLEY_TRY(ReadStatement(rest));
    }
    return is_in_solid_ ? Damaged("\"endsolid\" is missing") : Status();
  }

 private:
  Status ReadStatement(std::string_view& rest) {
    const std::string keyword = AsciiLower(classic::TakeWord(rest));
    if (keyword == "vertex") return ReadVertex(rest);
    if (keyword == "endloop" || keyword == "endfacet") return EndFace();
    if (keyword == "solid") return StartSolid(rest);
    if (keyword == "endsolid") {
      rest = {};
      return EndSolid();
    }
    if (keyword == "facet" || keyword == "normal" || keyword == "outer" || keyword == "loop" ||
        classic::ParseNumber(keyword))
      return {};
    model_.Report(kUnknownStatements, classic::Excerpt(keyword));
    rest = {};
    return {};
  }

  /// The first word names the solid. Tools use the rest of the line to say that they wrote the file.
  Status StartSolid(std::string_view& rest) {
    if (is_in_solid_) return Damaged("\"endsolid\" is missing", lines_.LineNumber());
    is_in_solid_ = true;
    const std::size_t facet = std::min(rest.find("facet normal"), rest.size());
    std::string_view title = rest.substr(0, facet);
    name_ = classic::TakeWord(title);
    rest.remove_prefix(facet);
    return {};
  }

  Status ReadVertex(std::string_view& rest) {
    if (classic::TakeFloats(rest, points_.emplace_back()) < 3)
      return Damaged("a vertex does not have three finite numbers", lines_.LineNumber());
    is_in_solid_ = true;
    return {};
  }

  Status EndFace() {
    constexpr std::size_t kFacesBetweenChecks = 1 << 12;
    if (points_.size() == (face_ends_.empty() ? 0 : face_ends_.back())) return {};
    face_ends_.push_back(static_cast<std::uint32_t>(points_.size()));
    if (face_ends_.size() % kFacesBetweenChecks != 0) return {};
    return context_.IsCancelled() ? Cancelled()
                                  : ModelSize{points_.size(), face_ends_.size()}.Check(context_);
  }

  Status EndSolid() {
    GALLEY_TRY(EndFace());
    is_in_solid_ = false;
    std::vector<std::uint32_t> corners(points_.size());
    std::iota(corners.begin(), corners.end(), 0U);
    GALLEY_ASSIGN(PolygonSurfaces built, BuildSurfaces({points_, corners, face_ends_}, context_));
    if (built.has_points_or_lines) model_.WarnOfPointsAndLines();
    points_.clear();
    face_ends_.clear();
    const std::string place = name_.empty() ? "the mesh" : '"' + ValidUtf8(name_) + '"';
    const NodeIndex node = model_.AddNode({.name = std::exchange(name_, {}), .place = place});
    for (PolygonSurface& made : built.surfaces)
      GALLEY_TRY(model_.AddSurface(
          {.surface = std::move(made.surface), .node = node, .material = material_, .place = place}));
    return {};
  }

  classic::LineReader lines_;
  ModelBuilder& model_;
  JobContext& context_;
  std::size_t material_;
  bool is_in_solid_ = false;
  std::string name_;
  std::vector<Float3> points_;
  std::vector<std::uint32_t> face_ends_;
};

Status ReadInto(ModelBuilder& model, ImportContext& context) {
  const ByteSpan bytes = context.Source();
  const std::string_view file = AsText(bytes);
  if (file.size() >= kHeaderSize) {
    // A binary file may start with "solid" too. Any four letters make a count that needs gigabytes.
    std::uint64_t count = LoadAt<std::uint32_t>(bytes, kTitleSize);
    const std::uint64_t room = (file.size() - kHeaderSize) / kTriangleSize;
    // A tool that writes to a pipe cannot go back to fill in the count.
    if (count == 0 && file.size() == kHeaderSize + room * kTriangleSize) count = room;
    if (count <= room) return ReadBinary(bytes, count, model, context);
    GALLEY_TRY(classic::CheckNotUtf16(file));
    if (file.substr(0, kHeaderSize).find('\0') != std::string_view::npos)
      return ReadBinary(bytes, count, model, context);
  }
  GALLEY_TRY(classic::CheckNotUtf16(file));
  const std::string_view text = WithoutBom(file);
  std::string_view start = classic::Trimmed(text);
  if (AsciiLower(classic::TakeWord(start)) != "solid")
    return Invalid("this is not an STL file", "export the model again");
  return TextReader(text, model, context).Read();
}

}  // namespace

Result<ModelRig> ReadStl(ImportContext& context) {
  ModelBuilder model(context);
  GALLEY_TRY(ReadInto(model, context));
  return model.Finish();
}

}  // namespace galley::mesh::stl
