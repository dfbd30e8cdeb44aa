// Cook: from an asset's canonical data, settings and a platform to the bytes that a game loads.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"
#include "galley/sliced_bytes.h"

namespace galley {

struct PlanInput {
  std::string_view source;  ///< The source's path in the project.
  std::string_view name;    ///< The asset's name within its source. Empty for the main asset.
  Platform platform = Platform::kDesktop;
  Quality quality = Quality::kNormal;  ///< Of the whole cook.
  Settings chosen;                     ///< From globs and the sidecar: only those that the cooker declares.
  std::span<const Settings> requests;  ///< From all that refers to the asset: distinct, and in a fixed order.
};

/// One cook job.
struct CookPlan {
  std::string variant;  ///< Empty for the asset itself. Otherwise it names an extra sub-asset.
  Settings settings;    ///< All that the job may depend on besides the product and the platform.
  std::vector<std::size_t>
      serves;          ///< The requests that resolve to this variant. Others get the asset itself.
  std::string reason;  ///< Where an inferred setting came from, for `galley info`.
};

/// A built-in asset that stands in for a missing one.
struct Placeholder {
  std::string name;  ///< The same name must always mean the same bytes.
  Bytes cooked;
};

struct CookInput {
  Kind kind;
  ByteSpan product;

  /// For each of its reference slots, the index of that input. Nothing for a target that is of another kind,
  /// is on demand, or is a placeholder.
  std::vector<std::optional<std::size_t>> slots;
};

class CookContext : public JobContext {
 public:
  virtual ByteSpan Product() const = 0;
  virtual Platform GetPlatform() const = 0;

  /// The asset itself, then each that `StepInfo::input_kinds` reaches, once. Empty if it refers to none of
  /// those kinds.
  virtual std::span<const CookInput> Inputs() const { return {}; }

  /// A piece of the job that the store keeps by itself, and that counts as a job called `name`. `make` runs
  /// unless this cooker has made that piece before, so `key` must hold all that it depends on. Its warnings
  /// are not kept.
  virtual Result<Bytes> RunPart(std::string_view /*name*/, ByteSpan /*key*/,
                                const std::function<Result<Bytes>()>& make) {
    return make();
  }

  // galley-worker has only galley's own steps, so what follows is for those alone, and may change.

  /// Has `galley-worker` do this cooker's task on `input`, with the job's settings and under its limits.
  virtual Result<Bytes> RunInWorker(ByteSpan /*input*/) {
    return Error{ErrorCode::kUnsupported, "there is no worker here"};
  }
};

/// Defines one kind of asset. Stateless: one object serves every thread.
class Cooker {
 public:
  virtual ~Cooker() = default;

  virtual StepInfo Info() const = 0;

  /// Works out effective settings. The first plan is the asset itself. Called often, so it must be quick.
  virtual Result<std::vector<CookPlan>> Plan(const PlanInput& input) const {
    return std::vector<CookPlan>{{.settings = input.chosen}};
  }

  virtual Result<Bytes> Cook(CookContext& context) const = 0;

  /// As `Importer::IsQuick`, going by `ImportedAsset::cook_memory`.
  virtual bool IsQuick(ByteSize /*cook_memory*/) const { return false; }

  /// Such a job is never sent to a farm, whose machines may lack the program.
  virtual bool RunsOutsideProgram(const Settings& /*settings*/) const { return false; }

  /// For a kind that streams: where its levels of detail end in the cooked bytes, coarsest first. At most
  /// kMaxSlices, and the last ends with the bytes. Its view then opens on SlicedBytes.
  virtual std::vector<SliceInfo> Slices(ByteSpan /*cooked*/) const { return {}; }

  /// A few bytes that the manifest carries, so that a game has them before the asset: `AssetHandle::Summary`.
  virtual Bytes Summarize(ByteSpan /*cooked*/) const { return {}; }

  /// What a reference gets when its target is missing. With none, the asset that makes the reference fails.
  virtual std::optional<Placeholder> MakePlaceholder(const Settings& /*request*/) const {
    return std::nullopt;
  }

  /// A small PNG of a cooked asset, for an editor to show. Only called if HasPreviews.
  virtual bool HasPreviews() const { return false; }
  virtual Result<Bytes> MakePreview(ByteSpan /*cooked*/) const {
    return Error{ErrorCode::kUnsupported, "it has no preview"};
  }
};

}  // namespace galley
