#include "kinds/config/tree.h"

#include <fmt/core.h>

#include <sstream>

#include "formats/config/config_layout.h"

namespace galley {
namespace {

constexpr std::string_view kLoadedMark = "asset:";
constexpr std::string_view kOnDemandMark = "stream:";
constexpr std::string_view kTextMark = "text:";

/// Nothing for a string that is only text.
Result<std::optional<Reference>> ReferenceIn(const toml::node& node) {
  const std::string_view text = node.value_or(std::string_view());
  const bool is_on_demand = text.starts_with(kOnDemandMark);
  if (!is_on_demand && !text.starts_with(kLoadedMark)) return std::nullopt;
  Result<Reference> reference =
      Reference::Parse({}, std::string(kLoadedMark).append(text.substr(text.find(':') + 1)));
  if (!reference)
    return ErrorAt(
        node, fmt::format(R"("{}" holds no id or path)", text),
        fmt::format(R"(take an id from `galley list`; or for plain text, write "{}{}")", kTextMark, text));
  reference->use = is_on_demand ? ReferenceUse::kOnDemand : ReferenceUse::kLoaded;
  reference->line = node.source().begin.line;
  return std::optional(*std::move(reference));
}

class TreeWriter {
 public:
  explicit TreeWriter(const ReferenceList& references) : references_(references) {}

  /// A null `source` is an array of the `count` that are added next.
  void Add(const toml::node* source, std::string_view key = {}, std::size_t count = 0) {
    sources_.push_back(source);
    nodes_.push_back({.key = AddText(key),
                      .type = ConfigType::kArray,
                      .count = static_cast<std::uint32_t>(count),
                      .value = 1});
  }

  Result<Bytes> Finish() {
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      if (sources_[index] == nullptr) continue;
      GALLEY_ASSIGN(config_layout::Node node, Describe(*sources_[index]));
      node.key = nodes_[index].key;
      nodes_[index] = node;
    }
    const config_layout::Header header{.node_count = static_cast<std::uint32_t>(nodes_.size())};
    const auto text_start = static_cast<std::uint32_t>(sizeof(header) + nodes_.size() * sizeof(nodes_[0]));
    for (config_layout::Node& node : nodes_) {
      node.key.offset += text_start;
      node.value += node.type == ConfigType::kText ? text_start : 0;
    }
    ByteWriter file;
    file.Write(header);
    file.Append(BytesOf(nodes_));
    file.Append(AsBytes(text_));
    return FinishFile(file, header);
  }

 private:
  ByteTable AddText(std::string_view text) {
    auto known = offsets_.find(text);
    if (known == offsets_.end()) {
      known = offsets_.emplace(text, static_cast<std::uint32_t>(text_.size())).first;
      text_ += text;
    }
    return {known->second, static_cast<std::uint32_t>(text.size())};
  }

  config_layout::Node TextNode(std::string_view text) {
    const ByteTable place = AddText(text);
    return {.type = ConfigType::kText, .count = place.count, .value = place.offset};
  }

  /// Adds its items.
  Result<config_layout::Node> Describe(const toml::node& source) {
    using config_layout::Node;
    const std::size_t first = nodes_.size();
    if (const toml::table* table = source.as_table()) {
      for (const auto& [key, item] : *table) Add(&item, key.str());
      return Node{
          .type = ConfigType::kTable, .count = static_cast<std::uint32_t>(table->size()), .value = first};
    }
    if (const toml::array* array = source.as_array()) {
      for (const toml::node& item : *array) Add(&item);
      return Node{
          .type = ConfigType::kArray, .count = static_cast<std::uint32_t>(array->size()), .value = first};
    }
    if (const auto* flag = source.as_boolean())
      return Node{.type = ConfigType::kBool, .value = flag->get() ? 1U : 0U};
    if (const auto* whole = source.as_integer())
      return Node{.type = ConfigType::kInteger, .value = static_cast<std::uint64_t>(whole->get())};
    if (const auto* real = source.as_floating_point())
      return Node{.type = ConfigType::kNumber, .value = std::bit_cast<std::uint64_t>(real->get())};
    GALLEY_ASSIGN(const std::optional<Reference> reference, ReferenceIn(source));
    if (reference) return Node{.type = ConfigType::kReference, .value = references_.SlotOf(*reference)};
    if (const auto* text = source.as_string()) {
      const std::string_view written = text->get();
      const bool is_escaped =
          written.starts_with(kTextMark) && written.find(':', kTextMark.size()) != std::string_view::npos;
      return TextNode(written.substr(is_escaped ? kTextMark.size() : 0));
    }
    std::ostringstream date;
    date.imbue(std::locale::classic());
    date << toml::toml_formatter(source);
    return TextNode(date.str());
  }

  const ReferenceList& references_;
  std::vector<const toml::node*> sources_;
  std::vector<config_layout::Node> nodes_;
  std::string text_;
  std::map<std::string, std::uint32_t, std::less<>> offsets_;
};

}  // namespace

Status AddReferencesIn(const toml::node& node, ReferenceList& references) {
  std::vector<const toml::node*> pending = {&node};
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const toml::node& each = *pending[next];
    if (const toml::table* table = each.as_table()) {
      for (const auto& [key, item] : *table) pending.push_back(&item);
    } else if (const toml::array* array = each.as_array()) {
      for (const toml::node& item : *array) pending.push_back(&item);
    }
    GALLEY_ASSIGN(const std::optional<Reference> reference, ReferenceIn(each));
    if (reference) references.Add(*reference);
  }
  return {};
}

Result<Bytes> WriteTree(const toml::table& root, const ReferenceList& references) {
  TreeWriter writer(references);
  writer.Add(&root);
  return writer.Finish();
}

Result<Bytes> WriteTree(std::span<const toml::table* const> items, const ReferenceList& references) {
  TreeWriter writer(references);
  writer.Add(nullptr, {}, items.size());
  for (const toml::table* item : items) writer.Add(item);
  return writer.Finish();
}

}  // namespace galley
