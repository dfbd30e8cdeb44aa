#include "kinds/mesh/shapes.h"

#include <numbers>

#include "kinds/mesh/import/rig_assets.h"
#include "support/fake_contexts.h"

namespace galley::test {

mesh::Surface Sheet(std::uint32_t cells, const std::function<Vector(double u, double v)>& place) {
  mesh::Surface surface;
  for (std::uint32_t y = 0; y <= cells; ++y) {
    for (std::uint32_t x = 0; x <= cells; ++x) {
      const double u = 1.0 * x / cells;
      const double v = 1.0 * y / cells;
      surface.positions.push_back(Narrow(place(u, v)));
      surface.normals.push_back(
          Narrow(Normalized(Cross(place(u + 1e-4, v) - place(u, v), place(u, v + 1e-4) - place(u, v)))));
      surface.uvs[0].push_back({static_cast<float>(u), static_cast<float>(v)});
      const std::uint32_t at = y * (cells + 1) + x;
      if (x < cells && y < cells)
        surface.indices.insert(surface.indices.end(),
                               {at, at + 1, at + cells + 2, at, at + cells + 2, at + cells + 1});
    }
  }
  return surface;
}

mesh::Surface Ball(std::uint32_t cells) {
  mesh::Surface ball = Sheet(cells, [](double u, double v) {
    const double around = 2 * std::numbers::pi * u;
    const double up = std::numbers::pi * (v - 0.5);
    return Vector{std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up)};
  });
  ball.normals = ball.positions;
  return ball;
}

Imported BuildModel(const std::function<void(mesh::ModelBuilder&)>& fill, Settings settings) {
  FakeImportContext context;
  context.settings = std::move(settings);
  mesh::ModelBuilder model(context);
  model.AddMaterial({"first"});
  model.AddMaterial({"second"});
  fill(model);
  mesh::ModelRig rig = Ok(model.Finish());
  if (!rig.IsEmpty()) mesh::AddRig(context, std::move(rig), std::nullopt);
  return {std::move(context.assets), std::move(context.warnings)};
}

Imported ModelOf(mesh::Surface surface) {
  return BuildModel([&](mesh::ModelBuilder& model) {
    Ok(model.AddSurface({std::move(surface), model.AddNode({"thing"})}));
  });
}

}  // namespace galley::test
