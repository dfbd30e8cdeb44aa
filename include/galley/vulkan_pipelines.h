// Builds cooked pipelines ahead of use and off the game's thread, and again when they reload. Link
// galley::vulkan.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "galley/asset_handle.h"
#include "galley/pipeline_view.h"
#include "galley/vulkan_device.h"

namespace galley::vulkan {

struct PipelineLibraryOptions {
  /// Read at the start, and written by SaveCache. In UTF-8. Empty for none.
  std::string cache_file;

  /// Files that SaveCache wrote on other machines. They need last only for Create.
  std::vector<ByteSpan> shipped_caches;

  std::uint32_t frames_in_flight = 3;
  unsigned threads = 1;             ///< At least one is used.
  JobSystem* job_system = nullptr;  ///< In place of those threads.
};

struct PipelineRequest {
  Handle<PipelineView> list;  ///< It need not be ready yet.

  /// For a material: each replaces the list's shader of the same stage.
  std::vector<Handle<ShaderView>> shaders;

  /// Builds just this variant, in place of those that are listed.
  std::optional<std::string> keywords;

  /// By default it is made from the shaders' reflection.
  VkPipelineLayout layout = nullptr;

  /// By default it is built for Vulkan 1.3's dynamic rendering.
  VkRenderPass render_pass = nullptr;
  std::uint32_t subpass = 0;

  /// A VkFormat that replaces the first target's: the swapchain's, say.
  std::uint32_t color_format = 0;
};

/// It lasts until the next Update, and its Vulkan objects for the frames in flight after that.
struct Pipeline {
  VkPipeline pipeline = nullptr;
  VkPipelineLayout layout = nullptr;
  std::span<const VkDescriptorSetLayout> set_layouts;  ///< None if the game gave the layout.

  /// Of all its stages together. Each binding is visible to `stage_flags`, as are the push constants.
  std::span<const ShaderBinding> bindings;
  std::uint32_t push_constant_size = 0;
  std::uint32_t stage_flags = 0;
};

enum class PipelineSetId : std::uint32_t { kNone };

struct PipelineStats {
  std::uint32_t built = 0;  ///< Ever. Equal pipelines are built once, whichever sets they are in.
  std::uint32_t caches_taken = 0;
  std::vector<Error> caches_refused;  ///< Damaged, or from another device or driver. They cost only time.
};

/// Use it on one thread, and destroy it before the manager, with no frame in flight.
class PipelineLibrary {
 public:
  static Result<std::unique_ptr<PipelineLibrary>> Create(const Device& device,
                                                         const PipelineLibraryOptions& options = {});
  virtual ~PipelineLibrary() = default;

  virtual PipelineSetId Add(PipelineRequest request) = 0;
  virtual void Remove(PipelineSetId set) = 0;

  /// Once a frame, after `AssetManager::Update`. Starts the builds of sets that have loaded or reloaded, and
  /// swaps in each set that is whole. Never waits, and allocates only to start a build.
  virtual void Update() = 0;

  /// Whether any set is loading or being built. For a loading screen.
  virtual bool IsBusy() const = 0;

  /// Never builds or allocates. Null until the set is built, and for a variant that it does not have.
  /// `keywords` are added to the request's.
  virtual const Pipeline* Find(PipelineSetId set, std::string_view keywords = {}) const = 0;

  /// Why its last build failed. Any earlier one stays in use.
  virtual std::optional<Error> GetError(PipelineSetId set) const = 0;

  virtual Status SaveCache() const = 0;
  virtual PipelineStats Stats() const = 0;
};

}  // namespace galley::vulkan
