#include "kinds/mesh/import/detail_nodes.h"

#include <set>

#include "geometry/box_tree.h"
#include "kinds/mesh/import/node_names.h"
#include "kinds/mesh/import/rig.h"

namespace galley::mesh {
namespace {

constexpr Omission kLevelsMoved{Omission::Weight::kNote,
                                "these levels of detail stand beside their level 0, and are moved onto it",
                                "if they are separate objects, take _LOD out of their names"};

constexpr Omission kSpareLevels{Omission::Weight::kNote,
                                "these are named as levels of detail, but each level 0 has that level "
                                "already, so they are drawn as objects",
                                "delete them, or take _LOD out of their names"};

/// The nodes that may be the levels of one object, by the number in their names.
using LevelFamily = std::multimap<std::uint32_t, NodeIndex>;

Vector MiddleOf(const Box& box) {
  return (Widen(box.min) + Widen(box.max)) * 0.5;
}

class DetailFinder {
 public:
  DetailFinder(SourceModel& model, Omissions& omissions)
      : model_(model), nodes_(model.nodes), omissions_(omissions) {
    names_.reserve(nodes_.size());
    for (const SourceNode& node : nodes_) names_.push_back(NodeName::Parse(node.name));
  }

  void Run() {
    const bool has_named =
        std::ranges::any_of(names_, [](const NodeName& name) { return name.level.has_value(); });
    if (!has_named && std::ranges::none_of(nodes_, &SourceNode::IsCoarse)) return;
    worlds_ = WorldTransforms(model_);
    MeasureNodes();
    for (const LevelFamily& family : FindFamilies()) Adopt(family);
    ShowWholeFamilies();
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].IsCoarse()) MoveOntoFinest(i, IndexOf(nodes_[i].detail.value().finest));
    }
    for (SourceNode& node : nodes_) {
      const SourceNode* parent = node.parent ? &nodes_[IndexOf(*node.parent)] : nullptr;
      if (parent != nullptr && !node.detail) node.detail = parent->detail;
    }
  }

 private:
  /// Finds the box around each node's own surfaces, and around those of all below it.
  void MeasureNodes() {
    own_boxes_.resize(nodes_.size());
    for (const SourceSurface& source : model_.surfaces) {
      Box box;
      for (const Float3& position : source.surface.positions) box.Include(position);
      source.ForEachUse([&](const SurfaceUse& use) {
        const std::size_t node = IndexOf(use.node);
        if (names_[node].is_drawn) own_boxes_[node].Include(box.MovedBy(worlds_[node] * use.offset));
        if (source.skin) skinned_.insert(node);
      });
    }
    boxes_ = own_boxes_;
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      if (const std::optional<NodeIndex> parent = nodes_[i].parent)
        boxes_[IndexOf(*parent)].Include(boxes_[i]);
    }
  }

  const Box& BoxOf(std::size_t node) const {
    return own_boxes_[node].IsEmpty() ? boxes_[node] : own_boxes_[node];
  }

  /// Levels are siblings, or hang from one another. A node with the plain name may stand in for level 0.
  std::vector<LevelFamily> FindFamilies() {
    using Key = std::pair<std::optional<NodeIndex>, std::string_view>;
    std::map<Key, LevelFamily> by_stem;
    std::map<Key, std::vector<NodeIndex>> plain;
    std::vector<std::optional<NodeIndex>> anchors(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const std::optional<NodeIndex> parent = anchors[i] = nodes_[i].parent;
      if (nodes_[i].detail || BoxOf(i).IsEmpty()) continue;
      if (parent && names_[IndexOf(*parent)].stem == names_[i].stem &&
          !own_boxes_[IndexOf(*parent)].IsEmpty())
        anchors[i] = anchors[IndexOf(*parent)];
      if (const std::optional<std::uint32_t> level = names_[i].level) {
        by_stem[{anchors[i], names_[i].stem}].emplace(*level, static_cast<NodeIndex>(i));
      } else if (!own_boxes_[i].IsEmpty()) {
        plain[{anchors[i], names_[i].stem}].push_back(static_cast<NodeIndex>(i));
      }
    }
    std::vector<LevelFamily> families;
    for (auto& [key, family] : by_stem) {
      if (!family.contains(0)) {
        for (const NodeIndex node : plain[key]) family.emplace(0, node);
      }
      SeparateCopies(family, families);
    }
    return families;
  }

  /// Several objects may have one name and parent. A coarse level belongs to the finest level that it hangs
  /// from, or shares an origin with, or both touches and shares a suffix such as ".001" with. Any other goes
  /// to the nearest object that lacks a level of its number.
  void SeparateCopies(const LevelFamily& all, std::vector<LevelFamily>& families) {
    const std::uint32_t finest = all.begin()->first;
    if (all.count(finest) == 1 &&
        std::ranges::all_of(all, [&](const auto& each) { return all.count(each.first) == 1; }))
      return families.push_back(all);
    std::map<NodeIndex, std::size_t> of_node;
    std::map<Float3, std::vector<std::size_t>> at_origin;
    std::map<std::string_view, std::size_t> of_copy;
    LevelFamily strays;
    for (const auto& [level, node] : all) {
      const Float3 origin =
          Narrow(FitsFloat(worlds_[IndexOf(node)]) ? worlds_[IndexOf(node)].origin : Vector());
      const std::string_view copy = names_[IndexOf(node)].copy;
      if (level == finest) {
        of_node.emplace(node, families.size());
        at_origin[origin].push_back(families.size());
        of_copy.emplace(copy, families.size());
        families.push_back({{level, node}});
        continue;
      }
      const auto above = of_node.find(nodes_[IndexOf(node)].parent.value_or(node));
      const std::vector<std::size_t>& here = at_origin[origin];
      const auto numbered = of_copy.find(copy);
      std::optional<std::size_t> family;
      if (above != of_node.end()) {
        family = above->second;
      } else if (here.size() == 1) {
        family = here.front();
      } else if (numbered != of_copy.end() &&
                 BoxOf(IndexOf(node)).Touches(BoxOf(IndexOf(families[numbered->second].begin()->second)))) {
        family = numbered->second;
      }
      if (family) {
        of_node.emplace(node, *family);
        families[*family].emplace(level, node);
      } else {
        strays.emplace(level, node);
      }
    }
    GiveToNearest(strays, std::span(families).last(all.count(finest)));
  }

  void GiveToNearest(const LevelFamily& strays, std::span<LevelFamily> families) {
    // The limit keeps thousands of copies from taking quadratic time.
    constexpr std::size_t kMostCompared = 512;
    std::vector<LevelFamily*> lacking;
    std::optional<std::uint32_t> last_level;
    for (const auto& [level, node] : strays) {
      if (std::exchange(last_level, level) != level) {
        lacking.clear();
        for (std::size_t i = families.size(); i-- > 0;) {
          if (!families[i].contains(level)) lacking.push_back(&families[i]);
        }
      }
      if (lacking.empty()) {
        omissions_.Add(kSpareLevels, LabelOf(nodes_[IndexOf(node)]));
        continue;
      }
      const Vector middle = MiddleOf(BoxOf(IndexOf(node)));
      const auto distance = [&](const LevelFamily* family) {
        return Length(MiddleOf(BoxOf(IndexOf(family->begin()->second))) - middle);
      };
      const auto nearest = std::ranges::min_element(
          lacking.end() - static_cast<std::ptrdiff_t>(std::min(lacking.size(), kMostCompared)), lacking.end(),
          {}, distance);
      (*nearest)->emplace(level, node);
      lacking.erase(nearest);
    }
  }

  /// Numbers the levels from 0 with no gap. A name alone, with no other level, means nothing.
  void Adopt(const LevelFamily& family) {
    if (family.begin()->first == family.rbegin()->first) return;
    NodeDetail detail{family.begin()->second};
    std::uint32_t last = family.begin()->first;
    for (const auto& [level, node] : family) {
      if (std::exchange(last, level) != level) ++detail.level;
      nodes_[IndexOf(node)].detail = detail;
    }
  }

  void ShowWholeFamilies() {
    std::set<NodeIndex> shown;
    for (const SourceNode& node : nodes_) {
      if (node.detail && !node.is_hidden) shown.insert(node.detail->finest);
    }
    std::vector<bool> is_revealed(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      SourceNode& node = nodes_[i];
      is_revealed[i] = node.is_hidden && (node.detail ? shown.contains(node.detail->finest)
                                                      : node.parent && is_revealed[IndexOf(*node.parent)]);
      if (is_revealed[i]) node.is_hidden = false;
    }
  }

  void MoveOntoFinest(std::size_t index, std::size_t finest) {
    const Box& box = BoxOf(index);
    const Box& target = BoxOf(finest);
    if (box.IsEmpty() || target.IsEmpty() || skinned_.contains(index)) return;
    const Vector gap = MiddleOf(target) - MiddleOf(box);
    const Vector size = Widen(target.max) - Widen(target.min);
    // A card that stands for a tree may be a little way off, but not by half the tree's size.
    if (box.Touches(target) || !(Length(gap) > std::min({size.x, size.y, size.z}) / 2 + Length(size) / 20))
      return;
    const Vector between_origins = worlds_[finest].origin - worlds_[index].origin;
    const Vector shift = Length(gap - between_origins) < Length(size) / 2 && between_origins != Vector()
                             ? between_origins
                             : gap;
    SourceNode& node = nodes_[index];
    const Affine& above = node.parent ? worlds_[IndexOf(*node.parent)] : model_.space;
    const Vector origin = LocalTransformOf(node).origin + above.Inverse().value_or(Affine()).Direction(shift);
    if (!FitsFloat(origin)) return;
    if (auto* parts = std::get_if<JointTransform>(&node.local)) parts->translation = Narrow(origin);
    if (auto* matrix = std::get_if<Affine>(&node.local)) matrix->origin = origin;
    omissions_.Add(kLevelsMoved, LabelOf(node));
  }

  SourceModel& model_;
  std::vector<SourceNode>& nodes_;
  Omissions& omissions_;
  std::vector<NodeName> names_;
  std::vector<Affine> worlds_;
  std::vector<Box> own_boxes_;
  std::vector<Box> boxes_;
  std::set<std::size_t> skinned_;
};

}  // namespace

void FindLevelsOfDetail(SourceModel& model, Omissions& omissions) {
  DetailFinder(model, omissions).Run();
}

}  // namespace galley::mesh
