#include "galley/config_view.h"

#include "formats/config/config_layout.h"

namespace galley {
namespace {

config_layout::Node ConfigNodeAt(ByteSpan bytes, std::uint32_t index) {
  return bytes.empty() ? config_layout::Node{.type = ConfigType::kAbsent}
                       : LoadAt<config_layout::Header>(bytes, 0).Nodes().At(bytes, index);
}

}  // namespace

Result<ConfigView> ConfigView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<config_layout::Header>(bytes, kKind));
  bool is_valid = header.Nodes().FitsIn(bytes);
  // Items come in the order of their parents, and after them, so the nodes are a tree.
  std::uint64_t next = 1;
  for (std::uint32_t i = 0; is_valid && i < header.node_count; ++i) {
    const config_layout::Node node = ConfigNodeAt(bytes, i);
    const bool has_items = node.type >= ConfigType::kArray;
    is_valid = i < next && node.key.FitsIn(bytes) && node.type <= ConfigType::kTable &&
               (!has_items || node.value == next) &&
               (node.type != ConfigType::kText || InBounds(node.value, node.count, bytes.size()));
    next += has_items ? node.count : 0;
  }
  if (!is_valid || next != header.node_count) return DamagedFile(kKind);
  return ConfigView(bytes);
}

ConfigType ConfigValue::Type() const {
  return ConfigNodeAt(bytes_, node_).type;
}

std::optional<bool> ConfigValue::Bool() const {
  return Type() == ConfigType::kBool ? std::optional(ConfigNodeAt(bytes_, node_).value != 0) : std::nullopt;
}

std::optional<std::int64_t> ConfigValue::Integer() const {
  return Type() == ConfigType::kInteger
             ? std::optional(static_cast<std::int64_t>(ConfigNodeAt(bytes_, node_).value))
             : std::nullopt;
}

std::optional<double> ConfigValue::Number() const {
  if (const auto whole = Integer()) return static_cast<double>(*whole);
  return Type() == ConfigType::kNumber
             ? std::optional(std::bit_cast<double>(ConfigNodeAt(bytes_, node_).value))
             : std::nullopt;
}

std::optional<std::string_view> ConfigValue::Text() const {
  const config_layout::Node node = ConfigNodeAt(bytes_, node_);
  return node.type == ConfigType::kText ? std::optional(AsText(bytes_.subspan(node.value, node.count)))
                                        : std::nullopt;
}

std::optional<std::uint32_t> ConfigValue::ReferenceSlot() const {
  return Type() == ConfigType::kReference
             ? std::optional(static_cast<std::uint32_t>(ConfigNodeAt(bytes_, node_).value))
             : std::nullopt;
}

std::uint32_t ConfigValue::Count() const {
  return Type() >= ConfigType::kArray ? ConfigNodeAt(bytes_, node_).count : 0;
}

ConfigValue ConfigValue::operator[](std::uint32_t index) const {
  return index < Count()
             ? ConfigValue(bytes_, static_cast<std::uint32_t>(ConfigNodeAt(bytes_, node_).value) + index)
             : ConfigValue();
}

ConfigValue ConfigValue::operator[](std::string_view key) const {
  const config_layout::Node node = ConfigNodeAt(bytes_, node_);
  if (node.type != ConfigType::kTable) return {};
  const RecordTable<config_layout::Node> items{
      static_cast<std::uint32_t>(sizeof(config_layout::Header) + node.value * sizeof(node)), node.count};
  const ConfigValue found = (*this)[items.LowerBound(
      bytes_, [&](const config_layout::Node& item) { return AsText(item.key.In(bytes_)) < key; })];
  return found.Key() == key ? found : ConfigValue();
}

std::string_view ConfigValue::Key() const {
  return AsText(ConfigNodeAt(bytes_, node_).key.In(bytes_));
}

}  // namespace galley
