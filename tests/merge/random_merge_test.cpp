// Edits a model of a level at random, and compares the merge of its texts with the model that has both edits.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "merge/merge.h"
#include "steps/toml_file.h"

namespace galley::merge {
namespace {

using ModelKeys = std::map<std::string, std::string>;

struct ModelActor {
  ModelKeys keys;
  ModelKeys properties;
  unsigned form = 0;  ///< Its properties have a header, dotted keys, or an inline table.
};

struct ModelLevel {
  std::map<std::string, ModelActor> actors;
  std::map<unsigned, ModelKeys> lights;

  std::string Text() const {
    std::string text = "# A level.\nversion = 1\n";
    const auto lines = [](const ModelKeys& keys, std::string_view start, std::string_view end) {
      std::string all;
      for (const auto& [key, value] : keys) all += fmt::format("{}{} = {}{}", start, key, value, end);
      return all;
    };
    for (const auto& [id, actor] : actors) {
      text += fmt::format("\n# About {0}.\n[[actors]]\nid = \"{0}\"\n{1}", id, lines(actor.keys, "", "\n"));
      if (actor.properties.empty()) continue;
      if (actor.form == 0) text += "[actors.properties]\n" + lines(actor.properties, "", "\n");
      if (actor.form == 1) text += lines(actor.properties, "properties.", "\n");
      if (actor.form == 2)
        text += fmt::format("properties = {{{} }}\n", lines(actor.properties, ", ", "").substr(1));
    }
    for (const auto& [number, keys] : lights)
      text += fmt::format("\n[[lights]]\ntype = \"point\"\nposition = [{}, 0, 0]\n{}", number,
                          lines(keys, "", "\n"));
    return text;
  }
};

class RandomEdits {
 public:
  explicit RandomEdits(unsigned seed) : random_(seed) {
    for (unsigned i = Below(12); i > 0; --i) {
      ModelActor& actor = base.actors[NewId()] = {.form = Below(3)};
      for (unsigned key = Below(4); key > 0; --key) actor.keys[fmt::format("k{}", Below(4))] = NewValue(true);
      for (unsigned key = Below(4); key > 0; --key)
        actor.properties[fmt::format("k{}", Below(4))] = NewValue(false);
    }
    for (unsigned i = Below(4); i > 0; --i) base.lights[i] = {};
    ours = theirs = both = base;
  }

  /// Unless `overlaps`, each key is edited by one side only, and a deleted actor by neither.
  void Edit(bool overlaps) {
    for (const auto& each : base.actors) EditActor(each.first, overlaps);
    for (const auto& [number, keys] : base.lights) {
      for (const char* key : {"range", "radius"})
        both.lights[number][key] = AnySide().lights[number][key] = NewValue(true);
    }
    for (unsigned i = Below(20); i > 0; --i) {
      const std::string id = NewId();
      both.actors[id] =
          AnySide().actors[id] = {{{"k0", NewValue(true)}}, {{"k0", NewValue(false)}}, Below(3)};
    }
  }

  unsigned Below(unsigned count) { return static_cast<unsigned>(random_() % count); }

  ModelLevel base;
  ModelLevel ours;
  ModelLevel theirs;
  ModelLevel both;

 private:
  ModelLevel& AnySide() { return Below(2) == 0 ? ours : theirs; }
  std::string NewId() { return fmt::format("{:08x}", random_()); }

  std::string NewValue(bool has_own_line) {
    const unsigned number = Below(1000000);
    if (!has_own_line || Below(2) == 0) return std::to_string(number);
    return fmt::format(fmt::runtime(Below(2) == 0 ? "[{0}, 0]  # placed {0}" : "[\n  {0},\n  0,\n]"), number);
  }

  void EditActor(const std::string& id, bool overlaps) {
    ModelLevel* const deleter = Below(6) == 0 ? &AnySide() : nullptr;
    for (unsigned key = 0; key < 8 && (deleter == nullptr || overlaps); ++key) {
      for (unsigned turn = overlaps ? 2 : 1; turn > 0; --turn) {
        if (Below(3) > 0) continue;
        const std::string value = Below(3) == 0 ? "" : NewValue(key < 4);
        for (ModelLevel* level : {&both, &AnySide()}) {
          ModelKeys& keys = key < 4 ? level->actors[id].keys : level->actors[id].properties;
          const std::string name = fmt::format("k{}", key % 4);
          keys.erase(name);
          if (!value.empty()) keys[name] = value;
        }
      }
    }
    if (Below(4) == 0) AnySide().actors[id].form = Below(3);
    if (deleter == nullptr) return;
    deleter->actors.erase(id);
    both.actors.erase(id);
  }

  std::mt19937 random_;
};

/// Where the two sides delete an actor's last two properties, their table may be left, which means the same.
toml::table WithoutEmptyProperties(std::string_view text) {
  toml::table level = *ParseAnyToml(text);
  toml::array* actors = level["actors"].as_array();
  for (std::size_t i = 0; actors != nullptr && i < actors->size(); ++i) {
    toml::table& actor = *(*actors)[i].as_table();
    if (const toml::table* properties = actor["properties"].as_table();
        properties != nullptr && properties->empty())
      actor.erase("properties");
  }
  return level;
}

TEST(RandomMerges, EditsThatDoNotOverlapNeverConflict) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    RandomEdits edits(seed);
    edits.Edit(false);
    const Result<Merged> merged = MergeByKey({edits.base.Text(), edits.ours.Text(), edits.theirs.Text()});
    ASSERT_TRUE(merged) << "seed " << seed << ": " << merged.GetError().message;
    ASSERT_TRUE(merged->conflicts.empty()) << "seed " << seed << ":\n" << merged->text;
    const std::string expected = edits.both.Text();
    EXPECT_EQ(WithoutEmptyProperties(merged->text), WithoutEmptyProperties(expected))
        << "seed " << seed << ":\n"
        << merged->text;
    const auto comments = [](const std::string& text) {
      std::multiset<std::string> all;
      for (std::size_t at = text.find('#'); at != std::string::npos; at = text.find('#', at + 1))
        all.insert(text.substr(at, text.find('\n', at) - at));
      return all;
    };
    EXPECT_EQ(comments(merged->text), comments(expected)) << "seed " << seed;
  }
}

TEST(RandomMerges, AnyChoiceAmongTheConflictsIsValidToml) {
  std::size_t conflicts = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    RandomEdits edits(seed);
    edits.Edit(true);
    const Result<Merged> merged = MergeByKey({edits.base.Text(), edits.ours.Text(), edits.theirs.Text()});
    ASSERT_TRUE(merged) << "seed " << seed << ": " << merged.GetError().message;
    conflicts += merged->conflicts.size();
    std::string text = merged->text;
    for (std::size_t start = text.find("<<<"); start != std::string::npos; start = text.find("<<<")) {
      const std::size_t ours = text.find('\n', start) + 1;
      const std::size_t middle = text.find("===", start);
      const std::size_t theirs = text.find('\n', middle) + 1;
      const std::size_t end = text.find(">>>", start);
      const std::string picked =
          edits.Below(2) == 0 ? text.substr(ours, middle - ours) : text.substr(theirs, end - theirs);
      text.replace(start, text.find('\n', end) + 1 - start, picked);
    }
    EXPECT_TRUE(ParseAnyToml(text)) << "seed " << seed << ":\n" << text;
  }
  EXPECT_GT(conflicts, 100U);
}

}  // namespace
}  // namespace galley::merge
