#include "pipeline/graph/product_reads.h"

#include "pipeline/graph/linker.h"

#include <algorithm>

namespace galley {
namespace {

/// The live versions of other sources' assets, reading each record once.
class LiveAssets {
 public:
  struct Found {
    const SourceEntry* owner = nullptr;
    const AssetRecord* asset = nullptr;  ///< Null if there is none, or its product cannot be had.
    bool product_is_source = false;

    Hash Answer() const { return asset == nullptr ? Hash{} : ProductAnswer(*asset); }

    /// All that a cook learns of an asset whose kind it does not read.
    Hash KindAnswer() const { return asset == nullptr ? Hash{} : HashOfPacked(asset->kind); }
  };

  explicit LiveAssets(Project& project) : project_(project) {}

  Found Find(AssetId id) {
    SourceEntry* owner = project_.sub_assets.FindOwner(project_.registry, id);
    if (owner == nullptr) return {};
    const auto [known, is_new] = records_.try_emplace(owner);
    if (is_new) known->second = project_.registry.ShareRecord(*owner);
    const AssetRecord* asset = known->second->live_assets.Find(id);
    if (asset == nullptr || asset->product.IsZero()) return {owner};
    // The file that a last good version came from is gone.
    const bool is_source = asset->product == known->second->live.content;
    return {owner, is_source && owner->failed ? nullptr : asset, is_source};
  }

 private:
  Project& project_;
  std::unordered_map<const SourceEntry*, SharedRecord> records_;
};

const std::vector<Kind>& InputKindsOf(const Project& project, const Kind& kind) {
  static const std::vector<Kind> none;
  const Registered<Cooker>* cooker = project.steps.CookerFor(kind);
  return cooker != nullptr ? cooker->info.input_kinds : none;
}

/// Most materials name no shader, and so wait for nothing.
bool HasInputs(const Project& project, const AssetDraft& draft) {
  if (draft.references.empty()) return false;
  const std::vector<Kind>& kinds = InputKindsOf(project, draft.kind);
  return !kinds.empty() && std::ranges::any_of(draft.references, [&](const Reference& reference) {
    return reference.kind == Kind() || std::ranges::count(kinds, reference.kind) > 0;
  });
}

/// Breadth first and by slot, so that no id or path shapes the order.
class InputWalk {
 public:
  InputWalk(LiveAssets& live, const SourceEntry& entry, const SourceRecord& record, const DraftIndex& drafts,
            const SourceLinks& links, const std::vector<Kind>& kinds, std::map<AssetId, Hash>& answers)
      : live_(live),
        entry_(entry),
        record_(record),
        drafts_(drafts),
        links_(links),
        kinds_(kinds),
        answers_(answers) {}

  std::vector<PlannedInput> From(std::size_t draft) {
    AddDraft(draft);
    for (std::size_t next = 0; next < inputs_.size(); ++next) {
      const Node node = nodes_[next];
      std::vector<std::optional<std::size_t>> slots =
          node.asset != nullptr ? SlotsOf(*node.asset) : SlotsOfDraft(node.draft);
      inputs_[next].slots = std::move(slots);
    }
    return std::move(inputs_);
  }

 private:
  /// Another source's asset, or else a draft of this one.
  struct Node {
    const AssetRecord* asset = nullptr;
    std::size_t draft = 0;
  };

  bool IsWanted(const Kind& kind) const { return std::ranges::count(kinds_, kind) > 0; }

  std::size_t AddDraft(std::size_t index) {
    const auto [known, is_new] = of_draft_.emplace(index, inputs_.size());
    const AssetDraft& draft = record_.import.assets[index];
    if (!is_new) return known->second;
    inputs_.push_back({draft.kind, draft.product, {}, *entry_.path, draft.product == record_.content});
    nodes_.push_back({nullptr, index});
    return known->second;
  }

  std::optional<std::size_t> Follow(AssetId id) {
    const auto [known, is_new] = of_id_.try_emplace(id);
    if (!is_new) return known->second;
    const LiveAssets::Found found = live_.Find(id);
    if (found.owner == &entry_) return std::nullopt;
    if (found.asset == nullptr || !IsWanted(found.asset->kind)) {
      // Another of the source's cooks may read it whole.
      answers_.emplace(id, found.KindAnswer());
      return std::nullopt;
    }
    answers_[id] = found.Answer();
    known->second = inputs_.size();
    inputs_.push_back(
        {found.asset->kind, found.asset->product, {}, *found.owner->path, found.product_is_source});
    nodes_.push_back({found.asset});
    return known->second;
  }

  std::vector<std::optional<std::size_t>> SlotsOf(const AssetRecord& asset) {
    std::vector<std::optional<std::size_t>> slots(asset.dependencies.size());
    for (std::size_t slot = 0; slot + asset.on_demand_count < slots.size(); ++slot)
      slots[slot] = Follow(asset.dependencies[slot]);
    return slots;
  }

  std::vector<std::optional<std::size_t>> SlotsOfDraft(std::size_t draft) {
    const std::vector<Reference>& references = record_.import.assets[draft].references;
    std::vector<std::optional<std::size_t>> slots(references.size());
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      const Reference& reference = references[slot];
      if (reference.use == ReferenceUse::kOnDemand) continue;
      if (const AssetId id = links_.slots[draft][slot]; !id.IsNil()) {
        slots[slot] = Follow(id);
      } else if (IsWanted(reference.kind)) {
        slots[slot] = AddDraft(drafts_.FindWithinSource(reference).value());
      }
    }
    return slots;
  }

  LiveAssets& live_;
  const SourceEntry& entry_;
  const SourceRecord& record_;
  const DraftIndex& drafts_;
  const SourceLinks& links_;
  const std::vector<Kind>& kinds_;
  std::map<AssetId, Hash>& answers_;
  std::vector<PlannedInput> inputs_;
  std::vector<Node> nodes_;
  std::unordered_map<std::size_t, std::size_t> of_draft_;
  std::unordered_map<AssetId, std::optional<std::size_t>> of_id_;
};

}  // namespace

Hash ProductAnswer(const AssetRecord& asset) {
  return HashOfPacked(asset.kind, asset.product, asset.dependencies, asset.on_demand_count);
}

bool ReadsProducts(const Project& project, const ImportResult& import) {
  return std::ranges::any_of(import.assets,
                             [&](const AssetDraft& draft) { return HasInputs(project, draft); });
}

std::vector<std::vector<PlannedInput>> PlanInputs(Project& project, const SourceEntry& entry,
                                                  SourceRecord& record, const SourceLinks& links) {
  project.AssertLocked();
  LiveAssets live(project);
  const DraftIndex drafts(record.import);
  std::map<AssetId, Hash> answers;
  std::vector<std::vector<PlannedInput>> inputs(record.import.assets.size());
  for (std::size_t draft = 0; draft < inputs.size(); ++draft) {
    const std::vector<Kind>& kinds = InputKindsOf(project, record.import.assets[draft].kind);
    if (HasInputs(project, record.import.assets[draft]))
      inputs[draft] = InputWalk(live, entry, record, drafts, links, kinds, answers).From(draft);
  }
  record.product_reads.clear();
  for (const auto& [id, answer] : answers) record.product_reads.push_back({id, answer});
  return inputs;
}

Hash DigestOf(std::span<const PlannedInput> inputs) {
  Packer packer;
  for (const PlannedInput& input : inputs) packer(input.kind, input.product, input.slots);
  return Hash::Of(packer.Writer().View());
}

std::optional<std::string> FindChangedProduct(Project& project, std::span<const ProductRead> reads) {
  project.AssertLocked();
  LiveAssets live(project);
  for (const ProductRead& read : reads) {
    const LiveAssets::Found found = live.Find(read.id);
    if (found.Answer() != read.answer && found.KindAnswer() != read.answer)
      return found.owner != nullptr ? '"' + found.owner->path->Text() + '"' : "asset:" + read.id.ToString();
  }
  return std::nullopt;
}

}  // namespace galley
