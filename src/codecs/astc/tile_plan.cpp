#include "codecs/astc/tile_plan.h"

namespace galley {
namespace {

/// A trial that finds the greatest coarseness at which a block's endpoints can be coded.
struct CoarsenessFinder {
  static constexpr AstcCoderRole kRole = AstcCoderRole::kTrial;

  void Take(AstcSlots) {}

  int ChooseEndpoint(const AstcEndpointOdds& odds, const AstcEndpointSymbol&, int number) {
    if (number > 0 && number < odds.Last()) differences |= static_cast<unsigned>(number - odds.Likeliest());
    return number;
  }

  /// The trial ends before the weights.
  static bool AcceptsLines(const AstcBlockPlan&, const AstcLines&) { return false; }
  static int ChooseWeight(const AstcWeightOdds&, std::size_t, int rank) { return rank; }

  unsigned differences = 1U << kMostAstcCoarseness;
};

bool HasLinesOf(const AstcBlock& block, const AstcNeighbor& neighbor) {
  if (block.subsets != neighbor.subsets || (block.subsets > 1 && block.partition != neighbor.partition))
    return false;
  int count = 0;
  for (std::size_t subset = 0; subset < block.subsets; ++subset) {
    if (block.endpoint_modes[subset] != neighbor.endpoint_modes[subset]) return false;
    count += ValueCountOf(block.endpoint_modes[subset]);
  }
  return std::equal(block.endpoints.begin(), block.endpoints.begin() + count, neighbor.endpoints.begin());
}

}  // namespace

AstcBlockPlan PlanAstcCopy(const AstcTileModel& model, std::size_t distance) {
  assert(distance > 0 && distance < kTileSide * kTileSide);
  AstcBlockPlan plan = {.distance = static_cast<std::uint16_t>(distance)};
  for (const AstcSource source :
       {AstcSource::kLeft, AstcSource::kAbove, AstcSource::kSameDistance, AstcSource::kFar}) {
    plan.source = source;
    if (model.DistanceOf(plan) == distance) break;
  }
  return plan;
}

AstcBlockPlan PlanAstcFields(const AstcBlock& fields) {
  AstcBlockPlan plan = {.fields = fields};
  const std::uint8_t* values = fields.endpoints.data();
  for (std::size_t subset = 0; subset < fields.subsets; ++subset) {
    plan.is_contracted[subset] = IsContracted(fields.endpoint_modes[subset], values);
    values += ValueCountOf(fields.endpoint_modes[subset]);
  }
  return plan;
}

AstcBlockPlan PlanAstcBlock(AstcTileModel& model, const AstcBlockBytes& bytes, std::size_t distance) {
  const AstcSource solid_source = SolidSourceOf(bytes);
  if (distance > 0) {
    // A new distance takes about two bytes, which is more than most solid blocks take.
    const AstcBlockPlan copy = PlanAstcCopy(model, distance);
    if (copy.source != AstcSource::kFar || solid_source != AstcSource::kSolid) return copy;
  }
  const std::optional<AstcBlock> fields = FieldsOf(bytes, model.Side());
  if (!fields) return {.source = solid_source, .bytes = bytes};

  AstcBlockPlan plan = PlanAstcFields(*fields);
  if (HasLinesOf(*fields, model.Left())) {
    plan.source = AstcSource::kLeftLines;
  } else if (HasLinesOf(*fields, model.Above())) {
    plan.source = AstcSource::kAboveLines;
  } else {
    CoarsenessFinder finder;
    static_cast<void>(model.Code(finder, plan));
    plan.coarseness = static_cast<std::uint8_t>(std::countr_zero(finder.differences));
  }
  return plan;
}

}  // namespace galley
