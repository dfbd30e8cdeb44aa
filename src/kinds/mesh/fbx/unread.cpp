#include "kinds/mesh/fbx/unread.h"

#include <fmt/core.h>

#include "base/pieces.h"

namespace galley::mesh::fbx {
namespace {

using Weight = Omission::Weight;

constexpr Omission kCurvedSurfaces{Weight::kWarning, "these NURBS surfaces and patches are skipped",
                                   "convert them to polygons"};
constexpr Omission kCurves{Weight::kNote, "these curves and lines are skipped",
                           "if they should show, convert them to polygons"};
constexpr Omission kConstraints{Weight::kWarning,
                                "these constraints are not applied, so only keys move the model",
                                "export with the animation baked, and without constraints"};
constexpr Omission kVertexCaches{Weight::kWarning, "these caches of vertex animation are not read",
                                 "animate the mesh with bones or blend shapes"};
constexpr Omission kUnreadObjects{Weight::kNote, "objects of these types are not read",
                                  "if the game needs what they hold, keep it in a file of its own"};
constexpr Omission kUnreadDetails{
    Weight::kNote, "these properties have no place in a cooked model, and are not read",
    "if they change how the model looks or moves, bake them into its meshes, maps or keys"};

// In each list a comma ends a name, and a star at a name's end stands for any text.

constexpr std::string_view kQuietSections =
    "FBXHeaderExtension,FileId,CreationTime,Creator,Document,Documents,References,Relations,Takes,Version5,"
    "ObjectData";

/// Objects that describe the editor, and objects that matter only through another which uses them.
constexpr std::string_view kQuietTypes =
    "Pose,Collection*,SelectionNode,Implementation,BindingTable,MotionBuilder_*,ObjectMetaData,"
    "ControlSetPlug,Cache,"
    "Constraint,AudioLayer,Thumbnail,Object,NodeAttribute,Model,Geometry,Deformer,Material,Texture,"
    "LayeredTexture,Video,"
    "Animation*";

constexpr std::string_view kQuietRecords =
    "Version,Type,TypeFlags,MultiLayer,MultiTake,Shading,Culling,NodeAttributeName,"
    // Creases and borders shape only a subdivided mesh, which has a report of its own.
    "GeometryVersion,Layer,LayerElementVisibility,LayerElementPolygonGroup,LayerElementEdgeCrease,"
    "LayerElementVertexCrease,BoundaryRule,Preserve*,PropagateEdgeHardness,DisplaySubdivisions,"
    "Link_DeformAcuracy,UserData,TransformLink,TransformAssociateModel,"
    "TextureName,Media,FileName,Filename,RelativeFilename,Texture_Alpha_Source,Default,KeyVer";

constexpr std::string_view kQuietProperties =
    // How an editor draws and handles a node, and what it needs for inverse kinematics.
    "Color,Size,Look,LimbLength,AxisLen,Freeze,LODBox,BBox*,DefaultAttributeIndex,DefaultKeyingGroup*,"
    "Pickable,"
    "Transformable,ManipulationMode,MultiTake,ShowTrajectories,ReferentialSize,ScalingPivotUpdateOffset,"
    "PivotsVisibility,SetPreferedAngle,PreferedAngle*,MinDamp*,MaxDamp*,RotationStiffness*,"
    "NegativePercentShapeSupport,"
    "RotationRefVisibility,ScalingRefVisibility,BlendModeBypass,DrawLink,"
    "LegacyStyle,MoBu*,mLayerID,ParentCollapseVisibility,Selection,Empty,Lock,ReferenceStart,ReferenceStop,"
    "Description,"
    // A program applies its limits before it exports a value.
    "TranslationActive,TranslationMin*,TranslationMax*,RotationMin*,RotationMax*,ScalingActive,ScalingMin*,"
    "ScalingMax*,"
    // Ambient light is the engine's. The short names repeat the products of a colour and its factor.
    "ShadingModel,AmbientColor,AmbientFactor,Ambient,Diffuse,Emissive,Specular,Shininess,Reflectivity,"
    "Opacity,"
    "DisplacementFactor,VectorDisplacementFactor,UseMaterial,UseMipMap,AlphaSource,PremultiplyAlpha,"
    "TextureTypeUse";

bool IsListed(std::string_view list, std::string_view name) {
  bool is_listed = false;
  ForEachPiece(list, ',', [&](std::string_view entry) {
    is_listed = is_listed ||
                (entry.ends_with('*') ? name.starts_with(entry.substr(0, entry.size() - 1)) : name == entry);
  });
  return is_listed;
}

bool HoldsNothing(const Record& record) {
  ValueCursor values = record.Values();
  while (const Value value = values.Next()) {
    const bool is_number = value.type == Value::Type::kWord || value.type == Value::Type::kNumber;
    if (is_number ? value.Real() != 0 : !value.bytes.empty()) return false;
  }
  return record.children.empty();
}

/// Returns why an object is missing from the model, if its sort has a report of its own.
const Omission* OmissionOf(const Object& object) {
  if (object.type == "Constraint") return object.subtype == "Character" ? nullptr : &kConstraints;
  if (object.subtype == "VertexCacheDeformer") return &kVertexCaches;
  if (object.type != "Model") return nullptr;
  if (IsListed("NurbsSurface,TrimNurbsSurface,Nurb,Nurbs,Patch", object.subtype)) return &kCurvedSurfaces;
  return IsListed("NurbsCurve,Line", object.subtype) ? &kCurves : nullptr;
}

void ReportDetails(const Object& object, ModelBuilder& model) {
  for (const Record& record : object.record->children) {
    if (!record.is_read && !IsListed(kQuietRecords, record.name) && !HoldsNothing(record))
      model.Report(kUnreadDetails, record.name);
  }
  for (const Property& property : object.properties.Own()) {
    const bool is_programs_own = property.flags.find('U') != std::string_view::npos && !property.is_users &&
                                 property.name.find('|') == std::string_view::npos;
    if (property.is_read || property.IsOff() || is_programs_own || object.properties.IsDefault(property) ||
        IsListed(kQuietProperties, property.name))
      continue;
    model.Report(kUnreadDetails, property.name.substr(property.name.rfind('|') + 1));
  }
}

}  // namespace

void ReportUnread(const Document& document, ModelBuilder& model) {
  for (const Record& section : document.Root().children) {
    if (!section.is_read && !IsListed(kQuietSections, section.name))
      model.Report(kUnreadObjects, section.name);
  }
  for (const Object& object : document.Objects()) {
    if (&object == &document.Scene()) continue;
    if (const Omission* omission = OmissionOf(object)) {
      model.Report(*omission, object.name);
    } else if (!object.record->is_read) {
      // A new sort of geometry or deformer is not covered by the quiet of its type.
      const bool is_new_sort =
          IsListed("Geometry,Deformer", object.type) && !object.destinations.empty() &&
          !IsListed("Mesh,Shape,Skin,Cluster,BlendShape*,Nurb*,Trim*,Patch,Line,Boundary", object.subtype);
      if (is_new_sort || !IsListed(kQuietTypes, object.type))
        model.Report(kUnreadObjects, object.subtype.empty()
                                         ? std::string(object.type)
                                         : fmt::format("{} {}", object.type, object.subtype));
    } else if (object.type != "Model" ||
               !IsListed("Camera*,Light,IKEffector,FKEffector,Marker,LodGroup", object.subtype)) {
      // FBX 6 puts the settings of those nodes among their properties.
      ReportDetails(object, model);
    }
  }
}

}  // namespace galley::mesh::fbx
