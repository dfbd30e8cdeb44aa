// Declares each setting once, as a typed member of a struct, with its name, default, range and help:
//
//   struct PaletteSettings : galley::SettingFields {
//     int opacity = Integer<int>("opacity", 255, {0, 255}, "The alpha of every colour.");
//   };
//
// `SpecsOf<PaletteSettings>()` goes in `StepInfo::settings`, and gives the checks, the job's key, the schemas
// and the lines of `galley info`. `ReadSettings<PaletteSettings>(context.GetSettings())` gives the values.
//
// Both work by constructing the struct. Each member's initializer passes its declaration to a SettingReader,
// which either records the declaration or looks the value up. A struct that is constructed in the ordinary
// way has no reader, and so holds the defaults.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <initializer_list>
#include <span>

#include "galley/settings.h"

namespace galley {

/// The lowest and the highest value that a number may have.
struct Range {
  double min = std::numeric_limits<double>::lowest();
  double max = std::numeric_limits<double>::max();
};

/// Takes the place of a default value, and makes the member a `std::optional`. The text tells people what
/// happens when they leave the setting out, as in `Unset{"no limit"}`.
struct Unset {
  std::string_view meaning;
};

/// A view of the words that a setting may be. For an enum, they are in the order of its values.
struct Spellings {
  Spellings() = default;
  // NOLINTBEGIN(google-explicit-constructor): a declaration passes a braced list or an array as it is.
  Spellings(std::initializer_list<std::string_view> list) : words(list.begin(), list.size()) {}
  template <std::size_t Count>
  Spellings(const std::array<std::string_view, Count>& array) : words(array) {}
  // NOLINTEND(google-explicit-constructor)

  std::span<const std::string_view> words;
};

/// What one member's initializer says. Its views last only for the call that it is passed to.
struct SettingDeclaration {
  std::string_view name;
  SettingType type = SettingType::kText;
  std::string_view help;
  std::optional<SettingValue> default_value;
  std::string_view default_text;
  Range range;
  std::span<const std::string_view> choices;
  bool is_table = false;

  SettingSpec ToSpec() const {
    SettingSpec spec{std::string(name), type,          {},
                     range.min,         range.max,     is_table,
                     std::string(help), default_value, std::string(default_text)};
    // Several values of an enum may share one spelling.
    for (const std::string_view choice : choices) {
      if (std::ranges::find(spec.choices, choice) == spec.choices.end()) spec.choices.emplace_back(choice);
    }
    return spec;
  }
};

/// Answers the declarations of a struct while it is constructed. `SpecsOf` and `ReadSettings` supply one.
class SettingReader {
 public:
  virtual ~SettingReader() = default;

  /// Returns the chosen value, or null for the default. The pointer lasts until the next call.
  virtual const SettingValue* Find(const SettingDeclaration& setting) = 0;

  /// Returns the keys of a table and their values.
  virtual Settings FindTable(const SettingDeclaration& /*setting*/) { return {}; }
};

/// The base of a struct of settings. Call its functions only in the initializers of that struct's members.
class SettingFields {
 public:
  SettingFields() = default;
  explicit SettingFields(SettingReader* reader) : reader_(reader) {}

  /// A struct that is given to `SpecsOf` may redefine this, to set `SettingSpec::is_for_whole_source`.
  static constexpr bool kIsForWholeSource = false;

 protected:
  bool Flag(std::string_view name, bool fallback, std::string_view help) const {
    return Find<bool>({name, SettingType::kBool, help, fallback}).value_or(fallback);
  }
  std::optional<bool> Flag(std::string_view name, Unset unset, std::string_view help) const {
    return Find<bool>({name, SettingType::kBool, help, {}, unset.meaning});
  }

  /// Declares a whole number. `T` may be any type that one converts to, such as `std::chrono::seconds`.
  template <typename T>
  T Integer(std::string_view name, std::int64_t fallback, Range range, std::string_view help) const {
    return static_cast<T>(
        Find<std::int64_t>({name, SettingType::kInteger, help, fallback, {}, range}).value_or(fallback));
  }
  template <typename T>
  std::optional<T> Integer(std::string_view name, Unset unset, Range range, std::string_view help) const {
    const auto value = Find<std::int64_t>({name, SettingType::kInteger, help, {}, unset.meaning, range});
    return value ? std::optional(static_cast<T>(*value)) : std::nullopt;
  }

  /// Declares a real number. `T` is `double` or `float`.
  template <typename T = double>
  T Number(std::string_view name, double fallback, Range range, std::string_view help) const {
    return static_cast<T>(
        Find<double>({name, SettingType::kNumber, help, fallback, {}, range}).value_or(fallback));
  }
  std::optional<double> Number(std::string_view name, Unset unset, Range range, std::string_view help) const {
    return Find<double>({name, SettingType::kNumber, help, {}, unset.meaning, range});
  }

  std::string Text(std::string_view name, std::string_view fallback, std::string_view help) const {
    return Find<std::string>({name, SettingType::kText, help, std::string(fallback)})
        .value_or(std::string(fallback));
  }
  std::optional<std::string> Text(std::string_view name, Unset unset, std::string_view help) const {
    return Find<std::string>({name, SettingType::kText, help, {}, unset.meaning});
  }

  /// Declares one word out of `spellings`. The member is the word's place in that list, as an `Enum`.
  template <typename Enum>
  Enum Choice(std::string_view name, Enum fallback, Spellings spellings, std::string_view help) const {
    const std::string word(spellings.words[static_cast<std::size_t>(fallback)]);
    return FindChoice<Enum>({name, SettingType::kText, help, word, {}, {}, spellings.words})
        .value_or(fallback);
  }
  template <typename Enum>
  std::optional<Enum> Choice(std::string_view name, Unset unset, Spellings spellings,
                             std::string_view help) const {
    return FindChoice<Enum>({name, SettingType::kText, help, {}, unset.meaning, {}, spellings.words});
  }

  /// Declares a list of strings. With no `spellings`, its items may be anything.
  TextList Texts(std::string_view name, const TextList& fallback, Spellings spellings,
                 std::string_view help) const {
    return Find<TextList>({name, SettingType::kTextList, help, fallback, {}, {}, spellings.words})
        .value_or(fallback);
  }

  /// Declares a table with any keys, whose values all have `type`. The member holds them by key.
  Settings Table(std::string_view name, SettingType type, Range range, std::string_view help) const {
    return reader_ != nullptr ? reader_->FindTable({name, type, help, {}, "none", range, {}, true})
                              : Settings();
  }

  /// Includes all the settings of another struct.
  template <typename Fields>
  Fields Group() const {
    return Fields{SettingFields(reader_)};
  }

  /// Returns the value that was chosen for a setting, if one was.
  template <typename T>
  std::optional<T> Find(const SettingDeclaration& setting) const {
    const SettingValue* value = reader_ != nullptr ? reader_->Find(setting) : nullptr;
    if (value == nullptr) return std::nullopt;
    if constexpr (std::is_same_v<T, double>) {
      if (const auto* whole = std::get_if<std::int64_t>(value)) return static_cast<double>(*whole);
    }
    assert(std::holds_alternative<T>(*value) && "a setting has another type than its declaration says");
    return std::get<T>(*value);
  }

 private:
  template <typename Enum>
  std::optional<Enum> FindChoice(const SettingDeclaration& setting) const {
    const std::optional<std::string> word = Find<std::string>(setting);
    if (!word) return std::nullopt;
    const auto found = std::ranges::find(setting.choices, *word);
    assert(found != setting.choices.end() && "a setting has a value that is not among its choices");
    return static_cast<Enum>(found - setting.choices.begin());
  }

  SettingReader* reader_ = nullptr;  ///< It is valid only while the struct is being constructed.
};

/// Returns a description of every setting that the given structs declare, for `StepInfo::settings`.
template <typename... Fields>
std::vector<SettingSpec> SpecsOf() {
  struct Recorder final : SettingReader {
    const SettingValue* Find(const SettingDeclaration& setting) override {
      specs.emplace_back(setting.ToSpec()).is_for_whole_source = is_for_whole_source;
      return nullptr;
    }
    Settings FindTable(const SettingDeclaration& setting) override {
      Find(setting);
      return {};
    }
    std::vector<SettingSpec> specs;
    bool is_for_whole_source = false;
  } recorder;
  ((recorder.is_for_whole_source = Fields::kIsForWholeSource,
    static_cast<void>(Fields{SettingFields(&recorder)})),
   ...);
  return std::move(recorder.specs);
}

/// Returns a struct whose members hold the values in `settings`, or else their defaults. The values must fit
/// the declarations, which the pipeline has checked for those in a job's context and in `PlanInput::chosen`.
template <typename Fields>
Fields ReadSettings(const Settings& settings) {
  struct Finder final : SettingReader {
    explicit Finder(const Settings& chosen) : values(chosen.values) {}
    const SettingValue* Find(const SettingDeclaration& setting) override {
      const auto found = values.find(setting.name);
      return found != values.end() ? &found->second : nullptr;
    }
    Settings FindTable(const SettingDeclaration& setting) override {
      const std::string prefix = std::string(setting.name) + '.';
      Settings table;
      for (auto each = values.lower_bound(prefix); each != values.end() && each->first.starts_with(prefix);
           ++each)
        table.Set(each->first.substr(prefix.size()), each->second);
      return table;
    }
    const decltype(Settings::values)& values;
  } finder(settings);
  return Fields{SettingFields(&finder)};
}

}  // namespace galley
