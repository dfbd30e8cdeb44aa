#include "galley/config_view.h"
#include "kinds/game/game_project.h"

namespace galley::test {
namespace {

using Configs = GameProject;

void Walk(const ConfigValue& value) {
  (void)std::tuple(value.Text(), value.Number(), value[value.Key()]);
  for (std::uint32_t i = 0; i < value.Count(); ++i) Walk(value[i]);
}

TEST_F(Configs, ATreeIsReadInPlaceAndItsReferencesLoadWithIt) {
  Write("body.ttf", "a font");
  Write("far.asset", "n = 1");
  Write("a.asset", R"(version = "mine"
born = 2020-02-03
note = "text:asset:x"
[[enemies]]
speed = 2.5
[[enemies]]
speed = 3
flies = true
font = "asset:body.ttf"
next = "stream:/far.asset")");
  Cook();
  const auto handle = Load<ConfigView>("a.asset");
  const ConfigValue root = Ok(handle.Get()).Root();
  EXPECT_EQ(root["version"].Text(), "mine");
  EXPECT_EQ(root["born"].Text(), "2020-02-03");
  EXPECT_EQ(root["note"].Text(), "asset:x");
  EXPECT_EQ(root["enemies"][0U]["speed"].Number(), 2.5);
  const ConfigValue second = root["enemies"][1];
  EXPECT_EQ(std::tuple(second["speed"].Integer(), second["speed"].Number(), second["flies"].Bool()),
            std::tuple(3, 3.0, true));
  EXPECT_FALSE(root["enemies"][2]["speed"] || root["enemie"] || root["zzz"] || root["version"]["x"]);

  EXPECT_EQ(game->Stats().assets, 2U);
  EXPECT_EQ(AsText(Ok(Ok(handle.Dependency(second["font"].ReferenceSlot().value_or(9))).Data("raw")).Head()),
            "a font");
  const auto far = Ok(handle.Dependency<ConfigView>(second["next"].ReferenceSlot().value_or(9)));
  Ok(game->Wait(far));
  EXPECT_EQ(Ok(far.Get()).Root()["n"].Integer(), 1);
  ExpectDamageIsSafe<ConfigView>(Ok(handle.Data()).Head(), [](const ConfigView& view) { Walk(view.Root()); });
}

}  // namespace
}  // namespace galley::test
