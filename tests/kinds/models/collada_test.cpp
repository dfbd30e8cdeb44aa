#include <fmt/core.h>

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

TEST(ColladaImport, ASkinFollowsItsAnimatedBoneUnderTheArtistsNames) {
  const auto floats = [](std::string_view id, int count, std::string_view items) {
    return ColladaSource(id, "float", count, 1, items, R"(<param name="X" type="float"/>)");
  };
  const std::string libraries =
      "<library_geometries>" + ColladaTriangle("g", "0 0 0 100 0 0 0 100 0") +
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
  const Model model = Ok(Import("dae", Collada(0.01, 'Y', libraries, R"(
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

}  // namespace
}  // namespace galley::test
