#include "kinds/mesh/worker/assimp/fbx/lone_material.h"

#include <fmt/core.h>

#include <algorithm>

namespace galley::fbx {
namespace {

constexpr std::string_view kLoneTriangle = R"(Model: 1, "Model::m", "Mesh" {
}
Geometry: 2, "Geometry::g", "Mesh" {
Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
PolygonVertexIndex: *3 { a: 0,1,-3 }
LayerElementMaterial: 0 {
MappingInformationType: "AllSame"
ReferenceInformationType: "IndexToDirect"
Materials: *1 { a: 0 }
}
Layer: 0 {
LayerElement: {
Type: "LayerElementMaterial"
TypedIndex: 0
}
}
}
)";
constexpr std::size_t kMaterialId = 3;

std::string InQuotes(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char each) { return each == '"' || each == '\0' || each == '\n'; }, '_');
  return '"' + plain + '"';
}

void WriteChildren(const Record& parent, std::string& text) {
  for (const Record& record : parent.children) {
    if (record.name == "Content") continue;
    text.append(record.name).append(": ");
    for (const Value& value : record.values) {
      if (&value != &record.values.front()) text += ',';
      text += value.type == 'L'   ? std::to_string(value.integer)
              : value.type == 'D' ? fmt::format("{}", value.real)
                                  : InQuotes(value.bytes);
    }
    if (!record.children.empty()) {
      text += " {\n";
      WriteChildren(record, text);
      text += '}';
    }
    text += '\n';
  }
}

}  // namespace

std::string FileWithOnly(const Document& document, const Object& material) {
  std::string text = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nDefinitions: {\n";
  WriteChildren(document.Scene().record->Child("Definitions"), text);
  text.append("}\nObjects: {\n").append(kLoneTriangle);
  std::string connections = "C: \"OO\",1,0\nC: \"OO\",2,1\nC: \"OO\",3,1\n";
  std::vector<const Object*> objects = {&material};
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Object& object = *objects[i];
    text += fmt::format("{}: {}, {}, \"\" {{\n", object.type, kMaterialId + i,
                        InQuotes(fmt::format("{}::{}", object.type, object.name)));
    WriteChildren(*object.record, text);
    text += "}\n";
    for (const auto& [source, property] : object.sources) {
      if (!source->type.ends_with("Texture")) continue;
      const auto index = static_cast<std::size_t>(std::ranges::find(objects, source) - objects.begin());
      if (index == objects.size()) objects.push_back(source);
      connections += property.empty() ? fmt::format("C: \"OO\",{},{}\n", kMaterialId + index, kMaterialId + i)
                                      : fmt::format("C: \"OP\",{},{},{}\n", kMaterialId + index,
                                                    kMaterialId + i, InQuotes(property));
    }
  }
  return text + "}\nConnections: {\n" + connections + "}\n";
}

}  // namespace galley::fbx
