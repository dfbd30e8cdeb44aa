#include "kinds/mesh/import/udim.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "kinds/mesh/renumber.h"

namespace galley::mesh {
namespace udim {
namespace {

constexpr int kFirstTile = 1001;
constexpr int kTilesPerRow = 10;
constexpr int kRows = 100;

constexpr Omission kCrossesTiles{Omission::Weight::kWarning,
                                 "some triangles cross the edge of a UDIM tile, and get only the pictures of "
                                 "the tile that their middle is in, in these materials",
                                 "keep each UV island within one tile"};

/// A path with the place of its tile's number cut out.
struct TilePath {
  enum class Mark : std::uint8_t {
    kUdim,    ///< A token that stands for "1001".
    kUvTile,  ///< A token that stands for "u1_v1".
    kNumber,  ///< The number of one tile, which may only look like one.
  };

  std::string before;
  std::string after;
  Mark mark = Mark::kUdim;

  std::string Of(int tile) const {
    const int index = tile - kFirstTile;
    if (mark != Mark::kUvTile) return fmt::format("{}{}{}", before, tile, after);
    return fmt::format("{}u{}_v{}{}", before, index % kTilesPerRow + 1, index / kTilesPerRow + 1, after);
  }
};

std::optional<TilePath> ParseTilePath(const std::string& path) {
  using enum TilePath::Mark;
  const std::string lower = AsciiLower(path);
  for (const auto& [token, mark] : {std::pair<std::string_view, TilePath::Mark>("<udim>", kUdim),
                                    {"%(udim)d", kUdim},
                                    {"<uvtile>", kUvTile}}) {
    if (const std::size_t at = lower.rfind(token); at != std::string::npos)
      return TilePath{path.substr(0, at), path.substr(at + token.size()), mark};
  }
  // Otherwise the number is the last thing before the extension, as in "skin.1001.png" or "skin_1001.png".
  const std::size_t dot = path.rfind('.');
  if (dot == std::string::npos || dot < 5 || (path[dot - 5] != '.' && path[dot - 5] != '_'))
    return std::nullopt;
  const std::string number = path.substr(dot - 4, 4);
  if (number.find_first_not_of("0123456789") != std::string::npos || number < "1001" || number > "2000")
    return std::nullopt;
  return TilePath{path.substr(0, dot - 4), path.substr(dot), kNumber};
}

struct TriangleTile {
  int tile = kFirstTile;
  bool leaves_tile = false;
};

/// Returns the tile that the middle of a triangle is in, or the nearest one. Canonical V counts down from 1.
TriangleTile TileOf(const Surface& surface, std::uint8_t uv_set, std::size_t first_index) {
  constexpr double kSlack = 1.0 / 256;
  const std::vector<Float2>& uvs = surface.uvs[uv_set];
  if (uvs.empty()) return {};
  TriangleTile found;
  for (const std::size_t axis : {0U, 1U}) {
    std::array<double, 3> at{};
    for (std::size_t i = 0; i < at.size(); ++i) {
      const double value = uvs[surface.indices[first_index + i]][axis];
      at[i] = axis == 0 ? value : 1 - value;
    }
    const double cell =
        std::clamp(std::floor((at[0] + at[1] + at[2]) / 3), 0.0, (axis == 0 ? kTilesPerRow : kRows) - 1.0);
    found.tile += static_cast<int>(cell) * (axis == 0 ? 1 : kTilesPerRow);
    found.leaves_tile |= std::ranges::min(at) < cell - kSlack || std::ranges::max(at) > cell + 1 + kSlack;
  }
  return found;
}

/// Returns the part of `source` that has the triangles of `indices`.
SourceSurface WithTriangles(const SourceSurface& source, std::vector<std::uint32_t> indices) {
  const std::vector<std::uint32_t> used = RenumberVertices(indices);
  SourceSurface piece = source;
  piece.surface.indices = std::move(indices);
  GatherVertices(piece.surface, used);
  for (MorphDeltas& morph : piece.surface.morphs) {
    for (auto* deltas : {&morph.positions, &morph.normals, &morph.tangents}) GatherValues(*deltas, used);
  }
  piece.influences = std::vector<Influence>();
  for (const Influence& influence : source.influences) {
    const auto found = std::ranges::lower_bound(used, influence.vertex);
    if (found == used.end() || *found != influence.vertex) continue;
    piece.influences.push_back(
        {static_cast<std::uint32_t>(found - used.begin()), influence.joint, influence.weight});
  }
  return piece;
}

/// A material that has a texture whose path could name a tile.
struct TiledMaterial {
  std::map<std::size_t, TilePath> paths;  ///< By the index of the texture within the material.
  std::uint8_t uv_set = 0;
  std::set<int> tiles;  ///< Those that its triangles lie in.
  std::size_t triangles = 0;
  std::size_t crossing_triangles = 0;
  std::map<int, std::size_t> material_of_tile;
};

class Splitter {
 public:
  Splitter(ImportContext& context, std::vector<SourceMaterial>& materials, std::vector<SourceImage>& images)
      : context_(context), materials_(materials), images_(images) {}

  /// Returns nothing if no path in the material could name a tile.
  std::optional<TiledMaterial> FindPaths(const SourceMaterial& material) const {
    TiledMaterial tiled;
    for (std::size_t slot = 0; slot < material.images.size(); ++slot) {
      const SourceImage& image = images_[material.images[slot]];
      std::optional<TilePath> path = image.embedded ? std::nullopt : ParseTilePath(image.path);
      if (!path) continue;
      if (tiled.paths.empty()) tiled.uv_set = material.canonical.textures[slot].uv_set;
      tiled.paths.emplace(slot, *std::move(path));
    }
    return tiled.paths.empty() ? std::nullopt : std::optional(std::move(tiled));
  }

  /// A plain number is a tile's only if the UVs keep to tiles, and lie in another one too whose file exists.
  /// So "bricks_1024.png" merely repeats, as does "frame.1001.png" on a wall whose triangles span many tiles.
  bool NamesTiles(const TilePath& path, const SourceImage& image, const TiledMaterial& tiled) const {
    if (path.mark != TilePath::Mark::kNumber) return true;
    const auto is_own = [&](int tile) { return path.Of(tile) == image.path; };
    if (tiled.crossing_triangles * 2 > tiled.triangles) return false;
    if (!is_own(kFirstTile) && std::ranges::none_of(tiled.tiles, is_own)) return false;
    return std::ranges::any_of(
        tiled.tiles, [&](int tile) { return !is_own(tile) && context_.Read(path.Of(tile), image.search); });
  }

  /// If one of a material's textures is tiled then so is any other that names tile 1001, though its other
  /// files are missing. Each then gets the warning of a missing texture.
  void DropPlainNumbers(const SourceMaterial& material, TiledMaterial& tiled) const {
    std::set<std::size_t> certain;
    for (const auto& [slot, path] : tiled.paths) {
      if (NamesTiles(path, images_[material.images[slot]], tiled)) certain.insert(slot);
    }
    std::erase_if(tiled.paths, [&](const auto& each) {
      const bool names_first_tile = each.second.Of(kFirstTile) == images_[material.images[each.first]].path;
      return !certain.contains(each.first) && (certain.empty() || !names_first_tile);
    });
  }

  void AddTileMaterials(std::size_t index, TiledMaterial& tiled) {
    const SourceMaterial whole = materials_[index];
    for (const int tile : tiled.tiles) {
      SourceMaterial material = whole;
      for (const auto& [slot, path] : tiled.paths) {
        SourceImage image = images_[whole.images[slot]];
        image.path = path.Of(tile);
        material.images[slot] = images_.size();
        images_.push_back(std::move(image));
        // The UVs stay as they are, for the material's other textures, so the picture must repeat into its
        // tile.
        if (tile == kFirstTile) continue;
        TextureSampler& sampler = material.canonical.textures[slot].sampler;
        sampler.wrap_u = sampler.wrap_v = TextureWrap::kRepeat;
      }
      tiled.material_of_tile[tile] = tile == kFirstTile ? index : materials_.size();
      if (tile == kFirstTile) {
        materials_[index] = std::move(material);
      } else {
        material.name += fmt::format(".{}", tile);
        materials_.push_back(std::move(material));
      }
    }
  }

 private:
  ImportContext& context_;
  std::vector<SourceMaterial>& materials_;
  std::vector<SourceImage>& images_;
};

void FindTiles(const Surface& surface, TiledMaterial& tiled) {
  for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
    const TriangleTile found = TileOf(surface, tiled.uv_set, i);
    tiled.tiles.insert(found.tile);
    ++tiled.triangles;
    if (found.leaves_tile) ++tiled.crossing_triangles;
  }
}

void AddPieces(const SourceSurface& source, const TiledMaterial& tiled, std::vector<SourceSurface>& pieces) {
  const Surface& surface = source.surface;
  std::map<int, std::vector<std::uint32_t>> indices_of_tile;
  for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
    std::vector<std::uint32_t>& indices = indices_of_tile[TileOf(surface, tiled.uv_set, i).tile];
    indices.insert(indices.end(), &surface.indices[i], &surface.indices[i] + 3);
  }
  for (auto& [tile, indices] : indices_of_tile) {
    pieces.push_back(WithTriangles(source, std::move(indices)));
    pieces.back().material = tiled.material_of_tile.at(tile);
  }
}

}  // namespace
}  // namespace udim

std::vector<std::size_t> SplitUdimTiles(ImportContext& context, const Settings& replacements,
                                        SourceModel& model, std::vector<SourceMaterial>& materials,
                                        std::vector<SourceImage>& images, Omissions& omissions) {
  udim::Splitter splitter(context, materials, images);
  std::map<std::size_t, udim::TiledMaterial> tiled;
  for (std::size_t i = 0; i < materials.size(); ++i) {
    if (replacements.values.contains(materials[i].name)) continue;
    if (auto found = splitter.FindPaths(materials[i])) tiled.emplace(i, *std::move(found));
  }
  for (const SourceSurface& source : model.surfaces) {
    if (const auto found = tiled.find(source.material); found != tiled.end())
      udim::FindTiles(source.surface, found->second);
  }
  for (auto& [index, material] : tiled) splitter.DropPlainNumbers(materials[index], material);
  std::erase_if(tiled, [](const auto& each) { return each.second.paths.empty(); });

  std::vector<std::size_t> unused;
  for (auto& [index, material] : tiled) {
    if (material.crossing_triangles > 0) omissions.Add(udim::kCrossesTiles, materials[index].name);
    if (!material.tiles.contains(udim::kFirstTile)) unused.push_back(index);
    splitter.AddTileMaterials(index, material);
  }
  for (SourceSurface& source : std::exchange(model.surfaces, {})) {
    if (const auto found = tiled.find(source.material); found != tiled.end()) {
      udim::AddPieces(source, found->second, model.surfaces);
    } else {
      model.surfaces.push_back(std::move(source));
    }
  }
  return unused;
}

}  // namespace galley::mesh
