// Builds Vulkan pipelines from cooked `.pipeline` files before they are needed and off the game's thread, and
// builds them again when their assets reload. Link galley::vulkan. The manual is docs/vulkan.md.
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
  /// The UTF-8 path of a pipeline cache, which `Create` reads and `SaveCache` writes. Leave it empty to have
  /// no file.
  std::string cache_file;

  /// The contents of files that `SaveCache` wrote on other machines. They need stay valid only during
  /// `Create`.
  std::vector<ByteSpan> shipped_caches;

  std::uint32_t frames_in_flight = 3;  ///< How many calls of `Update` a replaced pipeline is kept for.
  unsigned threads = 1;                ///< The number of threads that build pipelines. At least one is used.

  /// If set, builds run here, and the library starts no threads. It must outlive the library.
  JobSystem* job_system = nullptr;
};

/// Describes one set of pipelines: those of one `.pipeline` file, for one use.
struct PipelineRequest {
  Handle<PipelineView> list;  ///< The `.pipeline` asset. It need not be ready yet.

  /// Shaders, such as a material's, that each replace the list's own shader of the same stage.
  std::vector<Handle<ShaderView>> shaders;

  /// If set, only this variant is built, instead of the variants that the list names.
  std::optional<std::string> keywords;

  /// A layout that the game owns. If it is null, a layout is made from the shaders' reflection.
  VkPipelineLayout layout = nullptr;

  /// A render pass that the game owns. If it is null, the pipelines are built for Vulkan 1.3's dynamic
  /// rendering.
  VkRenderPass render_pass = nullptr;
  std::uint32_t subpass = 0;

  /// If not zero, a VkFormat that replaces the format of the first colour target, such as the swapchain's.
  std::uint32_t color_format = 0;
};

/// One built pipeline, which the library owns. This struct stays valid until the next `Update` or `Remove`.
/// Its Vulkan objects stay valid for the frames in flight after that.
struct Pipeline {
  VkPipeline pipeline = nullptr;
  VkPipelineLayout layout = nullptr;
  std::span<const VkDescriptorSetLayout> set_layouts;  ///< Empty if the game gave the layout.

  /// The bindings of all stages together. Each is visible to all of `stage_flags`, and so are the push
  /// constants.
  std::span<const ShaderBinding> bindings;
  std::uint32_t push_constant_size = 0;
  std::uint32_t stage_flags = 0;
};

/// Identifies a set that `PipelineLibrary::Add` made. An id is never used again for another set.
enum class PipelineSetId : std::uint32_t { kNone };

struct PipelineStats {
  /// How many pipelines have ever been built. Sets that need equal ones share them.
  std::uint32_t built = 0;

  std::uint32_t caches_taken = 0;  ///< How many caches `Create` accepted.

  /// Why each other cache was refused: it was damaged, or from another device or driver. That only makes
  /// builds slower.
  std::vector<Error> caches_refused;
};

/// Owns sets of pipelines. Use it on one thread. Destroy it before the AssetManager, and with no frame in
/// flight.
class PipelineLibrary {
 public:
  /// Reads the caches, which may wait for the disk, and starts the threads.
  static Result<std::unique_ptr<PipelineLibrary>> Create(const Device& device,
                                                         const PipelineLibraryOptions& options = {});
  virtual ~PipelineLibrary() = default;

  /// Adds a set, and returns at once. The set holds the request's handles. `Update` starts to build it once
  /// they are ready.
  virtual PipelineSetId Add(PipelineRequest request) = 0;

  /// Removes a set. Its Vulkan objects are destroyed after the frames in flight. An unknown id is ignored.
  virtual void Remove(PipelineSetId set) = 0;

  /// Call this once a frame, after `AssetManager::Update`. It starts to build each set whose assets have
  /// loaded or reloaded, and puts a set into use once all of its pipelines are built. It never waits for a
  /// build, and allocates only to start one, replace one or report an error.
  virtual void Update() = 0;

  /// Returns whether any set is still loading or being built. A loading screen can wait for this to be false.
  virtual bool IsBusy() const = 0;

  /// Returns the set's pipeline for the request's keywords with `keywords` applied on top. Returns null until
  /// the set is built, and for a variant or a set that does not exist. It never builds or allocates.
  virtual const Pipeline* Find(PipelineSetId set, std::string_view keywords = {}) const = 0;

  /// Says why the set's last build failed, if it did. The set's earlier pipelines then stay in use. For an
  /// unknown id, the error is `kNotFound`.
  virtual std::optional<Error> GetError(PipelineSetId set) const = 0;

  /// Writes the driver's pipeline cache to `cache_file`, and waits for the disk. Fails if no file was named.
  virtual Status SaveCache() const = 0;
  virtual PipelineStats Stats() const = 0;
};

}  // namespace galley::vulkan
