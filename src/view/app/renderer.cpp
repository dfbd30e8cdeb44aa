#include "view/app/renderer.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/byte_io.h"
#include "view/app/mesh_input.h"
#include "view/app/surface.h"

namespace galley::view {
namespace {

/// Collision shapes are drawn once for each of these.
struct CollisionPass {
  const char* pipeline;
  std::vector<OverlayVertex> CollisionDrawing::*vertices;
  float opacity;
};

constexpr std::array<CollisionPass, 3> kCollisionPasses = {
    {{"collision_hidden", &CollisionDrawing::edges, 0.15F},
     {"collision_faces", &CollisionDrawing::faces, 0.12F},
     {"collision_edges", &CollisionDrawing::edges, 1}}};

/// The push constants of collision.vert.
struct CollisionConstants {
  glm::mat4 model;
  float opacity;
};

NamedInputs PictureInputs(const AssetHandle& asset, const TextureView& texture, VkExtent2D size, float zoom) {
  const auto flag = [](bool value) { return std::vector{value ? 1.0F : 0.0F}; };
  const TextureFormat format = texture.Format();
  const bool is_hdr = format == TextureFormat::kBc6h || format == TextureFormat::kRgba16f ||
                      format == TextureFormat::kRgba32f || format == TextureFormat::kRgb9e5 ||
                      format == TextureFormat::kAstcHdr4x4 || format == TextureFormat::kAstcHdr6x6;
  const auto layers = static_cast<float>(texture.SliceCount());
  const float shape =
      texture.IsCube() ? 2
                       : layers * static_cast<float>(texture.Width()) / static_cast<float>(texture.Height());
  const float ratio = static_cast<float>(size.width) / static_cast<float>(size.height) / shape;
  return {{{"fit", {std::max(ratio, 1.0F) / zoom, std::max(1 / ratio, 1.0F) / zoom}},
           {"layers", {layers}},
           {"is_encoded", flag(!is_hdr && !texture.IsSrgb())},
           {"is_normal_map", flag(format == TextureFormat::kBc5 || format == TextureFormat::kEacRg11)},
           {"is_hdr", flag(is_hdr)},
           {"is_premultiplied", flag(texture.IsPremultiplied())}},
          {{"picture",
            {asset,
             {TextureWrap::kClamp, TextureWrap::kClamp,
              texture.IsCube() ? TextureFilter::kLinear : TextureFilter::kNearest}}}}};
}

/// A slot's ranges follow each other in the index buffer.
void DrawSlot(VkCommandBuffer commands, const MeshLod& lod, std::uint32_t slot) {
  std::optional<std::uint32_t> first;
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < lod.RangeCount(); ++i) {
    const MeshRange range = lod.Range(i);
    if (range.material_slot != slot) continue;
    first = first.value_or(range.first_index);
    count += range.index_count;
  }
  if (count > 0) vkCmdDrawIndexed(commands, count, 1, *first, 0, 0);
}

}  // namespace

void Renderer::Show(Snapshot snapshot, const Switches& switches) {
  snapshot_ = std::move(snapshot);
  white_ = techniques_.Own("white.png");
  opaque_.clear();
  blended_.clear();
  for (const Model& model : snapshot_.models) AddItems(model, switches);
  const bool has_picture = snapshot_.picture.IsReady() || snapshot_.is_environment_chosen;
  picture_set_ = has_picture ? techniques_.Require("picture") : vulkan::PipelineSetId::kNone;
  const bool has_overlay = switches.shows_navmesh && snapshot_.navmesh.IsReady();
  navmesh_ = has_overlay ? NavMeshTriangles(Must(snapshot_.navmesh.As<NavMeshView>()), snapshot_.from_engine)
                         : std::vector<OverlayVertex>();
  if (has_overlay) overlay_set_ = techniques_.Require("overlay");
  collision_.clear();
  for (const CollisionModel& model : snapshot_.collision)
    collision_.push_back(DrawingOf(Must(model.shapes.As<CollisionView>())));
  collision_sets_.clear();
  for (const CollisionPass& pass : kCollisionPasses) {
    if (!collision_.empty()) collision_sets_.push_back(techniques_.Require(pass.pipeline));
  }
}

void Renderer::AddItems(const Model& model, const Switches& switches) {
  const MeshView mesh = Must(model.mesh.As<MeshView>());
  const bool is_skinned = !PaletteOf(model, {}, 0).empty();
  for (std::uint32_t slot = 0; slot < model.surfaces.size(); ++slot) {
    const Surface& surface = model.surfaces[slot];
    const bool is_blended = surface.is_blended && !switches.shows_normals;
    std::vector shaders = {
        techniques_.Own("mesh.vert"),
        techniques_.Own(switches.shows_normals || surface.is_unlit ? "plain.frag" : "pbr.frag")};
    if (!switches.shows_normals)
      shaders.insert(shaders.end(), surface.shaders.begin(), surface.shaders.end());
    const Bounds bounds = mesh.Slot(slot).bounds;
    const glm::vec4 middle((glm::make_vec3(bounds.min.data()) + glm::make_vec3(bounds.max.data())) / 2.0F, 1);
    for (const bool is_lightmapped : {false, true}) {
      std::optional<vulkan::PipelineSetId> set;
      for (const Instance& instance : model.instances) {
        if (instance.lightmap.has_value() != is_lightmapped) continue;
        if (!set) {
          const std::string offered =
              fmt::format("SKINNED={:d},LIGHTMAP={:d},LIGHTS={:d},{}", is_skinned, is_lightmapped,
                          HasDirectLights(snapshot_), surface.map_keywords);
          set = techniques_.Require(
              is_blended ? "blended" : "opaque", shaders,
              switches.shows_normals ? offered + ",SHOW=NORMALS" : KeywordsFor(surface, offered));
        }
        (is_blended ? blended_ : opaque_)
            .push_back({&model, slot, &instance, *set, instance.transform * middle});
      }
    }
  }
}

void Renderer::Draw(Frame& frame, const Canvas& canvas, const Switches& switches) {
  const FrameInputs inputs = InputsOf(snapshot_, switches, canvas.Size());
  problems_.clear();
  canvas.Begin(frame.Commands(), inputs.background);
  if (!white_.IsReady() || !snapshot_.environment.IsReady()) return;
  DrawItems(frame, opaque_, inputs, switches);
  DrawPicture(frame, canvas.Size(), inputs, switches);
  std::ranges::stable_sort(blended_, std::greater(),
                           [&](const Item& item) { return glm::distance(item.middle, inputs.camera); });
  DrawItems(frame, blended_, inputs, switches);
  DrawNavMesh(frame, inputs);
  DrawCollision(frame, inputs);
}

const vulkan::Pipeline* Renderer::Bind(Frame& frame, vulkan::PipelineSetId set, std::string_view keywords,
                                       const BinderInputs& inputs) {
  const vulkan::Pipeline* pipeline = techniques_.Library().Find(set, keywords);
  if (pipeline == nullptr) return nullptr;
  const Status bound = binder_.Bind(frame, *pipeline, inputs);
  if (!bound) problems_.insert(TextOf(bound.GetError()));
  return bound ? pipeline : nullptr;
}

void Renderer::DrawItems(Frame& frame, std::span<const Item> items, const FrameInputs& inputs,
                         const Switches& switches) {
  VkCommandBuffer commands = frame.Commands();
  while (!items.empty()) {
    const Item& first = items.front();
    const auto other = std::ranges::find_if(items, [&](const Item& item) {
      return item.model != first.model || item.slot != first.slot || item.set != first.set;
    });
    const std::span<const Item> alike(items.begin(), other);
    items = items.subspan(alike.size());

    const MeshView mesh = Must(first.model->mesh.As<MeshView>());
    const vulkan::GpuLod lod = uploader_.Lod(first.model->mesh, switches.lod).value();
    const Surface& surface = first.model->surfaces[first.slot];
    const std::vector<glm::mat3x4> palette = PaletteOf(*first.model, snapshot_.clip, switches.seconds);
    const vulkan::Pipeline* pipeline = Bind(
        frame, first.set, {}, {{&surface.inputs, &inputs.named}, white_, BytesOf(palette), switches.mip});
    if (pipeline == nullptr) continue;
    BindMesh(context_, frame, mesh, lod, first.slot);
    vkCmdSetCullMode(commands, surface.is_double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    for (const Item& item : alike) {
      const InstanceConstants constants = ConstantsOf(mesh, *item.instance);
      const std::uint32_t size = std::min<std::uint32_t>(pipeline->push_constant_size, sizeof(constants));
      if (size > 0)
        vkCmdPushConstants(commands, pipeline->layout, pipeline->stage_flags, 0, size, &constants);
      vkCmdSetFrontFace(
          commands, item.instance->is_clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
      DrawSlot(commands, mesh.Lod(lod.level), item.slot);
    }
  }
}

void Renderer::DrawPicture(Frame& frame, VkExtent2D size, const FrameInputs& inputs,
                           const Switches& switches) {
  if (picture_set_ == vulkan::PipelineSetId::kNone) return;
  const bool is_backdrop = !snapshot_.picture.IsReady();
  const AssetHandle& asset = is_backdrop ? snapshot_.environment : snapshot_.picture;
  const TextureView texture = Must(AnyTexture(asset));
  const NamedInputs picture = PictureInputs(asset, texture, size, switches.zoom);
  const char* keywords = is_backdrop                ? "SHAPE=SKY"
                         : texture.IsCube()         ? "SHAPE=CUBE"
                         : texture.LayerCount() > 0 ? "SHAPE=ARRAY"
                         : texture.Depth() > 0      ? "SHAPE=VOLUME"
                                                    : "SHAPE=FLAT";
  if (Bind(frame, picture_set_, keywords,
           {{&picture, &inputs.named}, white_, {}, is_backdrop ? std::nullopt : switches.mip}) != nullptr)
    vkCmdDraw(frame.Commands(), 3, 1, 0, 0);
}

void Renderer::DrawNavMesh(Frame& frame, const FrameInputs& inputs) {
  if (navmesh_.empty() || Bind(frame, overlay_set_, {}, {{&inputs.named, &inputs.named}, white_}) == nullptr)
    return;
  const VkDescriptorBufferInfo vertices = frame.Put(BytesOf(navmesh_));
  vkCmdBindVertexBuffers(frame.Commands(), 0, 1, &vertices.buffer, &vertices.offset);
  vkCmdDraw(frame.Commands(), static_cast<std::uint32_t>(navmesh_.size()), 1, 0, 0);
}

void Renderer::DrawCollision(Frame& frame, const FrameInputs& inputs) {
  for (std::size_t index = 0; index < collision_sets_.size(); ++index) {
    const CollisionPass& pass = kCollisionPasses.at(index);
    const vulkan::Pipeline* pipeline =
        Bind(frame, collision_sets_[index], {}, {{&inputs.named, &inputs.named}, white_});
    for (std::size_t model = 0; pipeline != nullptr && model < collision_.size(); ++model) {
      const std::vector<OverlayVertex>& vertices = collision_[model].*pass.vertices;
      if (vertices.empty()) continue;
      const VkDescriptorBufferInfo buffer = frame.Put(BytesOf(vertices));
      vkCmdBindVertexBuffers(frame.Commands(), 0, 1, &buffer.buffer, &buffer.offset);
      for (const glm::mat4& transform : snapshot_.collision[model].transforms) {
        const CollisionConstants constants{transform, pass.opacity};
        const std::uint32_t size = std::min<std::uint32_t>(pipeline->push_constant_size, sizeof(constants));
        if (size > 0)
          vkCmdPushConstants(frame.Commands(), pipeline->layout, pipeline->stage_flags, 0, size, &constants);
        vkCmdDraw(frame.Commands(), static_cast<std::uint32_t>(vertices.size()), 1, 0, 0);
      }
    }
  }
}

}  // namespace galley::view
