// A cooker turns an asset's canonical data and its settings into the bytes that a game loads.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "galley/block_grid.h"
#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"
#include "galley/sliced_bytes.h"

namespace galley {

/// What `Cooker::Plan` may go by.
struct PlanInput {
  std::string_view source;  ///< The source's path in the project.
  std::string_view name;    ///< The asset's name within its source. It is empty for the main asset.
  Platform platform = Platform::kDesktop;  ///< The platform being cooked, or the base of a project's own.
  Quality quality = Quality::kNormal;      ///< The quality that the whole cook was asked for.

  /// The settings that galley.toml and the sidecar give this asset, out of those that the cooker declares.
  Settings chosen;

  /// What other assets request of this one. No two are the same, and their order is always the same.
  std::span<const Settings> requests;

  /// The settings that rules give to one variant alone, by the variant's name. They win over `chosen`. The
  /// pipeline plans once to learn the variants' names, and again with this filled in if a rule matches one.
  std::map<std::string, Settings, std::less<>> chosen_for_variants;

  /// The sorted paths of the other sources that `Cooker::SetOf` puts in the same set as `source`, or none if
  /// the set is too large. The asset is planned again when the list changes.
  std::span<const std::string> set;

  bool wants_origins = false;  ///< True if `galley info` is asking, so that `CookPlan::origins` is of use.
};

/// Says why a plan gives a setting a value that nobody chose for it.
struct SettingOrigin {
  std::string setting;
  std::string reason;       ///< A phrase such as "the materials that use it".
  std::string copied_from;  ///< In place of a reason, the name of the chosen setting that supplied the value.
};

/// One cook job.
struct CookPlan {
  /// The name of an extra sub-asset that this job makes from the same product. It is empty for the job that
  /// makes the asset itself.
  std::string variant;

  /// The job's settings, which are part of its key. Two platforms share the job if these are the same and it
  /// does not call `CookContext::GetPlatform`.
  Settings settings;

  /// The indices of the requests whose references resolve to this variant. The others get the asset itself.
  std::vector<std::size_t> serves;
  std::string reason;  ///< A sentence on the main thing that the plan inferred. It is kept with the result.
  std::vector<SettingOrigin> origins;

  /// Settings that the job needs only if its data turns out otherwise than the plan expects. They are part of
  /// its key only if it calls `CookContext::GetSpareSettings`.
  Settings spare_settings;
};

/// A built-in asset that stands in for a missing one.
struct Placeholder {
  std::string name;  ///< One name must always mean the same bytes.
  Bytes cooked;
};

/// The product of an asset that a cook reads. See `StepInfo::input_kinds`.
struct CookInput {
  Kind kind;
  ByteSpan product;

  /// For each of that asset's reference slots, the target's index in `CookContext::Inputs`. A slot has no
  /// index if its target is of another kind, is loaded on demand, or is a placeholder.
  std::vector<std::optional<std::size_t>> slots;
};

/// What a cooker reads its product through.
class CookContext : public JobContext {
 public:
  /// Returns the canonical data that the importer gave the asset. It lasts as long as the context.
  virtual ByteSpan Product() const = 0;

  /// Returns the platform being cooked, or the base of a project's own. Calling this puts the platform in the
  /// job's key, so the job runs once for desktop and once for mobile. To share more work, go by
  /// `PlanInput::platform` instead, and put only what differs in the job's settings.
  virtual Platform GetPlatform() const = 0;

  /// Returns `CookPlan::spare_settings`. Calling this puts them, and the platform, in the job's key.
  virtual Settings GetSpareSettings() const { return {}; }

  /// Records a setting that the job worked out from its data. `galley info` shows it in place of the plan's
  /// value, with `reason`, which is a phrase such as "its pixels are unit vectors".
  virtual void Settle(std::string_view /*setting*/, const SettingValue& /*value*/,
                      std::string_view /*reason*/) {}

  /// Returns the asset itself, followed by each asset that `StepInfo::input_kinds` reaches, once. The list is
  /// empty if the asset refers to nothing of those kinds.
  virtual std::span<const CookInput> Inputs() const { return {}; }

  /// Returns a part of the job that the store keeps by itself. `make` is called unless this cooker has made
  /// the part with this `name` and `key` before, so the key must hold everything that the part depends on.
  /// A part that is made is counted in reports as a job called `name`, unless that is empty. Warnings are not
  /// kept with a part.
  virtual Result<Bytes> RunPart(std::string_view /*name*/, ByteSpan /*key*/,
                                const std::function<Result<Bytes>()>& make) {
    return make();
  }

 private:
  ByteSpan MainInputInMemory() const override { return Product(); }
};

/// Defines one kind of asset. A cooker must keep no state, because one object serves every thread.
class Cooker {
 public:
  virtual ~Cooker() = default;

  virtual StepInfo Info() const = 0;

  /// Works out the cook jobs of one asset, and the settings of each. The first job must make the asset
  /// itself. This is called often, so it must be quick.
  virtual Result<std::vector<CookPlan>> Plan(const PlanInput& input) const {
    return std::vector<CookPlan>{{.settings = input.chosen}};
  }

  /// Returns a name that up to 64 sources in one folder share, such as the maps of one material, or nothing
  /// for a source in no set. It may depend only on the path, and must be quick. See `PlanInput::set`.
  virtual std::string SetOf(std::string_view /*source*/) const { return {}; }

  /// Returns the bytes that a game loads.
  virtual Result<Bytes> Cook(CookContext& context) const = 0;

  /// Returns true if an asset with this `ImportedAsset::cook_memory` cooks in under a millisecond, which is
  /// sooner than a shared cache could answer.
  virtual bool IsQuick(ByteSize /*cook_memory*/) const { return false; }

  /// Returns true if a job with these settings runs an installed program. Such a job is never sent to a farm,
  /// whose machines may lack the program.
  virtual bool RunsOutsideProgram(const Settings& /*settings*/) const { return false; }

  /// For a kind that streams, returns where each level of detail ends in the cooked bytes, coarsest first.
  /// There may be up to kMaxSlices, and the last must end where the bytes do. The kind's view then opens on
  /// SlicedBytes.
  virtual std::vector<SliceInfo> Slices(ByteSpan /*cooked*/) const { return {}; }

  /// Returns where the cooked bytes hold GPU blocks, so that `galley pack` can compress those better. The
  /// grids must be in order, and none may overlap another or cross the end of a slice. Any that does is
  /// packed as plain bytes.
  virtual std::vector<BlockGrid> Blocks(ByteSpan /*cooked*/) const { return {}; }

  /// Returns a few bytes for the manifest to carry. A game reads them with `AssetHandle::Summary`, before the
  /// asset itself has loaded.
  virtual Bytes Summarize(ByteSpan /*cooked*/) const { return {}; }

  /// Returns the asset that a reference gets when its target is missing. If there is none, the asset that
  /// makes the reference fails.
  virtual std::optional<Placeholder> MakePlaceholder(const Settings& /*request*/) const {
    return std::nullopt;
  }

  /// `MakePreview` returns a small PNG of a cooked asset, for an editor or the dashboard to show. It is
  /// called only if `HasPreviews` returns true.
  virtual bool HasPreviews() const { return false; }
  virtual Result<Bytes> MakePreview(ByteSpan /*cooked*/) const {
    return Error{ErrorCode::kUnsupported, "it has no preview"};
  }
};

}  // namespace galley
