#include "steps/toml_keys.h"

#include <fmt/core.h>

#include "steps/accept_value.h"
#include "steps/toml_values.h"

namespace galley {
namespace {

/// `key` is a SettingDeclaration or a SettingSpec.
Result<SettingValue> AcceptNodeFor(const auto& key, const toml::node& node) {
  // A node that no setting could hold is replaced by a value of the wrong type, to get the message for that.
  const SettingValue misfit =
      key.type == SettingType::kTextList ? SettingValue(false) : SettingValue(TextList());
  Result<SettingValue> value = AcceptValue(key, SettingValueOf(node).value_or(misfit));
  if (!value) return ErrorAt(node, value.GetError().message, value.GetError().help);
  return value;
}

bool HasEmptyText(const SettingValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  const auto* list = std::get_if<TextList>(&value);
  return text != nullptr ? text->empty() : list != nullptr && std::ranges::count(*list, "") > 0;
}

class TableReader final : public KeyReader {
 public:
  /// `prefix` is the table's own name followed by a dot, for messages.
  TableReader(const toml::table& table, std::string prefix) : source_{table}, prefix_(std::move(prefix)) {}

  /// An unknown key is reported ahead of any other fault, since a misspelt key often causes those.
  Status Read(const std::function<void(KeyReader&)>& construct, std::span<const std::string> other_keys) {
    construct(*this);
    if (keys_found_ != source_.table.size()) {
      std::vector<std::string> known(other_keys.begin(), other_keys.end());
      for (KeySpec& key : DescribeKeys(construct)) known.push_back(std::move(key.value.name));
      GALLEY_TRY(CheckKeys(source_.table, known));
    }
    return status_;
  }

  const SettingValue* Find(const SettingDeclaration& key) override {
    const toml::node* node = Take(key.name);
    if (node == nullptr) return nullptr;
    Result<SettingValue> value = AcceptNodeFor(key, *node);
    if (value && HasEmptyText(*value)) value = ErrorAt(*node, fmt::format("{} cannot be empty", key.name));
    if (!value) {
      Keep(value.GetError());
      return nullptr;
    }
    value_ = *std::move(value);
    return &value_;
  }

  void ReadTables(const SettingDeclaration& key, KeySpec::Shape shape,
                  const std::function<void(KeyReader&)>& read) override {
    const toml::node* node = Take(key.name);
    if (node == nullptr) return;
    const std::string name = prefix_ + std::string(key.name);
    if (shape == KeySpec::Shape::kTable) {
      return Keep(node->is_table()
                      ? TableReader(*node->as_table(), name + '.').Read(read, {})
                      : ErrorAt(*node, fmt::format("{} must be a table, as in [{}]", key.name, name)));
    }
    if (node->is_array() && node->as_array()->empty()) return;
    if (!node->is_array_of_tables())
      return Keep(ErrorAt(
          *node, fmt::format("each of the {} must start with a line that says [[{}]]", key.name, name)));
    for (const toml::node& item : *node->as_array()) {
      if (status_) Keep(TableReader(*item.as_table(), name + '.').Read(read, {}));
    }
  }

  void ReadNumbers(const SettingDeclaration& key, std::span<float> numbers) override {
    if (Take(key.name) != nullptr)
      Keep(galley::ReadNumbers(source_.table, key.name, numbers, {key.range.min, key.range.max}));
  }

  void DeclareCustom(const SettingDeclaration& key) override { Take(key.name); }

  void Refuse(std::string_view key, const std::string& message, const std::string& help) override {
    const toml::node* node = source_.table.get(key);
    Keep(ErrorAt(node != nullptr ? *node : source_.table, message, help));
  }

  bool Has(std::string_view key) const override { return source_.table.contains(key); }
  std::uint32_t Line() const override { return source_.table.source().begin.line; }
  const TomlTable* Source() const override { return &source_; }

 private:
  const toml::node* Take(std::string_view key) {
    const toml::node* node = source_.table.get(key);
    keys_found_ += node != nullptr ? 1 : 0;
    return node;
  }

  void Keep(Status status) {
    if (status_) status_ = std::move(status);
  }

  TomlTable source_;
  std::string prefix_;
  std::size_t keys_found_ = 0;
  SettingValue value_;
  Status status_;
};

}  // namespace

const toml::node* TomlFields::Node(std::string_view name, Unset unset, std::string_view schema,
                                   std::string_view help) const {
  if (Reader() == nullptr) return nullptr;
  Reader()->DeclareCustom({.name = name, .help = help, .default_text = unset.meaning});
  Reader()->AddSchema(schema);
  return Reader()->Source() != nullptr ? Reader()->Source()->table.get(name) : nullptr;
}

const toml::table* TomlFields::FreeTable(std::string_view name, std::string_view schema,
                                         std::string_view help) const {
  static const toml::table empty;
  const toml::node* node = Node(name, Unset{"none"}, schema, help);
  if (node != nullptr && !node->is_table())
    Refuse(name, fmt::format("{0} must be a table, as in [{0}]", name));
  return node != nullptr && node->is_table() ? node->as_table() : &empty;
}

Status ReadKeysWith(const toml::table& table, const std::function<void(KeyReader&)>& construct,
                    std::span<const std::string> other_keys) {
  return TableReader(table, {}).Read(construct, other_keys);
}

std::optional<SettingValue> SettingValueOf(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  const auto* array = node.as_array();
  if (array == nullptr || !(array->empty() || array->is_homogeneous<std::string>())) return std::nullopt;
  TextList list;
  for (const toml::node& item : *array) list.push_back(item.as_string()->get());
  return list;
}

Result<SettingValue> AcceptNode(const SettingSpec& spec, const toml::node& node) {
  return AcceptNodeFor(spec, node);
}

}  // namespace galley
