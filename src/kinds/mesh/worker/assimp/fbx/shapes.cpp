#include "kinds/mesh/worker/assimp/fbx/shapes.h"

namespace galley::fbx {
namespace {

std::vector<double> StopsOf(const Object& channel, std::size_t count) {
  std::vector<double> stops = channel.record->Child("FullWeights").Reals();
  stops.insert(stops.begin(), 0);
  const bool rises =
      std::ranges::adjacent_find(stops, [](double a, double b) { return !(a < b); }) == stops.end();
  // Blender keeps a weight for each vertex there.
  if (count > 1 && stops.size() == count + 1 && rises) return stops;
  stops.resize(count + 1);
  for (std::size_t i = 1; i <= count; ++i)
    stops[i] = 100.0 * static_cast<double>(i) / static_cast<double>(count);
  return stops;
}

void AddChannel(const Object& deformer, const Object& channel, std::vector<Shape>& shapes) {
  // Maya calls the slider "smile" of the deformer "face" "face.smile".
  std::string name(channel.name);
  if (name.starts_with(std::string(deformer.name) + '.')) name.erase(0, deformer.name.size() + 1);
  const std::vector<const Object*> geometries = channel.Sources("Geometry", "Shape");
  const std::vector<double> stops = StopsOf(channel, geometries.size());
  for (std::size_t stop = 1; stop < stops.size(); ++stop) {
    const Object* geometry = geometries[stop - 1];
    shapes.push_back({&channel, geometry,
                      stop + 1 == stops.size() ? name : name + '.' + std::string(geometry->name), stops,
                      stop});
  }
}

}  // namespace

double Shape::RestPercent() const {
  return channel->properties.Real("DeformPercent", channel->record->Child("DeformPercent").At(0).real);
}

float Shape::WeightAt(double percent) const {
  // Beyond either end, the nearest pair goes on.
  const auto upper =
      static_cast<std::size_t>(std::lower_bound(stops.begin() + 1, stops.end() - 1, percent) - stops.begin());
  const double along = (percent - stops[upper - 1]) / (stops[upper] - stops[upper - 1]);
  const double weight = stop == upper ? along : stop + 1 == upper ? 1 - along : 0;
  return FitsFloat(weight) ? static_cast<float>(weight) : 0;
}

std::map<Float3, float> Shape::PointWeights(const Object& mesh) const {
  const std::vector<double> percents = channel->record->Child("FullWeights").Reals();
  if (stops.size() != 2 || percents.size() < 2 || std::ranges::count(percents, 100) == std::ssize(percents))
    return {};
  const std::vector<std::int64_t> points = geometry->record->Child("Indexes").Integers();
  const std::vector<double> places = mesh.record->Child("Vertices").Reals();
  std::map<Float3, float> weights;
  for (std::size_t i = 0; i < points.size() && points.size() == percents.size(); ++i) {
    const auto point = static_cast<std::size_t>(points[i]);
    if (point >= places.size() / 3) continue;
    const Vector place{places[3 * point], places[3 * point + 1], places[3 * point + 2]};
    if (FitsFloat(place) && FitsFloat(percents[i]))
      weights[Narrow(place)] = static_cast<float>(percents[i] / 100);
  }
  return weights;
}

std::vector<Shape> ReadShapes(const Object& model) {
  std::vector<Shape> shapes;
  for (const Object* geometry : model.Sources("Geometry", "Mesh")) {
    for (const Object* deformer : geometry->Sources("Deformer", "BlendShape")) {
      for (const Object* channel : deformer->Sources("Deformer", "BlendShapeChannel"))
        AddChannel(*deformer, *channel, shapes);
    }
  }
  return shapes;
}

}  // namespace galley::fbx
