#include "kinds/mesh/worker/collada/skins.h"

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/import/polygon_mesh.h"
#include "kinds/mesh/worker/collada/sources.h"

namespace galley::mesh::collada {
namespace {

Affine MatrixOf(std::vector<double> rows) {
  return Compose(std::array{TransformStep{TransformStep::Kind::kMatrix, {}, std::move(rows)}});
}

/// The bind shape matrix should lead to the scene's space. From version 2.8, Blender's leads only to that of
/// the skinned node's parent, which is usually the armature.
Affine SpaceOfBindShape(const Document& document, const Scene& scene, std::uint32_t node) {
  Affine space;
  const auto is_by = [&](const char* tool) { return document.IsWrittenBy(tool); };
  if (std::ranges::none_of(std::array{"Blender 2.8", "Blender 2.9", "Blender 3.", "Blender 4."}, is_by))
    return space;
  for (auto above = scene.nodes[node].parent; above; above = scene.nodes[*above].parent)
    space = Compose(scene.nodes[*above].steps) * space;
  return space;
}

/// Each influence's joint counts the names in the skin's list of joints.
Result<std::vector<std::vector<Influence>>> ReadInfluences(Document& document, Element element,
                                                           std::size_t joint_count) {
  GALLEY_ASSIGN(const Element source, SourceOf(document, element, "WEIGHT"));
  GALLEY_ASSIGN(const NumberTable weights, ReadNumbers(document, source));
  GALLEY_ASSIGN(const std::vector<std::uint32_t> counts, document.Indices(document.Child(element, "vcount")));
  GALLEY_ASSIGN(const std::vector<std::uint32_t> indices, document.Indices(document.Child(element, "v")));
  const std::size_t joint_offset = InputOf(document, element, "JOINT").attribute("offset").as_uint();
  const std::size_t weight_offset = InputOf(document, element, "WEIGHT").attribute("offset").as_uint(1);
  const std::size_t stride = std::max(joint_offset, weight_offset) + 1;
  std::vector<std::vector<Influence>> influences(counts.size());
  std::size_t at = 0;
  for (std::size_t point = 0; point < counts.size(); ++point) {
    if (counts[point] > (indices.size() - at) / stride)
      return document.Damaged(element, "a skin has fewer weights than it counts");
    for (std::uint32_t i = 0; i < counts[point]; ++i, at += stride) {
      const std::uint32_t joint = indices[at + joint_offset];
      const std::uint32_t weight = indices[at + weight_offset];
      if (joint == kNoValue) continue;  // This stands for the mesh's own node.
      if (joint >= joint_count || weight >= weights.RowCount())
        return document.Damaged(element, "a skin has an index that is out of range");
      if (weights.Row(weight)[0] != 0) influences[point].push_back({0, joint, weights.Row(weight)[0]});
    }
  }
  return influences;
}

}  // namespace

std::vector<Influence> Skin::InfluencesOf(std::span<const std::uint32_t> points) const {
  std::vector<Influence> result;
  for (std::uint32_t vertex = 0; vertex < points.size(); ++vertex) {
    if (points[vertex] >= influences.size()) continue;
    for (const Influence& each : influences[points[vertex]])
      result.push_back({vertex, each.joint, each.weight});
  }
  return result;
}

SkinReader::SkinReader(Document& document, const Scene& scene) : document_(document), scene_(scene) {
  for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
    const Element node = scene.nodes[i].element;
    by_sid_[AttributeOf(node, "sid")].push_back(i);
    by_id_[AttributeOf(node, "id")].push_back(i);
    by_name_[AttributeOf(node, "name")].push_back(i);
  }
}

/// A name should be the sid of a node under one of the `roots` that the instance lists. Exporters also use
/// ids and names, and list the wrong roots or none. Of several nodes that fit, as when a whole character is
/// instanced, the nearest relative of the skinned `node` is taken.
std::optional<std::uint32_t> SkinReader::FindJoint(std::string_view name, bool is_id,
                                                   std::span<const std::uint32_t> roots,
                                                   std::uint32_t node) const {
  for (const NodesByName* table : {is_id ? &by_id_ : &by_sid_, is_id ? &by_sid_ : &by_id_, &by_name_}) {
    const auto found = table->find(name);
    if (found == table->end()) continue;
    const auto is_under = [&](std::uint32_t each, std::uint32_t root) {
      return each >= root && each < scene_.nodes[root].end;
    };
    std::vector<std::uint32_t> candidates;
    std::ranges::copy_if(found->second, std::back_inserter(candidates), [&](std::uint32_t each) {
      return std::ranges::any_of(roots, [&](std::uint32_t root) { return is_under(each, root); });
    });
    if (candidates.empty()) candidates = found->second;
    for (std::optional<std::uint32_t> scope = node; scope; scope = scene_.nodes[*scope].parent) {
      const auto near = std::ranges::lower_bound(candidates, *scope);
      if (near != candidates.end() && is_under(*near, *scope)) return *near;
    }
    return candidates.front();
  }
  return std::nullopt;
}

Result<Skin> SkinReader::Read(Element skin, Element instance, std::uint32_t node) {
  const Element joints = document_.Child(skin, "joints");
  if (!joints) return document_.Damaged(skin, "a skin has no joints");
  GALLEY_ASSIGN(const Element name_source, SourceOf(document_, joints, "JOINT"));
  GALLEY_ASSIGN(const Element bind_source, SourceOf(document_, joints, "INV_BIND_MATRIX"));
  GALLEY_ASSIGN(const NumberTable binds, ReadNumbers(document_, bind_source));
  GALLEY_ASSIGN(const std::vector<double> shape,
                document_.Numbers(document_.Child(skin, "bind_shape_matrix")));
  const std::vector<std::string_view> names = ReadNames(document_, name_source);
  constexpr std::size_t kMatrixSize = 16;
  if (binds.numbers.size() < names.size() * kMatrixSize || (!shape.empty() && shape.size() != kMatrixSize))
    return document_.Damaged(skin, "a skin does not have a whole matrix for each joint");
  const Affine bind_shape =
      SpaceOfBindShape(document_, scene_, node) * (shape.empty() ? Affine() : MatrixOf(shape));

  std::vector<std::uint32_t> roots;
  for (const Element root : document_.Children(instance, "skeleton")) {
    const auto found = by_id_.find(TextOf(root).substr(TextOf(root).starts_with('#') ? 1 : 0));
    if (found != by_id_.end()) roots.insert(roots.end(), found->second.begin(), found->second.end());
  }

  Skin result;
  GALLEY_ASSIGN(result.influences,
                ReadInfluences(document_, document_.Child(skin, "vertex_weights"), names.size()));
  std::vector<bool> is_followed(names.size());
  for (const std::vector<Influence>& influences : result.influences) {
    for (const Influence& influence : influences) is_followed[influence.joint] = true;
  }
  std::vector<std::uint32_t> new_index(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!is_followed[i]) continue;
    const std::optional<std::uint32_t> joint =
        FindJoint(names[i], !name_source.child("IDREF_array").empty(), roots, node);
    if (!joint)
      return Invalid("its skin uses the bone \"" + ValidUtf8(names[i]) + "\", which is not in the file",
                     "export the skeleton together with the mesh");
    const std::span<const float> rows = std::span(binds.numbers).subspan(i * kMatrixSize, kMatrixSize);
    new_index[i] = static_cast<std::uint32_t>(result.source.joints.size());
    result.source.joints.push_back(NodeIndex{*joint});
    result.source.inverse_binds.push_back(MatrixOf({rows.begin(), rows.end()}) * bind_shape);
  }
  for (std::vector<Influence>& influences : result.influences) {
    for (Influence& influence : influences) influence.joint = new_index[influence.joint];
  }
  return result;
}

}  // namespace galley::mesh::collada
