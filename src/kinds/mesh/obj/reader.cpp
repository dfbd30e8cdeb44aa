// All the faces of a file go through `BuildSurfaces` as one mesh, because any part may use any vertex. Each
// pair of a part and a material is a *piece*, and becomes one surface.
#include "kinds/mesh/obj/reader.h"

#include <utility>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/classic/lines.h"
#include "kinds/mesh/import/smoothing.h"
#include "kinds/mesh/obj/materials.h"
#include "kinds/mesh/obj/statements.h"

namespace galley::mesh::obj {
namespace {

constexpr Omission kUnknownStatements{Omission::Weight::kWarning, "these OBJ statements are not read",
                                      "export the model again, as polygons with an MTL file"};
constexpr Omission kLegacyNames{Omission::Weight::kNote,
                                "the OBJ file is not UTF-8 text, so these names have lost letters",
                                "open it and its MTL file in a text editor, and save them as UTF-8"};

struct Piece {
  std::uint32_t part = 0;
  std::string material;
  bool has_uvs = false;
  bool has_normals = false;
};

struct Layout {
  std::vector<std::string> part_names;
  std::vector<Piece> pieces;
  std::vector<std::uint32_t> face_pieces;  ///< Empty if there is only one piece.
};

/// Follows the statements `o`, `g` and `usemtl`. Each `o` and each change of `g` starts a part, but an `o`
/// with the name of an earlier part goes back to that.
class LayoutMaker {
 public:
  LayoutMaker(const Statements& file, const PolygonMesh& mesh, std::string first_material)
      : file_(file), mesh_(mesh), material_(std::move(first_material)) {}

  Layout Make() && {
    for (const StateChange& change : file_.changes) {
      AddFacesUpTo(change.face);
      const std::string& name = change.argument;
      if (change.kind == StateChange::Kind::kMaterial) {
        material_ = name;
      } else if (change.kind == StateChange::Kind::kGroup && name != group_) {
        group_ = name;
        part_ = AddPart(name);
      } else if (change.kind == StateChange::Kind::kObject && !name.empty()) {
        const auto known = first_part_called_.find(name);
        part_ = known != first_part_called_.end() ? known->second : AddPart(name);
      }
    }
    AddFacesUpTo(mesh_.face_ends.size());
    return std::move(layout_);
  }

 private:
  std::uint32_t AddPart(const std::string& name) {
    const auto part = static_cast<std::uint32_t>(layout_.part_names.size());
    layout_.part_names.push_back(name);
    first_part_called_.emplace(name, part);
    return part;
  }

  void AddFacesUpTo(std::size_t end) {
    if (end == faces_) return;
    if (layout_.part_names.empty()) AddPart("defaultobject");
    const auto [entry, is_new] =
        piece_of_.try_emplace({part_, material_}, static_cast<std::uint32_t>(layout_.pieces.size()));
    if (is_new) layout_.pieces.push_back({part_, material_});
    Piece& piece = layout_.pieces[entry->second];
    const auto has_any = [&](std::span<const std::uint32_t> indices) {
      const std::size_t first = mesh_.FaceStart(faces_);
      return !indices.empty() && std::ranges::any_of(indices.subspan(first, mesh_.FaceStart(end) - first),
                                                     [](std::uint32_t index) { return index != kNoValue; });
    };
    piece.has_uvs = piece.has_uvs || has_any(mesh_.uvs[0].indices);
    piece.has_normals = piece.has_normals || has_any(mesh_.normals.indices);
    if (layout_.pieces.size() > 1) {
      layout_.face_pieces.resize(faces_, 0);
      layout_.face_pieces.resize(end, entry->second);
    }
    faces_ = end;
  }

  const Statements& file_;
  const PolygonMesh& mesh_;
  Layout layout_;
  std::map<std::string, std::uint32_t> first_part_called_;
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> piece_of_;
  std::size_t faces_ = 0;
  std::uint32_t part_ = 0;
  std::string group_;
  std::string material_;
};

PolygonMesh MeshOf(const Statements& file) {
  PolygonMesh mesh{file.points.Span(), file.corner_points.Span(), file.face_ends.Span()};
  mesh.normals = {AttributeDomain::kCorner, file.normals.Span(), file.corner_normals.Span()};
  mesh.uvs[0] = {AttributeDomain::kCorner, file.uvs.Span(), file.corner_uvs.Span()};
  mesh.colors = {AttributeDomain::kPoint, file.colors};
  return mesh;
}

/// Returns a normal for each corner: the file's own, or else one from the smoothing groups. Returns none if
/// no corner needs the groups.
Result<std::vector<Float3>> NormalsFromGroups(const PolygonMesh& mesh,
                                              std::span<const SmoothingChange> changes) {
  const std::span<const std::uint32_t> given = mesh.normals.indices;
  if (std::ranges::all_of(changes, [](const SmoothingChange& change) { return change.group == 0; }) ||
      (!given.empty() && std::ranges::find(given, kNoValue) == given.end()))
    return std::vector<Float3>();
  std::vector<std::uint32_t> groups;
  std::uint32_t group = 0;
  for (const SmoothingChange& change : changes)
    groups.resize(change.face, std::exchange(group, change.group));
  groups.resize(mesh.face_ends.size(), group);
  GALLEY_ASSIGN(std::vector<Float3> normals, SmoothNormals(mesh, [&](FaceEdge a, FaceEdge b) {
                  return groups[a.face] != 0 && groups[a.face] == groups[b.face];
                }));
  for (std::size_t corner = 0; corner < given.size(); ++corner) {
    if (given[corner] != kNoValue) normals[corner] = mesh.normals.values[given[corner]];
  }
  return normals;
}

Status ReportOtherStatements(const Statements& file, ModelBuilder& model) {
  const auto is_among = [](std::string_view keyword, std::initializer_list<std::string_view> keywords) {
    return std::ranges::count(keywords, keyword) > 0;
  };
  const bool has_faces = !file.face_ends.Span().empty();
  if (!has_faces && !file.points.Span().empty()) model.WarnOfPointsAndLines();
  for (const std::string& keyword : file.other_keywords) {
    if (is_among(keyword, {"p", "l", "curv"})) {
      model.WarnOfPointsAndLines();
    } else if (is_among(keyword, {"surf", "bsp", "bzp", "cdp"})) {
      const char* help = "convert them to polygons, then export again";
      if (!has_faces) return Unsupported("the model has only free-form surfaces, such as NURBS", help);
      model.Warn("free-form surfaces, such as NURBS, are skipped", help);
    } else if (  // These describe the curves and surfaces that are reported above.
        !is_among(keyword, {"vp", "cstype", "deg", "bmat", "step", "curv2", "parm", "trim", "hole", "scrv",
                            "sp", "end", "con", "mg", "ctech", "stech", "res"}) &&
        // These are hints to Wavefront's own viewer and ray tracer.
        !is_among(keyword, {"bevel", "c_interp", "d_interp", "lod", "shadow_obj", "trace_obj"})) {
      model.Report(kUnknownStatements, keyword);
    }
  }
  for (const StateChange& change : file.changes) {
    if (change.kind != StateChange::Kind::kLibraries && ValidUtf8(change.argument) != change.argument)
      model.Report(kLegacyNames, change.argument);
  }
  return {};
}

/// Some tools write one material and never say `usemtl`.
std::string FirstMaterial(const Statements& file, const Materials& materials) {
  const bool chooses = std::ranges::count(file.changes, StateChange::Kind::kMaterial, &StateChange::kind) > 0;
  return chooses ? "" : materials.LastName();
}

std::string PlaceOf(const std::string& part_name) {
  return part_name.empty() ? "the mesh" : '"' + ValidUtf8(part_name) + '"';
}

Status AddParts(const Statements& file, Materials& materials, ModelBuilder& model, JobContext& context) {
  PolygonMesh mesh = MeshOf(file);
  const Layout layout = LayoutMaker(file, mesh, FirstMaterial(file, materials)).Make();
  mesh.face_materials = layout.face_pieces;
  GALLEY_ASSIGN(const std::vector<Float3> smoothed, NormalsFromGroups(mesh, file.smoothing));
  if (!smoothed.empty()) mesh.normals = {AttributeDomain::kCorner, smoothed};
  GALLEY_ASSIGN(PolygonSurfaces built, BuildSurfaces(mesh, context));
  if (built.has_points_or_lines) model.WarnOfPointsAndLines();

  std::vector<NodeIndex> nodes;
  nodes.reserve(layout.part_names.size());
  for (const std::string& name : layout.part_names)
    nodes.push_back(model.AddNode({.name = name, .place = PlaceOf(name)}));
  std::ranges::stable_sort(built.surfaces, {},
                           [&](const PolygonSurface& each) { return layout.pieces[each.material].part; });
  for (PolygonSurface& made : built.surfaces) {
    const Piece& piece = layout.pieces[made.material];
    // A surface does not get an attribute that only the file's other faces have.
    if (!piece.has_uvs) made.surface.uvs[0].clear();
    if (!piece.has_normals && smoothed.empty()) made.surface.normals.clear();
    if (!file.colors.empty() &&
        std::ranges::none_of(made.points, [&](std::uint32_t point) { return file.has_color[point]; }))
      made.surface.colors.clear();
    GALLEY_TRY(model.AddSurface({.surface = std::move(made.surface),
                                 .node = nodes[piece.part],
                                 .material = materials.IndexOf(piece.material),
                                 .place = PlaceOf(layout.part_names[piece.part])}));
  }
  return {};
}

Status ReadInto(ModelBuilder& model, ImportContext& context) {
  std::string_view text = AsText(context.Source());
  GALLEY_TRY(classic::CheckNotUtf16(text));
  text = WithoutBom(text);
  // ZBrush ends its files with one zero byte. A run of them is damage, and is refused.
  if (const std::size_t last = text.find_last_not_of(" \t\r\n");
      last != std::string_view::npos && text[last] == '\0')
    text = text.substr(0, last);
  GALLEY_ASSIGN(const Statements file, ParseStatements(text, context));
  classic::NoteIfUnended(text, context);
  GALLEY_TRY(ReportOtherStatements(file, model));
  Materials materials(context, model);
  for (const StateChange& change : file.changes) {
    if (change.kind == StateChange::Kind::kLibraries) GALLEY_TRY(materials.ReadLibraries(change.argument));
  }
  return AddParts(file, materials, model, context);
}

}  // namespace

Result<ModelRig> ReadObj(ImportContext& context) {
  ModelBuilder model(context);
  // The parsed arrays are freed before the mesh is packed.
  GALLEY_TRY(ReadInto(model, context));
  return model.Finish();
}

}  // namespace galley::mesh::obj
