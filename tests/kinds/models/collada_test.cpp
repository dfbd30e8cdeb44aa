#include <fmt/core.h>

#include "kinds/material/canonical.h"
#include "kinds/models/model.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string ColladaSource(std::string_view id, std::string_view type, int count, int stride,
                          std::string_view items, std::string_view params) {
  return fmt::format(R"(<source id="{0}"><{1}_array id="{0}-a" count="{2}">{3}</{1}_array><technique_common>
<accessor source="#{0}-a" count="{4}" stride="{5}">{6}</accessor></technique_common></source>)",
                     id, type, count * stride, items, count, stride, params);
}

std::string ColladaTriangle(std::string_view id, std::string_view points) {
  return fmt::format(
      R"(<geometry id="{0}" name="{0} shape"><mesh>{1}<vertices id="{0}-v"><input semantic="POSITION" source="#{0}-p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#{0}-v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>)",
      id,
      ColladaSource(
          std::string(id) + "-p", "float", 3, 3, points,
          R"(<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>)"));
}

std::string Collada(double metres, char up, const std::string& libraries, std::string_view nodes) {
  return fmt::format(
      R"(<?xml version="1.0"?><COLLADA version="1.4.1"><asset><unit meter="{}"/><up_axis>{}_UP</up_axis></asset>{}
<library_visual_scenes><visual_scene id="s">{}</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
      metres, up, libraries, nodes);
}

std::string ColladaProp(double metres, char up, std::string_view points) {
  return Collada(metres, up, "<library_geometries>" + ColladaTriangle("g", points) + "</library_geometries>",
                 R"(<node id="n1" name="salt &amp; pepper"><instance_geometry url="#g"/></node>)");
}

TEST(ColladaImport, AnyUnitAndUpAxisGiveTheSameShape) {
  for (const double metres : {0.01, 0.0254, 1.0}) {
    const double unit = 1 / metres;
    for (const std::string& file :
         {ColladaProp(metres, 'Y', fmt::format("0 0 0 {} 0 0 0 {} {}", unit, 2 * unit, 3 * unit)),
          ColladaProp(metres, 'Z', fmt::format("0 0 0 {} 0 0 0 {} {}", unit, -3 * unit, 2 * unit))}) {
      const Model model = Ok(Import("dae", file));
      EXPECT_THAT(model.Corners(), ElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 0), IsAt(0, 2, 3)));
      EXPECT_THAT(model.PartNames(), ElementsAre("salt & pepper"));
    }
  }
}

/// The first bone is bound 100 units along X.
std::string SkinLibraries() {
  const auto floats = [](std::string_view id, int count, std::string_view items) {
    return ColladaSource(id, "float", count, 1, items, R"(<param name="X" type="float"/>)");
  };
  return "<library_geometries>" + ColladaTriangle("g", "0 0 0 100 0 0 0 100 0") +
         R"(</library_geometries><library_controllers><controller id="c"><skin source="#g">)" +
         ColladaSource("j", "Name", 1, 1, "arm", R"(<param name="JOINT" type="name"/>)") +
         ColladaSource("m", "float", 1, 16, "1 0 0 -100 0 1 0 0 0 0 1 0 0 0 0 1",
                       R"(<param name="TRANSFORM" type="float4x4"/>)") +
         floats("w", 1, "1") +
         R"(<joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#m"/></joints>
<vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>
<vcount>0 1 0</vcount><v>0 0</v></vertex_weights></skin></controller></library_controllers><library_animations><animation id="a">)" +
         floats("t", 2, "0 2") + floats("z", 2, "0 400") +
         R"(<sampler id="k"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#z"/></sampler>
<channel source="#k" target="rig_arm/place.Z"/></animation></library_animations>)";
}

TEST(ColladaImport, ASkinFollowsItsAnimatedBoneUnderTheArtistsNames) {
  const Model model = Ok(Import("dae", Collada(0.01, 'Y', SkinLibraries(), R"(
<node id="rig_arm" sid="arm" name="Arm" type="JOINT"><translate sid="place">100 0 0</translate><node id="rig_tip" name="Tip" type="JOINT"/></node>
<node id="body" name="Body"><instance_controller url="#c"/></node>)")));
  EXPECT_THAT(model.JointNames(), ElementsAre("Arm", "Tip", "Body"));
  EXPECT_THAT(model.PartNames(), ElementsAre("Body"));
  EXPECT_THAT(model.Corners("clip", 1), ElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 2), IsAt(0, 1, 0)));
}

TEST(ColladaImport, NumbersMayHaveBlanksAroundThem) {
  std::string file = ColladaProp(1, 'Y', "\n 0 0 0 1 0 0 0 1 0 ");
  file.insert(file.find("</node>"), "<translate>\n  0 0 5\n</translate>");
  EXPECT_THAT(Ok(Import("dae", file)).Corners().at(1), IsAt(1, 0, 5));
}

TEST(ColladaImport, AMorphTargetIsOffAtRest) {
  const std::string libraries =
      "<library_geometries>" + ColladaTriangle("g", "0 0 0 1 0 0 0 1 0") +
      ColladaTriangle("smile", "0 0 5 1 0 0 0 1 0") +
      R"(</library_geometries><library_controllers><controller id="c"><morph source="#g" method="NORMALIZED">)" +
      ColladaSource("t", "IDREF", 1, 1, "smile", R"(<param name="IDREF" type="IDREF"/>)") +
      ColladaSource("w", "float", 1, 1, "0", R"(<param name="MORPH_WEIGHT" type="float"/>)") +
      R"(<targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/></targets></morph></controller></library_controllers>)";
  const Model model =
      Ok(Import("dae", Collada(1, 'Y', libraries, R"(<node id="n"><instance_geometry url="#g"/></node>)")));
  EXPECT_EQ(model.mesh.morph_targets.at(0).name, "smile shape");
  EXPECT_THAT(model.Corners().at(0), IsAt(0, 0, 0));
  EXPECT_THAT(Widen(model.mesh.surfaces.at(0).morphs.at(0).positions.at(0)), IsAt(0, 0, 5));
}

TEST(ColladaImport, AFileThatIsCutShortIsRefused) {
  const std::string file = ColladaProp(1, 'Y', "0 0 0 1 0 0 0 1 0");
  for (std::size_t size = 0; size < file.size(); ++size)
    EXPECT_FALSE(Import("dae", file.substr(0, size))) << size;
}

std::string Replaced(std::string text, std::string_view old, std::string_view replacement) {
  return text.replace(text.find(old), old.size(), replacement);
}

std::string FromBlender(const std::string& file) {
  return Replaced(file, "<asset>",
                  "<asset><contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor>");
}

std::string UnitTriangle() {
  return "<library_geometries>" + ColladaTriangle("g", "0 0 0 1 0 0 0 1 0") + "</library_geometries>";
}

std::string PropWith(std::string_view inside, const std::string& libraries = {}) {
  return Collada(1, 'Y', UnitTriangle() + libraries,
                 fmt::format(R"(<node id="n">{}<instance_geometry url="#g"/></node>)", inside));
}

constexpr std::string_view kVertexInput = R"(<input semantic="VERTEX" source="#g-v" offset="0"/>)";

TEST(ColladaImport, EachKindOfPrimitiveCoversItsOwnArea) {
  const auto with = [](std::string_view tag, std::string_view lists) {
    std::string file = ColladaProp(1, 'Y', "0 0 0 4 0 0 4 4 0 0 4 0 1 1 0 1 3 0 3 3 0 3 1 0");
    file = Replaced(Replaced(file, R"(count="9")", R"(count="24")"), R"(count="3")", R"(count="8")");
    const std::size_t start = file.find("<triangles");
    return Import("dae", file.replace(start, file.find("</mesh>") - start,
                                      fmt::format("<{0}>{1}{2}</{0}>", tag, kVertexInput, lists)));
  };
  for (const auto& [tag, lists, area] :
       {std::tuple("polylist", "<vcount>4 3</vcount><p>0 1 2 3 4 7 6</p>", 18.0),
        {"polygons", "<p>0 1 2 3</p><p>4 7 6</p>", 18.0},
        {"polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>", 12.0},
        {"trifans", "<p>0 1 2 3</p>", 16.0},
        {"tristrips", "<p>0 1 3 2</p><p>4 7 5</p>", 18.0}}) {
    const Model model = Ok(with(tag, lists));
    EXPECT_EQ(VectorArea(model.Corners()), (Vector{0, 0, area})) << lists;
    EXPECT_THAT(model.warnings, ElementsAre());
  }
  EXPECT_THAT(ErrorOf(with("lines", "<p>0 1</p>")).message, HasSubstr("only points or lines"));
  EXPECT_THAT(ErrorOf(with("polylist", "<vcount>4</vcount><p>0 1 2</p>")).message,
              HasSubstr("need 4 corners"));
  EXPECT_THAT(ErrorOf(with("polygons", "<ph><p>0 1 9</p></ph>")).message, HasSubstr("index 9"));
  EXPECT_EQ(ErrorOf(with("triangles", "\n<p>0 1 x</p>")).line, 4);
}

TEST(ColladaImport, AppliesEachTransformElementInOrder) {
  const auto tip = [](std::string_view steps) { return Ok(Import("dae", PropWith(steps))).Corners().at(2); };
  EXPECT_THAT(tip("<translate>5 0 0</translate><rotate>0 0 2 90</rotate><scale>1 3 1</scale>"),
              IsAt(2, 0, 0));
  EXPECT_THAT(tip("<matrix>1 2 0 3 0 1 0 0 0 0 1 4 0 0 0 1</matrix>"), IsAt(5, 1, 4));
  EXPECT_THAT(tip("<lookat>1 0 0 0 0 0 0 0 1</lookat>"), IsAt(1, 0, 1));
  EXPECT_THAT(tip("<skew>45 0 1 0 1 0 0</skew>"), IsAt(1, 1, 0));
}

TEST(ColladaImport, BlendersDecomposedTransformsAreInTheWrongOrder) {
  const std::string file = PropWith(
      R"(<scale>2 2 2</scale><rotate>0 0 1 90</rotate><rotate>0 1 0 0</rotate><rotate>1 0 0 0</rotate><translate sid="location">5 0 0</translate>)");
  EXPECT_THAT(Ok(Import("dae", file)).Corners().at(1), IsAt(0, 12, 0));
  EXPECT_THAT(Ok(Import("dae", FromBlender(file))).Corners().at(1), IsAt(5, 2, 0));
}

TEST(ColladaImport, BlendersBindShapeIsInTheSpaceOfItsArmature) {
  const std::string file = Collada(1, 'Y', SkinLibraries(), R"(<node id="rig"><translate>100 0 0</translate>
<node id="rig_arm" sid="arm" type="JOINT"/><node id="body"><instance_controller url="#c"/></node></node>)");
  EXPECT_THAT(Ok(Import("dae", file)).Corners().at(1), IsAt(100, 0, 0));
  EXPECT_THAT(Ok(Import("dae", FromBlender(file))).Corners().at(1), IsAt(200, 0, 0));
}

TEST(ColladaImport, InstancesNodesAndRefusesACycle) {
  const auto with = [](std::string_view inside) {
    return Import(
        "dae",
        Collada(
            1, 'Y',
            fmt::format(R"({}<library_nodes><node id="leaf">{}</node></library_nodes>)", UnitTriangle(),
                        inside),
            R"(<node id="a"><instance_node url="#leaf"/></node><node id="b"><translate>0 0 7</translate><instance_node url="#leaf"/></node>)"));
  };
  const Model model = Ok(with(R"(<instance_geometry url="#g"/>)"));
  EXPECT_THAT(model.PartNames(), ElementsAre("a", "leaf", "b", "leaf.2"));
  EXPECT_THAT(model.Corners().at(3), IsAt(0, 0, 7));
  EXPECT_THAT(ErrorOf(with(R"(<instance_node url="#a"/>)")).message, HasSubstr("contains itself"));
}

TEST(ColladaImport, ReportsByNameWhatItDoesNotRead) {
  const Model model = Ok(Import(
      "dae", PropWith(R"(<wobble by="2"/><instance_geometry url="other.dae#g"/><instance_light url="#sun"/>
<extra><technique profile="X"><fur>3</fur><slime>0</slime></technique></extra>)")));
  EXPECT_THAT(model.warnings, testing::UnorderedElementsAre(testing::EndsWith(": \"node/wobble\""),
                                                            HasSubstr("other.dae#g")));
  EXPECT_THAT(model.notes, ElementsAre(testing::EndsWith(": \"node/fur\"")));
}

TEST(ColladaImport, LeavesOutAHiddenNodeAndKeepsCustomProperties) {
  const Model model = Ok(Import("dae", Collada(1, 'Y', UnitTriangle(), R"(
<node id="proxy"><node id="box"><instance_geometry url="#g"/></node>
<extra><technique profile="FCOLLADA"><visibility>0</visibility></technique></extra></node>
<node id="door"><instance_geometry url="#g"/><extra><technique profile="FCOLLADA">
<user_properties>health = 5&#13;&#10;locked</user_properties>
<dynamic_attributes><sound type="string">12</sound></dynamic_attributes>
<param sid="tint" type="float3">1 0 0.5</param></technique></extra></node>)")));
  ASSERT_THAT(model.PartNames(), ElementsAre("door"));
  const auto is = [](const char* name, ParameterType type, const std::vector<float>& numbers,
                     const char* text) { return testing::FieldsAre(name, type, numbers, text); };
  EXPECT_THAT(model.mesh.parts[0].properties,
              testing::UnorderedElementsAre(is("health", ParameterType::kNumbers, {5}, ""),
                                            is("locked", ParameterType::kFlag, {1}, ""),
                                            is("sound", ParameterType::kText, {}, "12"),
                                            is("tint", ParameterType::kNumbers, {1, 0, 0.5}, "")));
}

constexpr std::string_view kWoodImage =
    R"(<image id="i"><init_from>file:///C:/old%20wood.png</init_from></image>)";

Model WithEffect(std::string_view profile, std::string_view image = kWoodImage) {
  const std::string uvs = ColladaSource("uv", "float", 3, 2, "0 0 1 0 0 1", "");
  std::string file = Collada(
      1, 'Y',
      fmt::format(
          R"({}<library_images>{}</library_images><library_effects><effect id="e"><profile_COMMON>{}</profile_COMMON></effect></library_effects>
<library_materials><material id="unused" name="oak"/><material id="m" name="oak"><instance_effect url="#e"/></material></library_materials>)",
          UnitTriangle(), image, profile),
      R"(<node id="n"><instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="other" target="#unused"/>
<instance_material symbol="s" target="#m"><bind_vertex_input semantic="detail" input_semantic="TEXCOORD" input_set="7"/></instance_material>
</technique_common></bind_material></instance_geometry></node>)");
  file = Replaced(
      Replaced(file, "<vertices", uvs + "<vertices"), R"(<triangles count="1">)",
      R"(<triangles material="s"><input semantic="TEXCOORD" source="#uv" set="3"/><input semantic="TEXCOORD" source="#uv" set="7"/>)");
  return Ok(Import("dae", file));
}

CanonicalMaterial OakOf(const Model& model) {
  return Unpack<CanonicalMaterial>(model.Get("material", "oak 1").product).value_or(CanonicalMaterial());
}

TEST(ColladaMaterials, FollowsAMapToItsImageSamplerAndUvSet) {
  const Model model =
      WithEffect(R"(<newparam sid="surface"><surface type="2D"><init_from>i</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source><wrap_t>CLAMP</wrap_t></sampler2D></newparam><newparam sid="glow"><float3>1 2 3</float3></newparam>
<technique sid="t"><phong><emission><param ref="glow"/></emission><shininess><float>25</float></shininess>
<diffuse><texture texture="sampler" texcoord="detail"><extra><technique profile="MAYA"><repeatU>2</repeatU><mirrorU>TRUE</mirrorU></technique></extra></texture></diffuse></phong>
<extra><technique profile="FCOLLADA"><bump bumptype="NORMALMAP"><texture texture="i" texcoord="x"/></bump></technique></extra></technique>
<extra><technique profile="GOOGLEEARTH"><double_sided>1</double_sided></technique></extra>)");
  const CanonicalMaterial oak = OakOf(model);
  EXPECT_EQ(model.Get("material", "oak 1").references.at(0).path, "C:/old wood.png");
  const TextureBinding& base = oak.textures.at(0);
  EXPECT_EQ(std::tuple(base.uv_set, base.sampler.wrap_u, base.sampler.wrap_v),
            std::tuple(1, TextureWrap::kMirror, TextureWrap::kClamp));
  EXPECT_THAT(base.transform.scale, ElementsAre(2, 1));
  EXPECT_EQ(std::pair(oak.textures.at(1).role, oak.textures.at(1).uv_set),
            std::pair(std::string("normal"), std::uint8_t{0}));
  EXPECT_THAT(oak.factors.emissive, ElementsAre(1, 2, 3));
  EXPECT_EQ(oak.factors.roughness, 0.5);
  EXPECT_TRUE(oak.double_sided);
  EXPECT_THAT(model.warnings, ElementsAre());
  EXPECT_THAT(model.notes, ElementsAre());
}

TEST(ColladaMaterials, ReadsEachOpaqueMode) {
  const auto with = [](std::string_view mode, double amount) {
    return WithEffect(
        fmt::format(R"(<technique><lambert><transparent opaque="{}"><color>.5 .5 .5 .25</color></transparent>
<transparency><float>{}</float></transparency></lambert></technique>)",
                    mode, amount));
  };
  for (const auto& [mode, opacity] :
       {std::pair("A_ONE", 0.125F), {"A_ZERO", 0.875F}, {"RGB_ONE", 0.25F}, {"RGB_ZERO", 0.75F}})
    EXPECT_FLOAT_EQ(OakOf(with(mode, 0.5)).factors.base_color[3], opacity) << mode;
  const Model inverted = with("A_ONE", 0);
  EXPECT_EQ(OakOf(inverted).alpha_mode, AlphaMode::kOpaque);
  EXPECT_THAT(inverted.notes, ElementsAre(HasSubstr("taken to be opaque")));
}

TEST(ColladaMaterials, AConstantMaterialIsUnlitAndMayHoldItsImage) {
  // A TGA file of one pixel, in the form of version 1.5.
  const Model model = WithEffect(
      R"(<newparam sid="s"><sampler2D><instance_image url="#i"/></sampler2D></newparam>
<technique><constant><emission><texture texture="s"/></emission></constant></technique>)",
      R"(<image id="i"><init_from><hex format="TGA">000002000000000000000000 01000100 1800 0000FF</hex></init_from></image>)");
  EXPECT_TRUE(OakOf(model).unlit);
  EXPECT_THAT(model.Names("texture"), ElementsAre("oak 1.base_color"));
  EXPECT_THAT(model.warnings, ElementsAre());
}

struct Keys {
  std::string_view target;
  std::string_view times;
  std::string_view values;
  std::string_view interpolation = "LINEAR";
  std::string_view in;
  std::string_view out;
  int width = 1;
};

/// It has two keys.
std::string Animation(const std::string& id, const Keys& keys) {
  std::string sources;
  std::string inputs;
  const auto add = [&](const char* semantic, const char* type, int width, std::string_view items) {
    if (items.empty()) return;
    sources += ColladaSource(id + semantic, type, 2, width, items, "");
    inputs += fmt::format(R"(<input semantic="{0}" source="#{1}{0}"/>)", semantic, id);
  };
  add("INPUT", "float", 1, keys.times);
  add("OUTPUT", "float", keys.width, keys.values);
  add("INTERPOLATION", "Name", 1, keys.interpolation);
  add("IN_TANGENT", "float", 2, keys.in);
  add("OUT_TANGENT", "float", 2, keys.out);
  return fmt::format(R"(<library_animations><animation id="{0}">{1}<sampler id="{0}-s">{2}</sampler>
<channel source="#{0}-s" target="{3}"/></animation></library_animations>)",
                     id, sources, inputs, keys.target);
}

constexpr std::string_view kSteps =
    R"(<translate sid="t">0 0 0</translate><rotate sid="r">0 0 1 0</rotate><matrix sid="m">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>)";

TEST(ColladaClips, SamplesEachKindOfKeyAndTarget) {
  const auto at = [](const Keys& keys, double time) {
    return Ok(Import("dae", PropWith(kSteps, Animation("a", keys)))).Corners("clip", time).at(1);
  };
  EXPECT_THAT(at({"n/t.Y", "1 3", "0 8"}, 0.5), IsAt(1, 2, 0));
  EXPECT_THAT(at({"n/t", "0 2", "0 0 0 2 4 6", "LINEAR", "", "", 3}, 1), IsAt(2, 2, 3));
  EXPECT_THAT(at({"n/t.Y", "0 2", "0 8", "STEP STEP"}, 1.99), IsAt(1, 0, 0));
  EXPECT_THAT(at({"n/t.Y", "0 2", "0 8", "STEP STEP"}, 2), IsAt(1, 8, 0));
  EXPECT_THAT(at({"n/r.ANGLE", "0 1", "0 360"}, 0.25), IsAt(0, 1, 0));
  EXPECT_THAT(at({"n/m(3)(2)", "0 1", "0 4"}, 0.25), IsAt(1, 0, 1));
  EXPECT_THAT(at({"n/m", "0 1", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 0 -1 0 0 1 0 0 0 0 0 1 2 0 0 0 1", "LINEAR",
                  "", "", 16},
                 0.5),
              IsAt(std::sqrt(0.5), std::sqrt(0.5), 1));
  // With flat handles at the thirds, the curve is 3t^2 - 2t^3 of the way.
  EXPECT_THAT(at({"n/t.Y", "0 3", "0 32", "BEZIER BEZIER", "-1 0 2 32", "1 0 4 32"}, 0.75), IsAt(1, 5, 0));
  EXPECT_THAT(at({"n/t.Y", "0 3", "0 32", "HERMITE HERMITE", "3 0 3 0", "3 0 3 0"}, 0.75), IsAt(1, 5, 0));
}

TEST(ColladaClips, EachClipHasItsOwnNameRangeAndAnimations) {
  const Model model = Ok(Import("dae", PropWith(kSteps, Animation("a", {"n/t.X", "0 4", "0 4"}) +
                                                            Animation("b", {"n/t.Y", "0 4", "0 8"}) +
                                                            Animation("c", {"n/t.Z", "0 1", "0 1"}) +
                                                            Animation("d", {"n/visibility", "0 1", "0 1"}) +
                                                            R"(<library_animation_clips>
<animation_clip name="walk" start="1" end="3"><instance_animation url="#a"/><instance_animation url="#b"/></animation_clip>
<animation_clip id="jump"><instance_animation url="#b"/></animation_clip></library_animation_clips>)")));
  EXPECT_EQ(std::pair(model.clips.at("walk").duration, model.clips.at("jump").duration),
            std::pair(2.0F, 4.0F));
  EXPECT_THAT(model.Corners("walk", 0).at(0), IsAt(1, 2, 0));
  EXPECT_THAT(model.Corners("jump", 1).at(0), IsAt(0, 2, 0));
  EXPECT_THAT(model.warnings,
              testing::UnorderedElementsAre(testing::EndsWith("left out: \"c\""), HasSubstr("n/visibility")));
}

TEST(ColladaClips, DrivesTheWeightOfARelativeMorph) {
  const std::string libraries =
      "<library_geometries>" + ColladaTriangle("smile", "0 0 0 0 0 4 0 0 0") +
      R"(</library_geometries><library_controllers><controller id="c"><morph source="#g" method="RELATIVE">)" +
      ColladaSource("t", "IDREF", 1, 1, "smile", "") + ColladaSource("w", "float", 1, 1, "0", "") +
      R"(<targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/></targets></morph></controller></library_controllers>)" +
      Animation("a", {"w(0)", "0 2", "0 1"});
  const Model model =
      Ok(Import("dae", Replaced(PropWith("", libraries), R"(geometry url="#g")", R"(controller url="#c")")));
  EXPECT_THAT(model.Corners("clip", 1).at(1), IsAt(1, 0, 2));
}

}  // namespace
}  // namespace galley::test
