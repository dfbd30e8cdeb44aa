// What the model knows of the blocks above and to the left of each lane's block.

/// Running averages that describe the picture near a block. Each block starts from the mean of its two
/// neighbours' statistics, and blends in its own.
class Statistics {
 public:
  /// Returns how many of `values` a tile uses.
  static constexpr int CountFor(int channels) { return kPerPlanes + 4 * channels; }

  /// The usual error in predicting a pixel, and the taps of the filter that predicts it.
  GALLEY_LANES_INLINE Floats& PixelMiss(int plane) { return values[3 * plane]; }
  GALLEY_LANES_INLINE Floats& Tap(int plane, int tap) { return values[3 * plane + 1 + tap]; }

  /// The usual length of a line in a channel, and the usual errors in predicting its length and its centre.
  GALLEY_LANES_INLINE Floats& Activity(int channel) { return values[kPerPlanes + 4 * channel]; }
  GALLEY_LANES_INLINE Floats& SpanMiss(int channel) { return values[kPerPlanes + 4 * channel + 1]; }
  GALLEY_LANES_INLINE Floats& CenterMiss(int channel) { return values[kPerPlanes + 4 * channel + 2]; }

  /// The covariance of a channel with the first one.
  GALLEY_LANES_INLINE Floats& Covariance(int channel) { return values[kPerPlanes + 4 * channel + 3]; }

  /// Sets the statistics that the first block of a tile starts from.
  GALLEY_LANES_INLINE void Reset() {
    for (int plane = 0; plane < 2; ++plane) {
      PixelMiss(plane) = 4.0F;
      for (int tap = 0; tap < 2 + plane; ++tap) Tap(plane, tap) = kModel.pixels.resting_taps[tap];
    }
    for (int c = 0; c < 4; ++c) {
      Activity(c) = 16.0F;
      SpanMiss(c) = CenterMiss(c) = c == 0 ? 16.0F : 6.0F;
      Covariance(c) = c < 3 ? 50.0F : 0.0F;
    }
  }

  static constexpr int kPerPlanes = 7;
  Floats values[kPerPlanes + 16];
};

/// Moves a running average towards `value` in the given lanes.
GALLEY_LANES_INLINE void Follow(const Mask& lanes, const Floats& value, float rate, Floats& average) {
  // The small constant keeps the average from decaying into denormals.
  average = Select(lanes, average * (1 - rate) + (value * rate + 1e-4F), average);
}

/// The pixels that touch a block, by channel.
struct Border {
  Floats top[4][4];
  Floats left[4][4];
  Floats corner[4];
};

/// Carries each block's edges and statistics to the blocks to its right and below. The block to the right is
/// in the same lane at the next step, and the one below is in the next lane.
class Neighbors {
 public:
  Neighbors(const TileLayout& tile, int channels)
      : channels_(channels),
        period_(tile.Period()),
        last_lane_(std::make_unique<PassedDown[]>(static_cast<std::size_t>(period_))) {
    for (int c = 0; c < 4; ++c) {
      for (int i = 0; i < 4; ++i) border.top[c][i] = border.left[c][i] = bottom_[c][i] = 0.0F;
    }
    statistics.Reset();
  }

  /// Makes `border` and `statistics` those of the blocks of a new step.
  GALLEY_NEVER_INLINE void Arrive(const Mask& in_first_column, const Mask& in_first_row) {
    // The last lane's block of this step lies above a block that the first lane reaches in its next row.
    PassedDown& noted = last_lane_[static_cast<std::size_t>(turn_)];
    const PassedDown& above = last_lane_[static_cast<std::size_t>(
        turn_ + kTileLanes - (turn_ + kTileLanes < period_ ? 0 : period_))];
    turn_ = turn_ + 1 < period_ ? turn_ + 1 : 0;
    const int channels = channels_;
    for (int c = 0; c < channels; ++c) {
      border.corner[c] = border.top[c][3];
      for (int i = 0; i < 4; ++i) {
        noted.pixels[c][i] = LastLane(bottom_[c][i]);
        border.top[c][i] = ShiftIn(above.pixels[c][i], bottom_[c][i]);
      }
    }
    const Floats share_of_above = Select(in_first_row, 0.0F, Select(in_first_column, Floats(1.0F), 0.5F));
    const Floats share_of_left = Floats(1.0F) - share_of_above;
    for (int i = 0; i < Statistics::CountFor(channels); ++i) {
      Floats& value = statistics.values[i];
      noted.statistics[i] = LastLane(value);
      value = value * share_of_left + ShiftIn(above.statistics[i], value) * share_of_above;
    }
    if (Any(in_first_column | in_first_row)) StandIn(in_first_column, in_first_row);
  }

  /// Takes note of the edges of the blocks that were `coded` at this step. The others are copies, which are
  /// not taken apart. They are assumed to continue the pixels above them if they are `from_above`, and else
  /// those to their left.
  GALLEY_LANES_INLINE void Depart(const Shapes& shapes, const Lines& lines, const LineBlocks& blocks,
                                  const Mask& coded, const Mask& from_above) {
    if (Any(!coded)) {
      for (int c = 0; c < channels_; ++c) {
        for (int i = 0; i < 4; ++i) {
          bottom_[c][i] = Select(from_above, border.top[c][i], border.left[c][3]);
          border.left[c][i] = Select(from_above, border.top[c][3], border.left[c][i]);
        }
      }
    }
    if (!Any(coded)) return;
    if (shapes.subsets == 1) return NoteEdges<1>(shapes, lines, blocks, coded);
    shapes.subsets == 2 ? NoteEdges<2>(shapes, lines, blocks, coded)
                        : NoteEdges<3>(shapes, lines, blocks, coded);
  }

  Border border;
  Statistics statistics;

 private:
  struct PassedDown {
    float pixels[4][4];
    float statistics[Statistics::CountFor(4)];
  };

  /// Fills in the border of the blocks at the tile's edges from the side that they do have.
  GALLEY_LANES_INLINE void StandIn(const Mask& in_first_column, const Mask& in_first_row) {
    for (int c = 0; c < channels_; ++c) {
      const Floats near = Select(in_first_row, border.left[c][0], border.top[c][0]);
      const Floats stand_in = Select(in_first_column & in_first_row, Floats(c == 3 ? 255.0F : 128.0F), near);
      for (int i = 0; i < 4; ++i) {
        border.top[c][i] = Select(in_first_row, stand_in, border.top[c][i]);
        border.left[c][i] = Select(in_first_column, stand_in, border.left[c][i]);
      }
      border.corner[c] = Select(in_first_row | in_first_column, stand_in, border.corner[c]);
    }
  }

  template <int Subsets>
  GALLEY_NEVER_INLINE void NoteEdges(const Shapes& shapes, const Lines& lines, const LineBlocks& blocks,
                                     Mask coded) {
    constexpr int kEdgePixels[7] = {3, 7, 11, 12, 13, 14, 15};
    Floats shares[2][7];
    for (int plane = 0; plane < shapes.planes; ++plane) {
      const WeightScale scale(shapes, lines, plane);
      for (int e = 0; e < 7; ++e)
        shares[plane][e] = scale.StepsOf(blocks.weights[plane][kEdgePixels[e]]) * scale.Step();
    }
    const Floats* const second_shares = shares[shapes.planes - 1];
    for (int c = 0; c < channels_; ++c) {
      const Mask is_second = shapes.on_second_plane[c];
      Floats start[3];
      Floats span[3];
      for (int s = 0; s < Subsets; ++s) {
        start[s] = lines.start[c][s];
        span[s] = lines.span[c][s];
      }
      GALLEY_UNROLL
      for (int e = 0; e < 7; ++e) {
        const int pixel = kEdgePixels[e];
        const SubsetPicker<Subsets> pick(shapes, pixel);
        const Floats value = pick(start) + pick(span) * Select(is_second, second_shares[e], shares[0][e]);
        if (pixel % 4 == 3) border.left[c][pixel / 4] = Select(coded, value, border.left[c][pixel / 4]);
        if (pixel / 4 == 3) bottom_[c][pixel % 4] = Select(coded, value, bottom_[c][pixel % 4]);
      }
    }
  }

  Floats bottom_[4][4];
  int channels_;
  int period_;
  int turn_ = 0;                             ///< The step, modulo the period.
  std::unique_ptr<PassedDown[]> last_lane_;  ///< What the last lane left at each of the last `period_` steps.
};
