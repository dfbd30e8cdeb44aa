#include "kinds/mesh/worker/collada/sources.h"

#include <fmt/core.h>

#include <numeric>

#include "base/try.h"
#include "kinds/mesh/classic/numbers.h"

namespace galley::mesh::collada {
namespace {

Element AccessorOf(Element source) {
  return source.child("technique_common").child("accessor");
}

/// The accessor may refer to the array of another source.
Element ArrayOf(Document& document, Element source) {
  const auto is_array = [](Element each) { return std::string_view(each.name()).ends_with("_array"); };
  document.Use(source.child("technique_common"));
  document.UseWhole(AccessorOf(source));
  const Element own = document.Use(source.find_child(is_array));
  const std::string_view link = AttributeOf(AccessorOf(source), "source");
  if (own && link.ends_with(AttributeOf(own, "id"))) return own;
  const Element linked = document.Find(link);
  return is_array(linked) ? linked : own;
}

std::vector<std::size_t> ChooseColumns(Element accessor, std::size_t stride, Columns wanted) {
  std::vector<std::size_t> columns;
  std::size_t column = 0;
  for (const Element param : accessor.children("param")) {
    const std::string_view type = AttributeOf(param, "type");
    // A parameter of a type such as "float3" covers several columns.
    if (!type.empty() && type.back() >= '2' && type.back() <= '4') wanted = Columns::kAll;
    if (column < stride && !AttributeOf(param, "name").empty()) columns.push_back(column);
    ++column;
  }
  if (wanted == Columns::kNamed && !columns.empty()) return columns;
  columns.resize(stride);
  std::iota(columns.begin(), columns.end(), std::size_t{0});
  return columns;
}

}  // namespace

Element InputOf(Document& document, Element parent, std::string_view semantic) {
  return document.Use(parent.find_child(
      [&](Element each) { return IsCalled(each, "input") && AttributeOf(each, "semantic") == semantic; }));
}

Result<Element> SourceOf(Document& document, Element parent, std::string_view semantic) {
  if (const Element input = InputOf(document, parent, semantic)) return SourceOf(document, input);
  return document.Damaged(parent, fmt::format("the input {} is missing", semantic));
}

Result<Element> SourceOf(Document& document, Element input) {
  const std::string_view link = AttributeOf(input, "source");
  // Exporters do reuse an id in another mesh, so a source beside the input comes first.
  const std::string id(link.substr(link.starts_with('#') ? 1 : 0));
  Element source = input.parent().parent().find_child_by_attribute("source", "id", id.c_str());
  source = source ? document.Use(source) : document.Find(link, "source");
  if (IsCalled(source, "source")) return source;
  return document.Damaged(input, fmt::format("the source \"{}\" is missing", classic::Excerpt(link)));
}

Result<NumberTable> ReadNumbers(Document& document, Element source, Columns columns) {
  GALLEY_ASSIGN(const std::vector<double> array, document.Numbers(ArrayOf(document, source)));
  const Element accessor = AccessorOf(source);
  const std::size_t stride = std::max(accessor.attribute("stride").as_uint(1), 1U);
  const std::size_t offset = std::min<std::size_t>(accessor.attribute("offset").as_uint(), array.size());
  // A table that is shorter than it claims fails where a missing row is used.
  const std::size_t room = array.size() - offset;
  const std::vector<std::size_t> chosen = ChooseColumns(accessor, std::min(stride, room + 1), columns);
  const std::size_t whole_rows = room > chosen.back() ? (room - chosen.back() - 1) / stride + 1 : 0;
  const std::size_t rows =
      std::min<std::size_t>(accessor.attribute("count").as_ullong(whole_rows), whole_rows);
  NumberTable table{chosen.size()};
  table.numbers.reserve(rows * chosen.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (const std::size_t column : chosen)
      table.numbers.push_back(classic::ToFloat(array[offset + row * stride + column]));
  }
  return table;
}

std::vector<std::string_view> ReadNames(Document& document, Element source) {
  std::vector<std::string_view> names;
  for (std::string_view text = TextOf(ArrayOf(document, source)); !text.empty();)
    names.push_back(classic::TakeWord(text));
  return names;
}

}  // namespace galley::mesh::collada
