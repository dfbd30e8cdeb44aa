// Fits one candidate to a vector of blocks, for the least error plus the price of its bits. The candidate
// runs through the pak codec's own model, with a coder that chooses each symbol instead of writing it.

/// The pixels of a vector of blocks, by channel in the codec's order.
struct SourceBlocks {
  Floats values[4][16];
  Floats tolerance;  ///< The squared error that is worth one bit.
  Mask is_opaque;
  Mask has_even_alpha;
};

GALLEY_LANES_INLINE Floats RoughLog2(const Floats& a) {
  return ToFloats(AsInts(a) - std::bit_cast<int>(1.0F)) * (1.0F / (1 << 23));
}

/// Chooses each symbol from the nearest value to the one that is wanted, and the next value towards the mean.
class ChoosingCoder {
 public:
  using Local = ChoosingCoder&;

  GALLEY_LANES_INLINE Floats Code(const Symbol& symbol) {
    const int part = symbol.subset_or_plane;
    const int item = symbol.channel_or_pixel;
    Floats wanted = symbol.wanted;
    Floats stiffness;
    if (symbol.kind == Symbol::Kind::kWeight) {
      stiffness = weight_stiffness[part][item];
    } else if (symbol.kind == Symbol::Kind::kSpan) {
      stiffness = span_stiffness[part][item] * symbol.unit * symbol.unit;
    } else {
      // The low end makes up for the error in the span, so that the mean of the pixels stays where it is.
      wanted = wanted + span_error_ * pivots[part][item] / symbol.unit;
      stiffness = low_stiffness[part][item] * symbol.unit * symbol.unit;
    }
    const Odds& odds = symbol.odds;
    const Floats nearest = Round(Clamp(Select(symbol.coded, wanted, 0.0F), 0.0F, odds.last));
    const Floats likeliest = Floor(Clamp(odds.mean, 0.0F, odds.last));
    const Floats other = Clamp(likeliest, nearest - 1.0F, nearest + 1.0F);
    const Floats nearest_bits = BitsOf(odds, nearest);
    const Floats other_bits = BitsOf(odds, other);
    const Floats added_error = (other - nearest) * ((other + nearest) - (wanted + wanted)) * stiffness;
    const Mask takes_other = added_error < nearest_bits - other_bits;
    bits = Select(symbol.coded, bits + Select(takes_other, other_bits, nearest_bits), bits);
    const Floats chosen = Select(takes_other, other, nearest);
    if (symbol.kind == Symbol::Kind::kSpan) span_error_ = (wanted - chosen) * symbol.unit;
    return chosen;
  }

  Floats bits;

  /// A stiffness is what the square of a change costs, counted in bits.
  Floats span_stiffness[3][4];  ///< By subset and channel.
  Floats low_stiffness[3][4];
  Floats pivots[3][4];             ///< The mean share of the line's pixels.
  Floats weight_stiffness[2][16];  ///< By plane and pixel.

 private:
  /// A value with no slots costs the escape and a byte.
  GALLEY_LANES_INLINE static Floats BitsOf(const Odds& odds, const Floats& value) {
    return Floats(float{kSlotBits}) - RoughLog2(ToFloats(odds.SlotsOf(value).count) + 1.0F / 256);
  }

  Floats span_error_;
};

/// This stiffness holds a symbol at the value that is wanted.
inline constexpr float kRigid = 1e9F;

GALLEY_LANES_INLINE Mask IsExtreme(const Floats& alpha) {
  return Floats(127.0F) < Abs(alpha - 127.5F);
}

GALLEY_LANES_INLINE Floats PickBySubset(const Shapes& shapes, int pixel, const Floats (&by_subset)[3]) {
  if (shapes.subsets == 1) return by_subset[0];
  return shapes.subsets == 2 ? SubsetPicker<2>(shapes, pixel)(by_subset)
                             : SubsetPicker<3>(shapes, pixel)(by_subset);
}

/// Sets the endpoints of `blocks` to the least-squares lines for its weights, in codes that are not whole,
/// and tells `coder` what moving them costs. The planes that are `pinned` keep their endpoints.
GALLEY_NEVER_INLINE void SolveEndpoints(const Shapes& shapes, const SourceBlocks& source,
                                        const Mask (&pinned)[2], LineBlocks& blocks, ChoosingCoder& coder) {
  const Floats per_tolerance = Floats(1.0F) / source.tolerance;
  for (int plane = 0; plane < shapes.planes; ++plane) {
    const Floats step = Floats(1.0F) / Max(shapes.last_weight[plane], 1.0F);
    for (int s = 0; s < (plane == 0 ? shapes.subsets : 1); ++s) {
      const Ints members = plane == 0 ? shapes.members[s] : Ints(0xffff);
      Floats count = 1e-6F;
      Floats sum = 0.0F;
      Floats squares = 0.0F;
      Floats shares[16];
      Floats presence[16];
      for (int i = 0; i < 16; ++i) {
        presence[i] = Select(Overlap(members, 1 << i), Floats(1.0F), 0.0F);
        shares[i] = blocks.weights[plane][i] * step * presence[i];
        count = count + presence[i];
        sum = sum + shares[i];
        squares = squares + shares[i] * shares[i];
      }
      const Floats per_pixel = Floats(1.0F) / count;
      const Floats pivot = sum * per_pixel;
      const Floats spread = squares - sum * pivot;
      const Floats per_spread = Select(Floats(1e-3F) < spread, Floats(1.0F) / Max(spread, 1e-3F), 0.0F);
      for (int c = 0; c < shapes.channels; ++c) {
        const Mask lanes = shapes.IsOnPlane(plane, c);
        if (!Any(lanes)) continue;
        Floats total = 0.0F;
        Floats product = 0.0F;
        for (int i = 0; i < 16; ++i) {
          total = total + source.values[c][i] * presence[i];
          product = product + source.values[c][i] * shares[i];
        }
        const Floats span = (product - total * pivot) * per_spread;
        const Floats start = total * per_pixel - span * pivot;
        const Floats to_code = shapes.last_code[c] * (1.0F / 255);
        const Mask moves = Without(lanes, pinned[plane]);
        blocks.low[s][c] = Select(moves, Clamp(start, 0.0F, 255.0F) * to_code, blocks.low[s][c]);
        blocks.high[s][c] = Select(moves, Clamp(start + span, 0.0F, 255.0F) * to_code, blocks.high[s][c]);
        coder.pivots[s][c] = Select(lanes, pivot, coder.pivots[s][c]);
        coder.span_stiffness[s][c] =
            Select(lanes, Select(moves, (spread + 0.1F) * per_tolerance, kRigid), coder.span_stiffness[s][c]);
        coder.low_stiffness[s][c] =
            Select(lanes, Select(moves, count * per_tolerance, kRigid), coder.low_stiffness[s][c]);
      }
    }
  }
}

/// Sets the weights of `blocks` to where the pixels fall on the lines, in steps that are not whole, and tells
/// `coder` what moving them costs. The planes that are `pinned` keep their weights.
GALLEY_NEVER_INLINE void SolveWeights(const Shapes& shapes, const Lines& lines, const SourceBlocks& source,
                                      const Mask (&pinned)[2], LineBlocks& blocks, ChoosingCoder& coder) {
  for (int plane = 0; plane < shapes.planes; ++plane) {
    const Floats steps = Max(shapes.last_weight[plane], 1.0F);
    Floats directions[4][3];
    Floats origins[3];
    Floats stiffness[3];
    for (int s = 0; s < shapes.subsets; ++s) {
      Floats length = 0.0F;
      for (int c = 0; c < shapes.channels; ++c) {
        directions[c][s] = Select(shapes.IsOnPlane(plane, c), lines.span[c][s], 0.0F);
        length = length + directions[c][s] * directions[c][s];
      }
      const Floats scale = steps / Max(length, 0.5F);
      origins[s] = 0.0F;
      for (int c = 0; c < shapes.channels; ++c) {
        directions[c][s] = directions[c][s] * scale;
        origins[s] = origins[s] - lines.start[c][s] * directions[c][s];
      }
      // In BC1 to BC5 a line of no length changes the block's form, and then only the weight 0 keeps its
      // meaning.
      stiffness[s] =
          Select(pinned[plane] | (length < 0.5F), kRigid, length / (steps * steps * source.tolerance));
    }
    for (int i = 0; i < 16; ++i) {
      Floats weight = PickBySubset(shapes, i, origins);
      for (int c = 0; c < shapes.channels; ++c)
        weight = weight + source.values[c][i] * PickBySubset(shapes, i, directions[c]);
      blocks.weights[plane][i] = Select(pinned[plane], blocks.weights[plane][i], weight);
      // Alpha that is 0 or 255 takes the nearest weight, whatever that costs.
      const Mask is_extreme = plane == 1 && shapes.channels == 4
                                  ? shapes.on_second_plane[3] & IsExtreme(source.values[3][i])
                                  : AllLanes(false);
      coder.weight_stiffness[plane][i] = Select(is_extreme, kRigid, PickBySubset(shapes, i, stiffness));
    }
  }
}

/// Returns how much the blocks' errors show, in units of squared error.
GALLEY_NEVER_INLINE Floats MeasureError(const Shapes& shapes, const Lines& lines, const LineBlocks& blocks,
                                        const SourceBlocks& source) {
  // Alpha that is 0 or 255 decides what is drawn at all.
  constexpr float kExtremeAlphaWeight = 4;

  Floats shares[2][16];
  for (int plane = 0; plane < shapes.planes; ++plane) {
    const WeightScale scale(shapes, lines, plane);
    for (int i = 0; i < 16; ++i) {
      shares[plane][i] = scale.StepsOf(blocks.weights[plane][i]) * scale.Step();
      if (shapes.encoding == BlockEncoding::kBc7)
        shares[plane][i] = Round(shares[plane][i] * 64.0F) * (1.0F / 64);
    }
  }
  Floats error = 0.0F;
  for (int c = 0; c < shapes.channels; ++c) {
    Floats sum = 0.0F;
    Floats squares = 0.0F;
    for (int i = 0; i < 16; ++i) {
      const Floats share = Select(shapes.on_second_plane[c], shares[shapes.planes - 1][i], shares[0][i]);
      const Floats& wanted = source.values[c][i];
      const Floats value =
          PickBySubset(shapes, i, lines.start[c]) + PickBySubset(shapes, i, lines.span[c]) * share;
      // BC7 rounds, with halves going up. In the other formats, each GPU interpolates at a precision of its
      // own.
      const Floats miss =
          (shapes.encoding == BlockEncoding::kBc7 ? Round(value + 1.0F / 128) : value) - wanted;
      sum = sum + miss;
      squares =
          squares + (c == 3 ? Select(IsExtreme(wanted), miss * kExtremeAlphaWeight, miss) : miss) * miss;
    }
    // A block that is all opaque or all clear stays so.
    if (c == 3)
      squares = Select(source.has_even_alpha & IsExtreme(source.values[3][0]), squares * 1e6F, squares);
    error = error + squares + sum * sum * (kMeanErrorWeight / 16);
  }
  return error;
}
