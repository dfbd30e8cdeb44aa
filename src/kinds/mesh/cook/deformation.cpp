#include "kinds/mesh/cook/deformation.h"

#include <fmt/core.h>

#include <numeric>
#include <unordered_map>

namespace galley::mesh {
namespace {

/// Zero for floats.
int WeightSteps(const MeshSettings& settings) {
  int steps = 0;
  for (const VertexSemantic semantic : {VertexSemantic::kWeights, VertexSemantic::kWeights1}) {
    const WantedAttribute* wanted = settings.Find(semantic);
    if (wanted != nullptr && wanted->format != NumberFormat::kFloat32 && steps != 255)
      steps = wanted->format == NumberFormat::kUnorm8 ? 255 : 65535;
  }
  return steps;
}

/// Rounding the running sum spreads the error, and ends on exactly one.
void RoundWeights(VertexWeights& weights, double sum, int steps) {
  double so_far = 0;
  double given = 0;
  for (float& weight : weights) {
    so_far += weight / sum;
    const double due = steps == 0 ? so_far : std::floor(so_far * steps + 0.5) / steps;
    weight = static_cast<float>(due - std::exchange(given, due));
  }
}

bool IsBlended(const Surface& surface) {
  return std::ranges::any_of(surface.weights, [](const VertexWeights& weights) { return weights[1] > 0; });
}

/// A loss within half a step of an 8-bit weight is no more than a common format would round away.
void ReportLostWeight(double most_lost, JobContext& context) {
  constexpr double kNegligible = 0.002;
  if (most_lost <= kNegligible) return;
  const bool is_noticeable = most_lost > kNoticeableWeight;
  std::string message =
      fmt::format("some vertices have more than four joints, and lose up to {:.{}f}% of their weight",
                  most_lost * 100, is_noticeable ? 0 : 1);
  constexpr const char* kHelp =
      "limit the skin to four influences, or add joints1 and weights1 to vertex_layout";
  is_noticeable ? context.Warn(std::move(message), kHelp) : context.Note(std::move(message), kHelp);
}

}  // namespace

void FitWeights(CanonicalMesh& mesh, const MeshSettings& settings, JobContext& context) {
  if (settings.Find(VertexSemantic::kWeights) == nullptr) {
    if (std::ranges::any_of(mesh.surfaces, IsBlended))
      context.Note("the mesh is skinned, and its weights are dropped, since vertex_layout has none",
                   "add joints? and weights? to vertex_layout, unless the mesh is not to deform");
    return;
  }
  const std::ptrdiff_t kept = settings.Find(VertexSemantic::kWeights1) != nullptr ? 8 : 4;
  const int steps = WeightSteps(settings);
  double most_lost = 0;
  for (Surface& surface : mesh.surfaces) {
    for (std::size_t vertex = 0; vertex < surface.weights.size(); ++vertex) {
      VertexWeights& weights = surface.weights[vertex];
      std::fill(weights.begin() + kept, weights.end(), 0.0F);
      const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
      most_lost = std::max(most_lost, 1 - sum);
      if (sum > 0) RoundWeights(weights, sum, steps);
      for (std::size_t i = 1; i < kMaxInfluences; ++i) {
        if (weights[i] == 0) surface.joints[vertex][i] = 0;
      }
    }
  }
  ReportLostWeight(most_lost, context);
}

void NumberMorphRows(Surface& surface) {
  if (surface.morphs.empty()) return;
  std::unordered_map<Hash, std::uint32_t> first_with;
  std::vector<Float3> row;
  for (std::uint32_t vertex = 0; vertex < surface.positions.size(); ++vertex) {
    row.clear();
    for (const MorphDeltas& morph : surface.morphs) {
      for (const auto* deltas : {&morph.positions, &morph.normals, &morph.tangents}) {
        if (!deltas->empty()) row.push_back((*deltas)[vertex]);
      }
    }
    surface.morph_rows.push_back({first_with.emplace(Hash::Of(BytesOf(row)), vertex).first->second});
  }
}

}  // namespace galley::mesh
