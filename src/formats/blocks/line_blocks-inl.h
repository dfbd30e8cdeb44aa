// A vector of blocks in the form that block_shape.h describes.

/// The shapes of a vector of blocks, which differ from lane to lane.
struct Shapes {
  BlockEncoding encoding;
  int channels;  ///< No lane has a channel beyond these.
  int subsets;   ///< The most that any lane has.
  int planes;

  Ints endpoint_bits[4];
  Ints weight_bits[2];
  Ints flags;
  Ints header;
  Ints header_bits;
  Ints partition;
  Ints members[3];  ///< A bit for each pixel of the subset.
  Ints anchors[3];  ///< The bit of the subset's pixel whose weight is stored without its top bit.
  Floats last_code[4];
  Floats last_weight[2];
  Mask has_subset[3];
  Mask has_plane[2];
  Mask on_second_plane[4];
  Mask has_parity;
  Mask shares_parity;  ///< Both ends of a line have the same parity.
  Mask has_odd_codes;  ///< Every parity bit is 1.

  GALLEY_LANES_INLINE Mask Has(int flag) const { return Overlap(flags, flag); }
  GALLEY_LANES_INLINE Mask IsOnPlane(int plane, int channel) const {
    return plane == 0 ? !on_second_plane[channel] : on_second_plane[channel];
  }
};

GALLEY_LANES_INLINE Ints ByteOf(const Ints& words, int byte) {
  return words >> (8 * byte) & 255;
}

GALLEY_LANES_INLINE Ints LookUpSubset(const Bc7SubsetTable& table, const Ints& partition) {
  return Select(Overlap(partition, 32), LookUp(&table[32], partition), LookUp(table.data(), partition));
}

/// `forms` holds a `BlockForm` in each lane. The lanes that are not `used` get one subset and no plane, so
/// that they cause no work.
GALLEY_NEVER_INLINE void LookUpShapes(BlockEncoding encoding, int channels, const Ints& forms,
                                      const Mask& used, Shapes& shapes) {
  const ModeTable& table = ModesOf(encoding);
  const Ints mode = forms >> 3;
  const Ints bits = LookUp(table.words[0].data(), mode);
  const Ints sizes = Select(used, LookUp(table.words[1].data(), mode), kNoChannel << 16);
  const Ints traits = LookUp(table.words[2].data(), mode);
  for (int c = 0; c < 4; ++c) {
    shapes.endpoint_bits[c] = ByteOf(bits, c);
    shapes.last_code[c] = ToFloats((Ints(1) << shapes.endpoint_bits[c]) - 1);
    shapes.on_second_plane[c] = Equal(ByteOf(sizes, 2), c);
  }
  for (int plane = 0; plane < 2; ++plane) {
    shapes.weight_bits[plane] = ByteOf(sizes, plane);
    shapes.last_weight[plane] = ToFloats((Ints(1) << shapes.weight_bits[plane]) - 1);
    shapes.has_plane[plane] = Ints(0) < shapes.weight_bits[plane];
  }
  for (int s = 0; s < 3; ++s) shapes.has_subset[s] = Ints(s) < sizes >> 24;
  shapes.subsets = Any(shapes.has_subset[2]) ? 3 : Any(shapes.has_subset[1]) ? 2 : 1;
  shapes.planes = Any(shapes.has_plane[1]) ? 2 : 1;
  shapes.partition = forms >> 8;
  Ints entries[3] = {0, 0, 0};
  if (shapes.subsets > 1)
    entries[1] = Select(shapes.has_subset[1], LookUpSubset(kSecondOfTwo, shapes.partition), 0);
  if (shapes.subsets > 2) {
    entries[1] = Select(shapes.has_subset[2], LookUpSubset(kSecondOfThree, shapes.partition), entries[1]);
    entries[2] = Select(shapes.has_subset[2], LookUpSubset(kThirdOfThree, shapes.partition), 0);
  }
  shapes.members[0] = (entries[1] ^ entries[2] ^ 0xffff) & 0xffff;
  shapes.anchors[0] = 1;
  for (int s = 1; s < 3; ++s) {
    shapes.members[s] = entries[s] & 0xffff;
    shapes.anchors[s] = Select(shapes.has_subset[s], Ints(1) << (entries[s] >> 16), 0);
  }
  shapes.flags = ByteOf(traits, 1) | (forms & (kShapesPerMode - 1));
  const Ints parity = ByteOf(traits, 0);
  shapes.has_parity = !Equal(parity, static_cast<int>(ParityBits::kNone));
  // Where alpha shares the parity bits, an alpha of 255 needs them to be 1.
  shapes.has_odd_codes = shapes.has_parity & Overlap(forms, int{kOpaqueShape});
  shapes.shares_parity = shapes.has_odd_codes | Equal(parity, static_cast<int>(ParityBits::kPerSubset));
  shapes.header = ByteOf(traits, 2);
  shapes.header_bits = ByteOf(traits, 3);
  shapes.encoding = encoding;
  shapes.channels = channels;
}

/// Endpoints as a block stores them, with any parity bit as their lowest bit, by subset and channel.
struct Endpoints {
  Floats low[3][4];
  Floats high[3][4];
};

/// Weights count from the low endpoint. What a lane holds for a part that its shape lacks has no effect.
struct LineBlocks : Endpoints {
  Floats weights[2][16];
};

/// The lines that are to have their two ends swapped and their weights reversed, which leaves every pixel as
/// it is.
struct Turns {
  Mask subsets[3];  ///< Of the first plane.
  Mask second_plane;

  /// Returns a bit for each pixel whose weight in `plane` is reversed.
  GALLEY_LANES_INLINE Ints Pixels(const Shapes& shapes, int plane) const {
    if (plane == 1) return Select(second_plane, Ints(0xffff), 0);
    Ints pixels = 0;
    for (int s = 0; s < shapes.subsets; ++s) pixels = Select(subsets[s], pixels | shapes.members[s], pixels);
    return pixels;
  }

  GALLEY_LANES_INLINE Mask Of(const Shapes& shapes, int subset, int channel) const {
    return subset > 0 ? subsets[subset] : Select(shapes.on_second_plane[channel], second_plane, subsets[0]);
  }
};

GALLEY_NEVER_INLINE void Turn(const Shapes& shapes, const Turns& turns, const LineBlocks& from,
                              LineBlocks& to) {
  for (int s = 0; s < shapes.subsets; ++s) {
    for (int c = 0; c < shapes.channels; ++c) {
      const Mask turn = turns.Of(shapes, s, c);
      const Floats low = from.low[s][c];
      to.low[s][c] = Select(turn, from.high[s][c], low);
      to.high[s][c] = Select(turn, low, from.high[s][c]);
    }
  }
  for (int plane = 0; plane < shapes.planes; ++plane) {
    const Ints pixels = turns.Pixels(shapes, plane);
    for (int i = 0; i < 16; ++i) {
      const Floats weight = from.weights[plane][i];
      to.weights[plane][i] = Select(Overlap(pixels, 1 << i), shapes.last_weight[plane] - weight, weight);
    }
  }
}

/// Turns each line so that it rises in the first of its channels that changes along it. A format orders the
/// ends by rules that have nothing to do with the picture, and this order is easier to predict.
GALLEY_NEVER_INLINE void Orient(const Shapes& shapes, LineBlocks& blocks) {
  Turns turns;
  turns.second_plane = AllLanes(false);
  for (int s = 0; s < shapes.subsets; ++s) {
    Mask falls = AllLanes(false);
    for (int c = shapes.channels; c-- > 0;) {
      const Mask down = blocks.high[s][c] < blocks.low[s][c];
      const Mask up = blocks.low[s][c] < blocks.high[s][c];
      falls = Select((down | up) & !shapes.on_second_plane[c], down, falls);
      if (s == 0) turns.second_plane = turns.second_plane | (down & shapes.on_second_plane[c]);
    }
    turns.subsets[s] = falls & !shapes.Has(kThreeColors);
  }
  Turn(shapes, turns, blocks, blocks);
}

/// The model measures values from 0 to this. BC6H has a longer scale, on which its usual endpoints are whole.
inline float LargestValue(BlockEncoding encoding) {
  return encoding == BlockEncoding::kBc6h ? 1023.0F : 255.0F;
}

/// Turns the codes of one channel's endpoints into values.
class EndpointScale {
 public:
  GALLEY_LANES_INLINE EndpointScale(const Shapes& shapes, int channel)
      : is_whole_(shapes.encoding != BlockEncoding::kBc6h) {
    // Repeating the top bits below a code is a multiplication, rounded down.
    const Floats share = RoughInverse(shapes.last_code[channel] + 1.0F);
    unit_ = share * (share + 1.0F) * (LargestValue(shapes.encoding) + 1);
  }

  /// Returns the distance between neighbouring codes.
  GALLEY_LANES_INLINE const Floats& Unit() const { return unit_; }

  GALLEY_LANES_INLINE Floats ValueOf(const Floats& code) const {
    return is_whole_ ? Floor(code * unit_) : code * unit_;
  }

 private:
  Floats unit_;
  bool is_whole_;
};

/// The values along each line, by channel and subset.
struct Lines {
  Floats start[4][3];
  Floats span[4][3];
};

GALLEY_NEVER_INLINE void FindLines(const Shapes& shapes, const Endpoints& ends, Lines& lines) {
  for (int c = 0; c < shapes.channels; ++c) {
    const EndpointScale scale(shapes, c);
    for (int s = 0; s < shapes.subsets; ++s) {
      lines.start[c][s] = scale.ValueOf(ends.low[s][c]);
      lines.span[c][s] = scale.ValueOf(ends.high[s][c]) - lines.start[c][s];
    }
  }
}

/// Knows which subset one pixel is in. No lane has more than `Subsets`.
template <int Subsets>
class SubsetPicker {
 public:
  GALLEY_LANES_INLINE SubsetPicker(const Shapes& shapes, int pixel) {
    for (int s = 1; s < Subsets; ++s) is_member_[s] = Overlap(shapes.members[s], 1 << pixel);
  }

  GALLEY_LANES_INLINE Floats operator()(const Floats (&by_subset)[3]) const {
    Floats picked = by_subset[0];
    for (int s = 1; s < Subsets; ++s) picked = Select(is_member_[s], by_subset[s], picked);
    return picked;
  }

 private:
  Mask is_member_[Subsets];
};

/// Says how far along its line each weight of one plane lies.
class WeightScale {
 public:
  GALLEY_LANES_INLINE WeightScale(const Shapes& shapes, const Lines& lines, int plane) {
    const Mask extremes = shapes.Has(plane == 0 ? kFirstPlaneHasExtremes : kSecondPlaneHasExtremes);
    has_extremes_ = Any(extremes);
    first_ = Select(extremes, Floats(1.0F), 0.0F);
    steps_ = Max(shapes.last_weight[plane] - first_ - first_, 1.0F);
    step_ = Floats(1.0F) / steps_;
    black_ = white_ = 0.0F;
    if (!has_extremes_) return;
    const int channel = plane == 0 ? 0 : shapes.channels - 1;
    const Floats per_value = steps_ / Max(lines.span[channel][0], 1.0F);
    black_ = (Floats(0.0F) - lines.start[channel][0]) * per_value;
    white_ = (Floats(255.0F) - lines.start[channel][0]) * per_value;
  }

  /// Returns the weight of the line's start.
  GALLEY_LANES_INLINE const Floats& First() const { return first_; }

  /// Returns the share of the line that lies between one weight and the next.
  GALLEY_LANES_INLINE const Floats& Step() const { return step_; }

  /// Returns how many steps from the line's start a weight lies.
  GALLEY_LANES_INLINE Floats StepsOf(const Floats& weight) const {
    if (!has_extremes_) [[likely]]
      return weight;
    const Floats steps = weight - first_;
    return Select(steps < 0.0F, black_, Select(steps_ < steps, white_, steps));
  }

 private:
  Floats first_;
  Floats steps_;
  Floats step_;
  Floats black_;
  Floats white_;
  bool has_extremes_;
};
