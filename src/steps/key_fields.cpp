#include "steps/key_fields.h"

#include <fmt/format.h>

#include "steps/setting_text.h"

namespace galley {
namespace {

class KeyRecorder final : public KeyReader {
 public:
  std::vector<KeySpec> Take() { return std::move(keys_); }

  const SettingValue* Find(const SettingDeclaration& key) override {
    keys_.push_back({key.ToSpec()});
    return nullptr;
  }

  void ReadTables(const SettingDeclaration& key, KeySpec::Shape shape,
                  const std::function<void(KeyReader&)>& read) override {
    keys_.push_back({.value = key.ToSpec(), .shape = shape, .keys = DescribeKeys(read)});
  }

  void ReadNumbers(const SettingDeclaration& key, std::span<float> numbers) override {
    keys_.push_back({key.ToSpec(), KeySpec::Shape::kNumbers, numbers.size()});
    keys_.back().value.default_text = fmt::format("`[{}]`", fmt::join(numbers, ", "));
  }

  void DeclareCustom(const SettingDeclaration& key) override {
    keys_.push_back({key.ToSpec(), KeySpec::Shape::kCustom});
  }

  void AddSchema(std::string_view keywords) override {
    assert(!keys_.empty());
    keys_.back().schema = keywords;
  }

 private:
  std::vector<KeySpec> keys_;
};

}  // namespace

std::optional<std::string> KeyFields::TextLike(std::string_view name, Unset unset, std::string_view pattern,
                                               std::string_view help) const {
  std::optional<std::string> text = Text(name, unset, help);
  if (key_reader_ != nullptr && key_reader_->Source() == nullptr)
    key_reader_->AddSchema(fmt::format(R"({{"pattern": {}}})", Quoted(pattern)));
  return text;
}

std::vector<KeySpec> DescribeKeys(const std::function<void(KeyReader&)>& construct) {
  KeyRecorder recorder;
  construct(recorder);
  return recorder.Take();
}

}  // namespace galley
