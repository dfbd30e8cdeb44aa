#include "kinds/mesh/fbx/shapes.h"

#include <numeric>

#include "base/try.h"
#include "kinds/mesh/fbx/arrays.h"

namespace galley::mesh::fbx {
namespace {

constexpr std::string_view kSliderProperty = "DeformPercent";

/// `percents` weighs each offset, if it has a number for each.
Status ReadOffsets(const Record& record, std::span<const double> percents, Shape& shape) {
  GALLEY_ASSIGN(const auto points, Array<std::uint32_t>::Read(record.Child("Indexes")));
  GALLEY_ASSIGN(const auto positions, Array<float>::Read(record.Child("Vertices")));
  GALLEY_ASSIGN(const auto normals, Array<float>::Read(record.Child("Normals")));
  if (positions.size() != 3 * points.size())
    return Invalid("a blend shape does not have one offset for each of its vertices",
                   "export the model again");
  shape.offsets.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double weight = percents.size() == points.size() ? percents[i] / 100 : 1;
    shape.offsets.push_back(
        {points[i], Narrow(Widen(positions.Tuples<3>()[i]) * weight),
         normals.size() == positions.size() ? Narrow(Widen(normals.Tuples<3>()[i]) * weight) : Float3()});
  }
  return {};
}

/// Returns where the slider shows each of `count` shapes in full. They are evenly spread unless `given` says.
std::vector<double> FullPercents(std::span<const double> given, std::size_t count) {
  const bool is_usable = given.size() == count && std::ranges::count(given, 0.0) == 0 &&
                         std::ranges::all_of(given, [](double percent) { return FitsFloat(percent); }) &&
                         std::ranges::adjacent_find(given, std::greater_equal()) == given.end();
  std::vector<double> percents(count);
  for (std::size_t i = 0; i < count; ++i)
    percents[i] = is_usable ? given[i] : 100.0 * static_cast<double>(i + 1) / static_cast<double>(count);
  return percents;
}

Status AddChannel(const Object& deformer, const Object& channel, const Document& document,
                  std::vector<Shape>& shapes) {
  channel.MarkAsUsed();
  // Maya calls the slider "smile" of the deformer "face" "face.smile".
  std::string name = channel.name;
  if (name.starts_with(deformer.name + '.')) name.erase(0, deformer.name.size() + 1);
  const double rest =
      channel.properties.Real(kSliderProperty, channel.record->Child(kSliderProperty).At(0).Real());
  const std::vector<const Object*> geometries = channel.Sources("Geometry", "Shape");

  // Blender uses this array to limit a shape to a vertex group, with a weight for each offset.
  GALLEY_ASSIGN(const auto full_weights, Array<double>::Read(channel.record->Child("FullWeights")));
  const bool weighs_offsets = geometries.size() == 1 && (document.IsFromBlender() || full_weights.size() > 1);
  const std::span<const double> none;
  std::vector<double> stops = FullPercents(weighs_offsets ? none : full_weights.Numbers(), geometries.size());
  const auto zero = stops.insert(std::ranges::lower_bound(stops, 0.0), 0);
  const auto below_zero = static_cast<std::size_t>(zero - stops.begin());
  for (std::size_t i = 0; i < geometries.size(); ++i) {
    geometries[i]->MarkAsUsed();
    shapes.push_back({i + 1 == geometries.size() ? name : name + '.' + geometries[i]->name,
                      {&channel, kSliderProperty},
                      rest,
                      stops,
                      i < below_zero ? i : i + 1});
    GALLEY_TRY(
        ReadOffsets(*geometries[i]->record, weighs_offsets ? full_weights.Numbers() : none, shapes.back()));
  }
  return {};
}

}  // namespace

float Shape::WeightAt(double percent) const {
  // Beyond either end, the nearest pair goes on.
  const auto upper =
      static_cast<std::size_t>(std::lower_bound(stops.begin() + 1, stops.end() - 1, percent) - stops.begin());
  const double along = (percent - stops[upper - 1]) / (stops[upper] - stops[upper - 1]);
  const double weight = stop == upper ? along : stop + 1 == upper ? 1 - along : 0;
  return FitsFloat(weight) ? static_cast<float>(weight) : 0;
}

Result<std::vector<Shape>> ReadShapes(const Object& mesh, const Document& document) {
  std::vector<Shape> shapes;
  for (const Object* deformer : mesh.Sources("Deformer", "BlendShape")) {
    deformer->MarkAsUsed();
    for (const Object* channel : deformer->Sources("Deformer", "BlendShapeChannel"))
      GALLEY_TRY(AddChannel(*deformer, *channel, document, shapes));
  }
  // The mesh has a copy of each slider, for programs that know only the older form, which follows.
  for (const Shape& shape : shapes) mesh.properties.FindOwn(shape.name);

  // Up to FBX 7100 a mesh holds its shapes itself, and has a property of the same name for each slider.
  const bool has_deformers = !shapes.empty();
  for (const Record& record : mesh.record->children) {
    if (record.name != "Shape") continue;
    record.is_read = true;
    if (has_deformers) continue;
    const std::string_view name = record.Text();
    const Property* slider = mesh.properties.Peek(name);
    if (slider != nullptr) slider->is_read = true;
    shapes.push_back({Unescaped(name, record.syntax),
                      {&mesh, name},
                      slider != nullptr ? slider->numbers[0] : 0,
                      {0, 100}});
    GALLEY_TRY(ReadOffsets(record, {}, shapes.back()));
  }
  return shapes;
}

VerticesByPoint::VerticesByPoint(const PolygonSurface& surface)
    : first_point_(std::ranges::min(surface.points)),
      starts_(std::ranges::max(surface.points) - first_point_ + std::size_t{2}),
      vertices_(surface.points.size()) {
  for (const std::uint32_t point : surface.points) ++starts_[point - first_point_];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto vertex = static_cast<std::uint32_t>(vertices_.size()); vertex-- > 0;)
    vertices_[--starts_[surface.points[vertex] - first_point_]] = vertex;
}

std::span<const std::uint32_t> VerticesByPoint::At(std::uint32_t point) const {
  const std::size_t index = point - first_point_;
  if (point < first_point_ || index + 1 >= starts_.size()) return {};
  return std::span(vertices_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

MorphDeltas DeltasOf(const Shape& shape, const Surface& surface, const VerticesByPoint& vertices) {
  MorphDeltas deltas;
  for (const Shape::Offset& offset : shape.offsets) {
    for (const std::uint32_t vertex : vertices.At(offset.point)) {
      deltas.positions.resize(surface.positions.size());
      deltas.positions[vertex] = offset.position;
      if (Widen(offset.normal) == Vector() || surface.normals.empty()) continue;
      const Vector normal = Normalized(Widen(surface.normals[vertex]));
      deltas.normals.resize(surface.normals.size());
      deltas.normals[vertex] = Narrow(Normalized(normal + Widen(offset.normal)) - normal);
    }
  }
  return deltas;
}

}  // namespace galley::mesh::fbx
