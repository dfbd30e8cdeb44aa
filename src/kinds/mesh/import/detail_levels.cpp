#include "kinds/mesh/import/detail_levels.h"

#include <set>

#include "galley/sliced_bytes.h"
#include "kinds/mesh/import/node_names.h"

namespace galley::mesh {
namespace {

/// What the finest level of one object has, by the stems of the names, so that a coarser level can take its
/// place.
struct FinestLevel {
  std::map<std::string_view, std::uint32_t> parts;
  std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> morph_targets;  ///< By part and name.
  std::uint32_t last_level = 0;
};

}  // namespace

void SortIntoLevels(SourceModel& model, std::span<const std::optional<std::uint32_t>> part_of,
                    CanonicalMesh& mesh) {
  std::map<NodeIndex, FinestLevel> objects;
  for (const SourceSurface& source : model.surfaces) {
    const std::optional<NodeDetail>& detail = model.nodes[IndexOf(source.node)].detail;
    if (!detail || detail->level == 0) continue;
    std::uint32_t& last = objects[detail->finest].last_level;
    last = std::max(last, detail->level);
    mesh.authored_levels.resize(std::clamp<std::size_t>(last, mesh.authored_levels.size(), kMaxSlices));
  }

  std::set<std::uint32_t> authored_parts;
  for (SourceSurface& source : model.surfaces) {
    const SourceNode& node = model.nodes[IndexOf(source.node)];
    const auto object = node.detail ? objects.find(node.detail->finest) : objects.end();
    Surface& surface = source.surface;
    if (object == objects.end()) {
      mesh.surfaces.push_back(std::move(surface));
      continue;
    }
    FinestLevel& finest = object->second;
    const std::uint32_t level = node.detail.value().level;
    // The surfaces of level 0 come first, so the first of an object's to have a name gives that name its
    // part.
    const std::uint32_t own_part = level == 0 ? surface.part : part_of[IndexOf(object->first)].value_or(0);
    const std::uint32_t named_part =
        finest.parts.try_emplace(NodeName::Parse(node.name).stem, own_part).first->second;
    surface.part = level == 0 ? own_part : named_part;
    authored_parts.insert(surface.part);
    for (MorphDeltas& morph : surface.morphs) {
      const std::string& name = model.morph_targets[morph.target].name;
      const std::uint32_t named =
          finest.morph_targets.try_emplace({surface.part, name}, morph.target).first->second;
      if (level > 0 && !name.empty()) morph.target = named;
    }
    std::ranges::stable_sort(surface.morphs, {}, &MorphDeltas::target);
    if (level == 0) {
      mesh.surfaces.push_back(std::move(surface));
      continue;
    }
    for (std::size_t each = level; each <= mesh.authored_levels.size(); ++each) {
      if (each == level || level == finest.last_level)
        mesh.authored_levels[each - 1].surfaces.push_back(surface);
    }
  }
  mesh.authored_parts.assign(authored_parts.begin(), authored_parts.end());
  std::erase_if(mesh.authored_levels, [](const AuthoredLevel& each) { return each.surfaces.empty(); });
  if (!mesh.surfaces.empty() || mesh.authored_levels.empty()) return;
  // The finest level has no triangles, so the next takes its place.
  mesh.surfaces = std::move(mesh.authored_levels.front().surfaces);
  mesh.authored_levels.erase(mesh.authored_levels.begin());
}

}  // namespace galley::mesh
