// Predicts and codes the weights of a vector of blocks.
//
// A weight means nothing without its line, so the model predicts pixels. It projects the lines and the pixels
// that border the block on one axis, which is the direction that the plane's lines share. Each pixel is then
// predicted on that axis from those to its left and above, whichever block or subset they are in, and its
// line turns the prediction into a weight. The filter's taps adapt from block to block by least mean squares.

/// The pixels go by diagonals, within which none depends on another.
inline constexpr std::uint8_t kPixelOrder[16] = {0, 1, 4, 2, 5, 8, 3, 6, 9, 12, 7, 10, 13, 11, 14, 15};

/// The pixels from which the filter learns.
inline constexpr int kLessonPixels[4] = {5, 10, 13, 7};

/// Returns a pixel's place in an array of five by five, whose first row and column are the border.
constexpr int PlaceOf(int pixel) {
  return pixel + (pixel >> 2) + 6;
}

/// A plane's lines and the block's border, on the plane's axis.
struct Projection {
  Floats start[3];  ///< By subset.
  Floats span[3];
  Floats values[25];  ///< By `PlaceOf`.
};

template <int Subsets>
GALLEY_LANES_INLINE void ProjectFirstPlane(const Shapes& shapes, const Lines& lines, const Border& border,
                                           Projection& projection) {
  // The constant gives a direction to lines that have no length.
  Floats axis[4];
  for (int c = 0; c < shapes.channels; ++c)
    axis[c] = Select(shapes.on_second_plane[c], 0.0F, lines.span[c][0] + (c < 3 ? 1.0F / 64 : 0.0F));
  for (int s = 1; s < Subsets; ++s) {
    Floats agreement = 1e-3F;
    for (int c = 0; c < shapes.channels; ++c) agreement = agreement + lines.span[c][s] * axis[c];
    for (int c = 0; c < shapes.channels; ++c)
      axis[c] = Select(shapes.has_subset[s], axis[c] + TimesSign(lines.span[c][s], agreement), axis[c]);
  }
  Floats length = 1e-9F;
  for (int c = 0; c < shapes.channels; ++c) length = length + axis[c] * axis[c];
  const Floats to_unit = RoughInverseRoot(length);
  Floats sums[9 + 2 * Subsets];
  for (Floats& sum : sums) sum = 0.0F;
  for (int c = 0; c < shapes.channels; ++c) {
    const Floats share = axis[c] * to_unit;
    sums[8] = sums[8] + border.corner[c] * share;
    for (int i = 0; i < 4; ++i) {
      sums[i] = sums[i] + border.top[c][i] * share;
      sums[4 + i] = sums[4 + i] + border.left[c][i] * share;
    }
    for (int s = 0; s < Subsets; ++s) {
      sums[9 + 2 * s] = sums[9 + 2 * s] + lines.start[c][s] * share;
      sums[10 + 2 * s] = sums[10 + 2 * s] + lines.span[c][s] * share;
    }
  }
  projection.values[0] = sums[8];
  for (int i = 0; i < 4; ++i) {
    projection.values[i + 1] = sums[i];
    projection.values[5 * i + 5] = sums[4 + i];
  }
  for (int s = 0; s < Subsets; ++s) {
    projection.start[s] = sums[9 + 2 * s];
    projection.span[s] = sums[10 + 2 * s];
  }
}

/// The axis of the second plane is simply its channel.
GALLEY_LANES_INLINE void ProjectSecondPlane(const Shapes& shapes, const Lines& lines, const Border& border,
                                            Projection& projection) {
  Floats picked[11];
  for (Floats& value : picked) value = 0.0F;
  for (int c = 0; c < shapes.channels; ++c) {
    const Mask lanes = shapes.on_second_plane[c];
    picked[8] = Select(lanes, border.corner[c], picked[8]);
    for (int i = 0; i < 4; ++i) {
      picked[i] = Select(lanes, border.top[c][i], picked[i]);
      picked[4 + i] = Select(lanes, border.left[c][i], picked[4 + i]);
    }
    picked[9] = Select(lanes, lines.start[c][0], picked[9]);
    picked[10] = Select(lanes, lines.span[c][0], picked[10]);
  }
  projection.values[0] = picked[8];
  for (int i = 0; i < 4; ++i) {
    projection.values[i + 1] = picked[i];
    projection.values[5 * i + 5] = picked[4 + i];
  }
  projection.start[0] = picked[9];
  projection.span[0] = picked[10];
}

/// Codes one plane of the `coded` lanes. `misses` holds the error of each pixel's prediction on the axis, by
/// `PlaceOf`. Those that the first plane leaves there help to predict the second.
template <int Plane, int Subsets, typename Coder>
GALLEY_NEVER_INLINE void CodePlane(Coder& shared_coder, const Shapes& shapes, const Lines& lines,
                                   const Border& border, Mask coded, Statistics& statistics,
                                   Floats (&misses)[25], LineBlocks& blocks) {
  const ModelConstants::Pixels& k = kModel.pixels;
  const ModelConstants::Plane& p = Plane == 0 ? k.first_plane : k.second_plane;
  Projection projection;
  Plane == 0 ? ProjectFirstPlane<Subsets>(shapes, lines, border, projection)
             : ProjectSecondPlane(shapes, lines, border, projection);
  const WeightScale weight_scale(shapes, lines, Plane);
  const Floats last = shapes.last_weight[Plane];
  const Floats usual_miss = statistics.PixelMiss(Plane);
  const Mask is_split = Plane == 0 ? shapes.has_subset[1] : AllLanes(false);

  // A value on the axis times `slope`, plus `origin`, is the mean of the weight's odds. The neighbours of a
  // pixel in a split block may be in another subset and mislead, so there the mean is drawn towards the
  // middle.
  Floats step[3];
  Floats slope[3];
  Floats origin[3];
  const Floats trust = Select(is_split, Floats(k.split_trust), 1.0F);
  for (int s = 0; s < Subsets; ++s) {
    step[s] = projection.span[s] * weight_scale.Step();
    slope[s] = step[s] * trust / (step[s] * step[s] + k.short_step);
    origin[s] =
        (Floats(1.0F) - trust) * last * 0.5F + (weight_scale.First() + 0.5F) - projection.start[s] * slope[s];
  }
  const Floats usual_error = Min(usual_miss * Abs(slope[0]), last);
  const Floats base_scale = usual_error * p.scale_by_usual +
                            last * Select(is_split, Floats(k.split_scale_by_range), p.scale_by_range) +
                            p.least_scale;
  const Floats most_scale = last * p.most_scale + 0.1F;
  const Floats highest_mean = last + 1.0F;
  const Mask is_flat = coded & shapes.Has(Plane == 0 ? kFirstPlaneFlat : kSecondPlaneFlat);
  const Mask varies = Without(coded, is_flat);
  const Floats taps[3] = {statistics.Tap(Plane, 0), statistics.Tap(Plane, 1),
                          Select(shapes.Has(kFirstPlaneFlat), 0.0F, statistics.Tap(1, 2))};

  Floats* const values = projection.values;
  Floats errors[25];  // Each pixel's share in the scales of the pixels after it.
  for (int i = 1; i < 5; ++i) errors[i] = errors[5 * i] = usual_error * p.scale_by_border;
  Floats own_misses[Plane == 0 ? 1 : 25];
  Floats* const new_misses = Plane == 0 ? misses : own_misses;
  Floats total_miss = 0.0F;
  {
    typename Coder::Local coder(shared_coder);
    Mask lanes = coded;
    for (const int pixel : std::span(kPixelOrder, Any(varies) ? 16 : 1)) {
      const int at = PlaceOf(pixel);
      const SubsetPicker<Subsets> pick(shapes, pixel);
      const Floats& corner = values[at - 6];
      Floats prediction = corner + (values[at - 1] - corner) * taps[0] + (values[at - 5] - corner) * taps[1];
      if (Plane == 1) prediction = prediction + misses[at] * taps[2];
      const Floats mean = Clamp(prediction * pick(slope) + pick(origin), 0.0F, highest_mean);
      const Odds odds = {mean, Min(base_scale + errors[at - 1] + errors[at - 5], most_scale), last};
      const Floats weight = coder.Code(
          Symbol{Symbol::Kind::kWeight, Plane, pixel, lanes, blocks.weights[Plane][pixel], 0.0F, odds});
      blocks.weights[Plane][pixel] = weight;
      const Floats own_step = pick(step);
      values[at] = pick(projection.start) + own_step * weight_scale.StepsOf(weight);
      const Floats error = (weight + 0.5F) - mean;
      errors[at] = Abs(error) * p.scale_by_errors;
      new_misses[at] = error * own_step;
      total_miss = total_miss + Abs(new_misses[at]);
      lanes = varies;
    }
  }
  if (Any(is_flat)) {
    for (Floats& weight : blocks.weights[Plane]) weight = Select(is_flat, blocks.weights[Plane][0], weight);
  }
  if (!Any(varies)) {
    if (Plane == 0) std::fill(std::begin(misses), std::end(misses), Floats(0.0F));
    return;
  }

  Floats gradients[3] = {0.0F, 0.0F, 0.0F};
  Floats energy = total_miss * total_miss * k.calm_by_miss + k.calm;
  for (const int pixel : kLessonPixels) {
    const int at = PlaceOf(pixel);
    const Floats inputs[3] = {values[at - 1] - values[at - 6], values[at - 5] - values[at - 6],
                              Select(shapes.Has(kFirstPlaneFlat), 0.0F, misses[at])};
    for (int tap = 0; tap < 2 + Plane; ++tap) {
      gradients[tap] = gradients[tap] + new_misses[at] * inputs[tap];
      energy = energy + inputs[tap] * inputs[tap];
    }
  }
  const Floats rate = RoughInverse(energy) * k.tap_rate;
  for (int tap = 0; tap < 2 + Plane; ++tap) {
    Floats& value = statistics.Tap(Plane, tap);
    value = Select(varies,
                   Clamp(Blend(value, k.resting_taps[tap], k.tap_decay) + gradients[tap] * rate, -1.0F, 1.5F),
                   value);
  }
  Follow(varies, total_miss * (1.0F / 16), k.miss_rate, statistics.PixelMiss(Plane));
}

/// Codes the weights of the `coded` lanes. Those of the other lanes are lost.
template <typename Coder>
GALLEY_LANES_INLINE void CodeWeights(Coder& coder, const Shapes& shapes, const Lines& lines,
                                     const Border& border, const Mask& coded, Statistics& statistics,
                                     LineBlocks& blocks) {
  Floats misses[25];
  (shapes.subsets == 1 ? CodePlane<0, 1, Coder>
   : shapes.subsets == 2
       ? CodePlane<0, 2, Coder>
       : CodePlane<0, 3, Coder>)(coder, shapes, lines, border, coded, statistics, misses, blocks);
  if (shapes.planes == 1) return;
  const Mask is_idle = shapes.on_second_plane[3] & shapes.Has(kOpaqueShape);
  const Mask second = Without(coded & shapes.has_plane[1], is_idle);
  if (Any(second)) CodePlane<1, 1>(coder, shapes, lines, border, second, statistics, misses, blocks);
  if (Any(is_idle)) {
    for (Floats& weight : blocks.weights[1]) weight = Select(is_idle, 0.0F, weight);
  }
}
