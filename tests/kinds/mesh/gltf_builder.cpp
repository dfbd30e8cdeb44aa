#include "kinds/mesh/gltf_builder.h"

namespace galley::test {
namespace {

std::string And(const std::string& more) {
  return more.empty() ? more : ',' + more;
}

std::string Count(std::size_t count) {
  return Member("count", std::to_string(count));
}

}  // namespace

std::string Member(const std::string& name, const std::string& value) {
  return '"' + name + "\":" + value;
}

std::string GltfBuilder::Add(const std::string& list, const std::string& members) {
  lists_[list].push_back('{' + members + '}');
  return std::to_string(lists_[list].size() - 1);
}

std::string GltfBuilder::View(ByteSpan bytes, const std::string& more) {
  const std::string offset = std::to_string(buffer.Size());
  buffer.Append(bytes);
  buffer.AlignTo(4);
  return Add("bufferViews", R"("buffer":0,"byteOffset":)" + offset + R"(,"byteLength":)" +
                                std::to_string(bytes.size()) + And(more));
}

std::string GltfBuilder::Floats(const std::vector<float>& numbers, int components) {
  const std::string type = components == 16  ? "MAT4"
                           : components == 1 ? "SCALAR"
                                             : "VEC" + std::to_string(components);
  return Add("accessors", Member("bufferView", View(BytesOf(numbers))) + R"(,"componentType":5126,"type":")" +
                              type + "\"," + Count(numbers.size() / static_cast<std::size_t>(components)));
}

std::string GltfBuilder::Indices(const std::vector<std::uint32_t>& indices) {
  return Add("accessors", Member("bufferView", View(BytesOf(indices))) +
                              R"(,"componentType":5125,"type":"SCALAR",)" + Count(indices.size()));
}

std::string GltfBuilder::Mesh(const std::vector<float>& positions, const std::string& attributes,
                              const std::string& more) {
  return Add("meshes", R"("primitives":[{"attributes":{"POSITION":)" + Floats(positions, 3) +
                           And(attributes) + '}' + And(more) + "}]");
}

std::string GltfBuilder::UnitCube() {
  return Mesh({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1}, {},
              Member("indices", Indices({0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5})));
}

std::string GltfBuilder::Triangle(const std::string& attributes, const std::string& more) {
  return Mesh({0, 0, 0, 1, 0, 0, 0, 1, 0}, attributes, more);
}

std::string GltfBuilder::Node(const std::string& mesh, const std::string& more) {
  return Add("nodes", Member("mesh", mesh) + And(more));
}

std::string GltfBuilder::Text(const std::string& buffer_uri) const {
  std::string text = '{' + top_level;
  for (const auto& [name, items] : lists_) {
    std::string joined;
    for (const std::string& item : items) joined += joined.empty() ? item : And(item);
    text += Member(name, '[' + joined + "],");
  }
  text += R"("buffers":[{"byteLength":)" + std::to_string(buffer.Size());
  if (!buffer_uri.empty()) text += R"(,"uri":")" + buffer_uri + '"';
  return text + R"(}],"asset":{"version":"2.0"}})";
}

Bytes GltfBuilder::Glb() const {
  std::string json = Text();
  while (json.size() % 4 != 0) json += ' ';
  ByteWriter file;
  file.Append(AsBytes("glTF"));
  file.Write(std::uint32_t{2});
  file.Write(static_cast<std::uint32_t>(28 + json.size() + buffer.Size()));
  file.Write(static_cast<std::uint32_t>(json.size()));
  file.Append(AsBytes("JSON" + json));
  file.Write(static_cast<std::uint32_t>(buffer.Size()));
  file.Append(AsBytes({"BIN\0", 4}));
  file.Append(buffer.View());
  return file.Take();
}

}  // namespace galley::test
