#include "formats/blocks/astc_model.h"

namespace galley {
namespace {

/// Returns a channel's span times that of its guide, and the square of its guide's span.
std::array<int, 2> SpanProducts(const AstcLine& line, std::size_t channel) {
  const std::size_t guide = AstcEndpointModel::kGuides[channel];
  const int guide_span = line[1][guide] - line[0][guide];
  return {(line[1][channel] - line[0][channel]) * guide_span, guide_span * guide_span};
}

}  // namespace

std::optional<AstcBlock> FieldsOf(const AstcBlockBytes& bytes, int side) {
  const std::optional<AstcBlock> block = UnpackAstcBlock(bytes);
  if (!block || !FitsSide(*block, side)) return std::nullopt;
  AstcBlockBytes packed;
  PackAstcBlock(*block, packed);
  return packed == bytes ? block : std::nullopt;
}

AstcSource SolidSourceOf(const AstcBlockBytes& bytes) {
  for (const bool is_hdr : {false, true}) {
    AstcBlockBytes solid;
    PackSolidAstcBlock({}, is_hdr, solid);
    if (std::equal(solid.begin(), solid.begin() + 8, bytes.begin()))
      return is_hdr ? AstcSource::kSolidHdr : AstcSource::kSolid;
  }
  return AstcSource::kBytes;
}

AstcTileModel::AstcTileModel(const TileLayout& tile)
    : tables_(AstcBorderTables::For(tile.BlockSide())),
      columns_(tile.columns),
      rows_(2 * columns_ + 1, {BordersOf({128, 128, 128, 255})}),
      own_(&rows_.front()),
      left_(&rows_.back()),
      above_(left_),
      corner_(left_->borders.right[0]),
      weights_(tables_) {}

void AstcTileModel::Advance(const AstcBlockPlan& plan, const AstcBlockBytes& bytes) {
  if (plan.source == AstcSource::kLeft && column_ > 0) {
    *own_ = Left();
  } else if (plan.source == AstcSource::kAbove) {
    *own_ = Above();
  } else if (plan.source > AstcSource::kAboveLines) {
    KeepBytes(bytes);
  }
  if (plan.source == AstcSource::kFar) far_distance_ = plan.distance;
  own_->source = plan.source;
  for (std::size_t channel = 0; channel < recent_spans_.size(); ++channel) {
    const std::array<int, 2> products = SpanProducts(own_->borders.line, channel);
    for (std::size_t i = 0; i < 2; ++i)
      recent_spans_[channel][i] += products[i] - (recent_spans_[channel][i] >> 4);
  }

  corner_ = Above().borders.bottom[static_cast<std::size_t>(Side() - 1)];
  left_ = own_;
  if (++column_ == columns_) {
    column_ = 0;
    left_ = &rows_[row_start_];
    corner_ = left_->borders.bottom[0];
    row_start_ = columns_ - row_start_;
  }
  own_ = &rows_[row_start_ + column_];
  above_ = ++block_number_ < columns_ ? left_ : &rows_[columns_ - row_start_ + column_];
}

AstcEndpointContext AstcTileModel::EndpointContext() const {
  const AstcBorders& left = Left().borders;
  const AstcBorders& above = Above().borders;
  const auto last = static_cast<std::size_t>(Side() - 1);
  const std::size_t middle = last / 2;
  AstcEndpointContext context = {.earlier_values = Left().endpoints.data()};
  for (std::size_t channel = 0; channel < 4; ++channel) {
    context.border[channel] = (left.right[middle][channel] + left.right[last][channel] +
                               above.bottom[middle][channel] + above.bottom[last][channel]) /
                              (4 * 64 / kAstcColorParts);
    for (std::size_t end = 0; end < 2; ++end)
      context.line[end][channel] =
          (left.line[end][channel] + above.line[end][channel]) * (kAstcColorParts / 2);
  }
  for (const std::size_t channel : {0U, 1U, 3U}) {
    // Where no line says otherwise, colours change together, and alpha does not change with them.
    constexpr int kPrior = 9;
    constexpr int kRecentShare = 6;  // In 64ths.
    const std::array<int, 2> of_left = SpanProducts(left.line, channel);
    const std::array<int, 2> of_above = SpanProducts(above.line, channel);
    const int together = of_left[0] + of_above[0] + (recent_spans_[channel][0] * kRecentShare >> 6) +
                         (channel < 3 ? kPrior : 0);
    const int alone = of_left[1] + of_above[1] + (recent_spans_[channel][1] * kRecentShare >> 6) + kPrior;
    context.slopes[channel] = std::clamp(together * 64 / alone, -128, 128);
  }
  for (std::size_t place = 0; place < context.misses.size(); ++place)
    context.misses[place] = Left().endpoint_misses[place] + Above().endpoint_misses[place];
  return context;
}

void AstcTileModel::KeepFields(const AstcBlock& block, const AstcWeightMode& mode, const AstcLines& lines) {
  tables_.FindBorders(block, mode, lines, own_->borders);
  own_->subsets = block.subsets;
  own_->partition = block.partition;
  own_->endpoint_modes = block.endpoint_modes;
  own_->endpoints = block.endpoints;
  own_->weight_range = mode.range;
}

void AstcTileModel::KeepBytes(const AstcBlockBytes& bytes) {
  *own_ = Left();
  const std::optional<AstcBlock> block = UnpackAstcBlock(bytes);
  if (block && FitsSide(*block, Side())) {
    KeepFields(*block, WeightModeOfLegal(*block), LinesOf(*block));
  } else {
    // The block is solid, or else it is illegal and any colour will do.
    own_->borders = BordersOf(SolidColorOf(bytes));
  }
}

}  // namespace galley
