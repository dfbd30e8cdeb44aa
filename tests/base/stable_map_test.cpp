#include "base/stable_map.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace galley {
namespace {

TEST(StableMap, AgreesWithAnOrderedMapAndKeepsAddresses) {
  StableMap<std::string, int> map;
  std::map<std::string, const int*> model;
  std::mt19937 random(1);
  for (int step = 0; step < 20000; ++step) {
    const std::string key = std::to_string(random() % (step < 10000 ? 500 : 3));
    if (step == 10000) {
      map.ForEach([&](const std::string& each, int /*value*/) { map.Erase(each); });
      model.clear();
    } else if (random() % 2 == 0) {
      const auto [entry, is_new] = map.FindOrAdd(key, step);
      ASSERT_EQ(is_new, model.emplace(key, &entry.second).second);
    } else {
      ASSERT_EQ(map.Erase(key), model.erase(key) == 1);
    }
    ASSERT_EQ(map.Size(), model.size());
    if (step % 100 != 0) continue;
    for (const auto& [each, address] : model) ASSERT_EQ(map.Find(each), address);
  }
}

}  // namespace
}  // namespace galley
