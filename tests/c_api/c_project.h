// One cook, loaded through both APIs, so that the C++ one can say what the C one must give.
#pragma once

#include "galley/galley_views.h"
#include "kinds/game/game_project.h"

namespace galley::test {

class CProject : public GameProject {
 protected:
  void TearDown() override { galley_destroy(manager); }

  static void Must(galley_status status) {
    if (status != GALLEY_OK) throw std::runtime_error(galley_error_message());
  }

  void Start(const galley_options* options = nullptr) {
    Cook();
    Must(galley_create(options, &manager));
    Must(galley_mount(manager, (folder / "GameData/desktop").c_str()));
  }

  galley_data DataOf(const char* name) const {
    galley_asset asset;
    galley_data data;
    Must(galley_load(manager, {name}, &asset));
    Must(galley_get_data(manager, asset, nullptr, &data));
    return data;
  }

  /// An opaque TGA of a gradient.
  void Paint(std::string_view path, std::uint8_t width, std::uint8_t height) const {
    Bytes file = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, height, 0, 24, 0};
    for (int at = 0; at < width * height * 3; ++at) file.push_back(static_cast<std::uint8_t>(at));
    WriteBytes(folder / path, file);
  }

  galley_manager* manager = nullptr;
};

}  // namespace galley::test
