"""A game of another's, outside the checkout, that takes galley in."""

import os
import subprocess
from pathlib import Path

from project import GALLEY, Project, ProjectTest

BUILD = Path(GALLEY).parents[1]
ROOT = Path(__file__).resolve().parents[2]

GAME = """#include <cstdio>
#include <galley/asset_manager.h>
#include <galley/texture_view.h>
int main(int, char** argv) {
  galley::AssetManager assets;
  if (!assets.Mount(argv[1])) return 1;
  auto texture = assets.Load<galley::TextureView>(galley::SpeltName(argv[2]));
  if (texture) std::printf("%u\\n", texture->Get()->Width());
  return !texture;
}
"""

# What a machine that builds only the game need not have.
NO_PIPELINE = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in
               ("fmt", "hwy", "nlohmann_json", "PNG", "simdjson", "SQLite3", "tomlplusplus", "pugixml", "GTest", "Vulkan")]


class AdoptionTest(ProjectTest):
    def shell(self, *command, code=0, env=None, cwd=None):
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=cwd,
                                env={**os.environ, **(env or {})}, timeout=850, check=False)
        self.assertEqual(min(result.returncode, 1), code, result.stdout[-4000:])
        return result.stdout

    def game(self, before, after="", source=GAME):
        game = Project(self.folder() / "my game")
        game.write("main.cpp", source)
        game.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.25)\nproject(game C CXX)\n{before}\n"
                                     f"add_executable(game main.cpp)\ntarget_link_libraries(game galley::runtime)\n{after}\n")
        return game

    def configure(self, game, *flags, code=0):
        return self.shell("cmake", "-GNinja", "-S", game.root, "-B", game / "build", *flags, code=code)

    def build(self, game, code=0):
        return self.shell("cmake", "--build", game / "build", "--parallel", str(os.cpu_count()), code=code)
