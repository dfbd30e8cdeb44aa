#include "kinds/mesh/worker/collada/reader.h"

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/worker/collada/clips.h"
#include "kinds/mesh/worker/collada/materials.h"
#include "kinds/mesh/worker/collada/morphs.h"
#include "kinds/mesh/worker/collada/properties.h"
#include "kinds/mesh/worker/collada/skins.h"

namespace galley::mesh::collada {
namespace {

std::string PlaceOfNode(Element node) {
  return NameOf(node).empty() ? "the mesh" : '"' + ValidUtf8(NameOf(node)) + '"';
}

void AddNodes(Document& document, const Scene& scene, std::span<const Channel> channels) {
  std::set<Element> animated;
  for (const Channel& channel : channels) animated.insert(channel.target);
  std::vector<bool> is_hidden;
  for (const SceneNode& node : scene.nodes) {
    const Element element = node.element;
    const Affine local = Compose(node.steps);
    SourceNode source{
        .name = std::string(NameOfNode(element)), .local = local, .place = PlaceOfNode(element)};
    if (node.parent) source.parent = NodeIndex{*node.parent};
    if (animated.contains(element) && FitsFloat(local)) source.local = Decompose(local);
    if (element.child("instance_camera") || element.child("instance_light")) source.role = NodeRole::kOther;
    if (AttributeOf(element, "type") == "JOINT") source.role = NodeRole::kJoint;
    // 3ds Max hides an object alone, and Maya hides all that is under it.
    const bool inherits = node.parent && is_hidden[*node.parent] && !document.IsWrittenBy("3dsMax");
    source.is_hidden = ScalarOf(document.Extra(element, "visibility")) == 0.0F || inherits;
    is_hidden.push_back(source.is_hidden);
    ReadProperties(document, element, source.properties);
    document.Model().AddNode(std::move(source));
  }
}

/// Adds the surfaces of each instance of a geometry or a controller.
class InstanceReader {
 public:
  InstanceReader(Document& document, const Scene& scene, Materials& materials)
      : document_(document),
        scene_(scene),
        materials_(materials),
        geometries_(document),
        skins_(document, scene) {
    for (const Element library : document.Root().children("library_controllers")) {
      for (const Element controller : library.children("controller")) {
        if (const Element morph = controller.child("morph"))
          morph_of_geometry_.emplace(document.Peek(AttributeOf(morph, "source"), "geometry"), morph);
      }
    }
  }

  Result<std::vector<MorphUse>> Read() && {
    for (std::uint32_t node = 0; node < scene_.nodes.size(); ++node) {
      const Element element = scene_.nodes[node].element;
      for (const Element child : element.children()) {
        if (!IsCalled(child, "instance_geometry") && !IsCalled(child, "instance_controller")) continue;
        if (const Status added = Add(document_.Use(child), node); !added)
          return Within(PlaceOfNode(element), added.GetError());
      }
    }
    return std::move(morph_uses_);
  }

 private:
  /// A geometry, and what deforms it. Any of the three may be empty.
  struct Stack {
    Element geometry;
    Element skin;
    Element morph;
  };

  Result<Stack> StackOf(Element instance) {
    Stack stack;
    std::string_view link = AttributeOf(instance, "url");
    const char* kind = IsCalled(instance, "instance_controller") ? "controller" : "geometry";
    for (Element controller; IsCalled(controller = document_.Peek(link, kind), "controller");
         kind = "geometry") {
      const Element deformer =
          document_.Child(document_.Use(controller), controller.child("skin") ? "skin" : "morph");
      Element& place = IsCalled(deformer, "skin") ? stack.skin : stack.morph;
      if (place || !deformer)
        return document_.Damaged(controller, "a mesh's controllers are not one skin and one morph");
      place = deformer;
      link = AttributeOf(deformer, "source");
    }
    stack.geometry = document_.Follow(link, "geometry");
    // Blender writes a morph, and then instances its base in its place.
    if (const auto found = morph_of_geometry_.find(stack.geometry);
        !stack.morph && found != morph_of_geometry_.end())
      stack.morph = document_.Use(found->second);
    return stack;
  }

  Status Add(Element instance, std::uint32_t node) {
    GALLEY_ASSIGN(const Stack stack, StackOf(instance));
    GALLEY_ASSIGN(const Geometry* geometry, geometries_.Get(stack.geometry));
    if (geometry->primitives.empty()) {
      for (const Element unneeded : {instance, stack.skin, stack.morph}) document_.UseWhole(unneeded);
      return {};
    }
    ModelBuilder& model = document_.Model();
    Skin skin;
    if (stack.skin) {
      GALLEY_ASSIGN(skin, skins_.Read(stack.skin, instance, node));
    }
    const std::optional<SkinIndex> skin_index =
        skin.source.joints.empty() ? std::nullopt : std::optional(model.AddSkin(skin.source));
    Morph morph;
    const std::uint32_t first_target = target_count_;
    if (stack.morph) {
      GALLEY_ASSIGN(morph, ReadMorph(document_, stack.morph, *geometry, geometries_));
      morph_uses_.push_back({morph.weights, first_target, morph.targets.size()});
    }
    for (const Morph::Target& target : morph.targets)
      target_count_ = model.AddMorphTarget({std::string(target.name), NodeIndex{node}, target.weight}) + 1;

    document_.Children(instance, "skeleton");
    for (std::size_t i = 0; i < geometry->primitives.size(); ++i) {
      const Primitive& primitive = geometry->primitives[i];
      if (primitive.made.surface.indices.empty()) continue;
      SourceSurface surface{.surface = primitive.made.surface,
                            .node = NodeIndex{node},
                            .material = materials_.IndexOf(instance, primitive),
                            .skin = skin_index,
                            .influences = skin.InfluencesOf(primitive.made.points),
                            .place = PlaceOfNode(scene_.nodes[node].element)};
      surface.surface.morphs = DeltasOf(morph, *geometry, i, first_target);
      GALLEY_TRY(model.AddSurface(std::move(surface)));
    }
    return {};
  }

  Document& document_;
  const Scene& scene_;
  Materials& materials_;
  Geometries geometries_;
  SkinReader skins_;
  std::map<Element, Element> morph_of_geometry_;
  std::vector<MorphUse> morph_uses_;
  std::uint32_t target_count_ = 0;
};

}  // namespace

Result<ModelRig> ReadCollada(ImportContext& context) {
  ModelBuilder model(context);
  Document document(context, model);
  GALLEY_TRY(document.Parse());
  GALLEY_ASSIGN(const Affine space, ReadSpace(document));
  model.SetSpace(space);
  GALLEY_ASSIGN(const Scene scene, ReadScene(document));
  GALLEY_ASSIGN(const std::vector<Channel> channels, ReadChannels(document, scene));
  AddNodes(document, scene, channels);
  Materials materials(document);
  GALLEY_ASSIGN(const std::vector<MorphUse> morphs, InstanceReader(document, scene, materials).Read());
  GALLEY_TRY(AddClips(document, scene, channels, morphs));
  document.ReportUnused();
  return model.Finish();
}

}  // namespace galley::mesh::collada
