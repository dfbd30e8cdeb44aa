// Takes blocks apart into lines and weights, and puts them together again to the same bits.

/// The bits of one block in each lane. A block of 8 bytes has only the first two words.
struct PackedBlocks {
  Ints words[4];

  /// Removes and returns the lowest `count` bits, which are at most 32, and moves `incoming` in at the top.
  /// So calls that add up to 128 bits read a block from its start, or write one.
  GALLEY_LANES_INLINE Ints Pass(const Ints& count, const Ints& incoming = 0) {
    const Ints rest = Ints(32) - count;
    const Ints outgoing = words[0] & Ints(-1) >> rest;
    for (int i = 0; i < 4; ++i) words[i] = words[i] >> count | (i < 3 ? words[i + 1] : incoming) << rest;
    return outgoing;
  }
};

GALLEY_LANES_INLINE void SwapWhere(const Mask& mask, Ints& a, Ints& b) {
  const Ints first = a;
  a = Select(mask, b, a);
  b = Select(mask, first, b);
}

// The weights of BC6H and BC7

/// The pixels that are an anchor in any partition.
inline constexpr int kAnchorPixels = [] {
  int pixels = 1;
  for (const Bc7SubsetTable& table : {kSecondOfTwo, kSecondOfThree, kThirdOfThree}) {
    for (const std::int32_t entry : table) pixels |= 1 << (entry >> 16);
  }
  return pixels;
}();

/// A plane's weights as BC6H and BC7 store them, in two runs of eight. Each anchor is one bit short.
struct WeightRuns {
  Ints bits[2];
  Ints lengths[2];
};

GALLEY_LANES_INLINE Ints AnchorsOf(const Shapes& shapes, int plane) {
  return plane == 0 ? shapes.anchors[0] | shapes.anchors[1] | shapes.anchors[2] : Ints(1);
}

GALLEY_LANES_INLINE WeightRuns EmptyRuns(const Shapes& shapes, int plane) {
  WeightRuns runs;
  for (int half = 0; half < 2; ++half) {
    Ints length = shapes.weight_bits[plane] << 3;
    for (int s = 0; s < (plane == 0 ? 3 : 1); ++s)
      length = Select(Overlap(shapes.anchors[s], 255 << 8 * half), length - 1, length);
    runs.bits[half] = 0;
    runs.lengths[half] = Select(shapes.has_plane[plane], length, 0);
  }
  return runs;
}

/// Mode 4 of BC7 stores its coarser plane first, whichever that is.
GALLEY_LANES_INLINE void SwapIfFinerFirst(const Shapes& shapes, WeightRuns (&runs)[2]) {
  const Mask swap = shapes.has_plane[1] & (shapes.weight_bits[1] < shapes.weight_bits[0]);
  for (int half = 0; half < 2; ++half) {
    SwapWhere(swap, runs[0].bits[half], runs[1].bits[half]);
    SwapWhere(swap, runs[0].lengths[half], runs[1].lengths[half]);
  }
}

GALLEY_NEVER_INLINE void TakeAnchoredWeights(const Shapes& shapes, PackedBlocks packed, LineBlocks& blocks) {
  WeightRuns runs[2] = {EmptyRuns(shapes, 0), EmptyRuns(shapes, 1)};
  SwapIfFinerFirst(shapes, runs);
  for (int i = 0; i < 2 * shapes.planes; ++i)
    runs[i / 2].bits[i % 2] = packed.Pass(runs[i / 2].lengths[i % 2]);
  SwapIfFinerFirst(shapes, runs);
  for (int plane = 0; plane < shapes.planes; ++plane) {
    const Ints anchors = AnchorsOf(shapes, plane);
    Ints bits = 0;
    for (int i = 0; i < 16; ++i) {
      if (i % 8 == 0) bits = runs[plane].bits[i / 8];
      const Ints width = shapes.weight_bits[plane] - (anchors >> i & 1);
      const Ints rest = bits >> width;
      blocks.weights[plane][i] = ToFloats(bits ^ rest << width);
      bits = rest;
    }
  }
}

GALLEY_NEVER_INLINE void PutAnchoredWeights(const Shapes& shapes, const LineBlocks& blocks,
                                            const Turns& turns, PackedBlocks& shared) {
  WeightRuns runs[2] = {EmptyRuns(shapes, 0), EmptyRuns(shapes, 1)};
  for (int plane = 0; plane < shapes.planes; ++plane) {
    const Ints width = shapes.weight_bits[plane];
    const Ints short_width = width - 1;
    const Ints last = ToInts(shapes.last_weight[plane]);
    const Ints anchors = AnchorsOf(shapes, plane);
    const Ints turned = turns.Pixels(shapes, plane);
    Ints bits = 0;
    GALLEY_UNROLL
    for (int i = 15; i >= 0; --i) {
      const Ints weight = ToInts(blocks.weights[plane][i]);
      const Ints shift =
          (kAnchorPixels >> i & 1) != 0 ? Select(Overlap(anchors, 1 << i), short_width, width) : width;
      bits = bits << shift | Select(Overlap(turned, 1 << i), weight ^ last, weight);
      if (i % 8 != 0) continue;
      runs[plane].bits[i / 8] = bits;
      bits = 0;
    }
  }
  PackedBlocks packed = shared;
  if (shapes.planes > 1) SwapIfFinerFirst(shapes, runs);
  for (int i = 0; i < 2 * shapes.planes; ++i)
    packed.Pass(runs[i / 2].lengths[i % 2], runs[i / 2].bits[i % 2]);
  shared = packed;
}

/// An anchor's weight has no top bit, so a line whose anchor is in its far half must be turned.
GALLEY_LANES_INLINE Turns TurnsForAnchors(const Shapes& shapes, const LineBlocks& blocks) {
  const Floats middle = shapes.last_weight[0] * 0.5F;
  Ints far_pixels = 0;
  GALLEY_UNROLL
  for (int i = 0; i < 16; ++i) {
    if ((kAnchorPixels >> i & 1) != 0)
      far_pixels = Select(middle < blocks.weights[0][i], far_pixels | 1 << i, far_pixels);
  }
  Turns turns;
  for (int s = 0; s < 3; ++s) turns.subsets[s] = Overlap(far_pixels, shapes.anchors[s]);
  turns.second_plane = shapes.last_weight[1] * 0.5F < blocks.weights[1][0];
  return turns;
}

// BC7

/// The fields between a BC7 block's header and its weights. Each channel's endpoints fit one word.
struct Bc7Fields {
  Ints widths[4];  ///< Of one endpoint without its parity bit, by channel.
  Ints lengths[5];
  Ints bits[5];      ///< The four channels, and then the parity bits.
  Ints parity_step;  ///< The distance between the parity bits of a line's two ends.
  Ints partition_bits;

  GALLEY_LANES_INLINE explicit Bc7Fields(const Shapes& shapes) {
    const Ints ends = Select(shapes.has_subset[2], Ints(6), Select(shapes.has_subset[1], Ints(4), 2));
    const Mask lacks_alpha = Overlap(shapes.header, 15);
    const Mask has_one_parity = Overlap(shapes.header, 2);
    for (int c = 0; c < 4; ++c) {
      widths[c] = Select(shapes.has_parity, shapes.endpoint_bits[c] - 1, shapes.endpoint_bits[c]);
      lengths[c] = widths[c] * ends;
      bits[c] = 0;
    }
    lengths[3] = Select(lacks_alpha, 0, lengths[3]);
    lengths[4] = Select(shapes.has_parity, Select(has_one_parity, 2, ends), 0);
    bits[4] = 0;
    parity_step = Select(has_one_parity, Ints(0), 1);
    partition_bits = Select(shapes.has_subset[1], Select(Overlap(shapes.header, 1), Ints(4), 6), 0);
  }

  /// A block stores the channel of the second plane last, and alpha in that channel's place.
  GALLEY_LANES_INLINE void Rotate(const Shapes& shapes) {
    for (int c = 0; c < 3 && shapes.planes > 1; ++c) {
      SwapWhere(shapes.on_second_plane[c], bits[c], bits[3]);
      SwapWhere(shapes.on_second_plane[c], lengths[c], lengths[3]);
    }
  }
};

/// The order in which BC7 stores the fields of `Bc7Fields`.
inline constexpr int kBc7FieldOrder[5] = {1, 0, 2, 3, 4};

GALLEY_NEVER_INLINE void UnpackBc7(const Shapes& shapes, PackedBlocks packed, LineBlocks& blocks) {
  Bc7Fields fields(shapes);
  packed.Pass(shapes.header_bits + fields.partition_bits);
  fields.Rotate(shapes);
  for (const int field : kBc7FieldOrder) fields.bits[field] = packed.Pass(fields.lengths[field]);
  fields.Rotate(shapes);
  fields.bits[3] = Select(Equal(fields.lengths[3], 0), -1, fields.bits[3]);

  const Ints parity_width = Select(shapes.has_parity, Ints(1), 0);
  for (int end = 0; end < 2 * shapes.subsets; ++end) {
    auto& ends = end % 2 == 0 ? blocks.low : blocks.high;
    const Ints parity = fields.bits[4] & 1;
    fields.bits[4] = fields.bits[4] >> (end % 2 == 0 ? fields.parity_step : Ints(1));
    for (int c = 0; c < shapes.channels; ++c) {
      const Ints rest = fields.bits[c] >> fields.widths[c];
      const Ints code = (fields.bits[c] ^ rest << fields.widths[c]) << parity_width | parity;
      fields.bits[c] = rest;
      ends[end / 2][c] =
          c == 3 ? Select(shapes.Has(kOpaqueShape), shapes.last_code[3], ToFloats(code)) : ToFloats(code);
    }
  }
  TakeAnchoredWeights(shapes, packed, blocks);
}

GALLEY_NEVER_INLINE void PackBc7(const Shapes& shapes, const LineBlocks& blocks, PackedBlocks& out) {
  const Turns turns = TurnsForAnchors(shapes, blocks);
  Bc7Fields fields(shapes);
  const Ints parity_width = Select(shapes.has_parity, Ints(1), 0);
  fields.bits[3] = -1;
  GALLEY_UNROLL
  for (int c = 0; c < 4; ++c) {
    if (c == shapes.channels) break;
    // The last subset goes in first. Those that a lane lacks end up above its field's length, where they are
    // lost.
    for (int s = shapes.subsets - 1; s >= 0; --s) {
      Ints low = ToInts(blocks.low[s][c]);
      Ints high = ToInts(blocks.high[s][c]);
      SwapWhere(turns.Of(shapes, s, c), low, high);
      fields.bits[c] = (fields.bits[c] << fields.widths[c] | high >> parity_width) << fields.widths[c] |
                       low >> parity_width;
      if (c == 0) fields.bits[4] = (fields.bits[4] << 1 | (high & 1)) << fields.parity_step | (low & 1);
    }
  }
  fields.Rotate(shapes);
  PackedBlocks packed = {{0, 0, 0, 0}};
  packed.Pass(shapes.header_bits + fields.partition_bits,
              shapes.header | shapes.partition << shapes.header_bits);
  GALLEY_UNROLL
  for (const int field : kBc7FieldOrder) packed.Pass(fields.lengths[field], fields.bits[field]);
  out = packed;
  PutAnchoredWeights(shapes, blocks, turns, out);
}

// BC6H

/// Returns the endpoint that a field of `Bc6hRun` names.
template <typename Blocks>
GALLEY_LANES_INLINE auto& Bc6hEndpoint(Blocks& blocks, int field) {
  auto& ends = field / 3 % 2 == 0 ? blocks.low : blocks.high;
  return ends[field / 6][kBc7FieldOrder[field % 3]];
}

GALLEY_NEVER_INLINE void UnpackBc6h(const Shapes& shapes, const PackedBlocks& packed, LineBlocks& blocks) {
  for (std::size_t number = 0; number < kBc6hModes.size(); ++number) {
    const Mask lanes = shapes.has_plane[0] & Equal(shapes.header, static_cast<int>(number));
    if (!Any(lanes)) continue;
    const Bc6hMode& mode = kBc6hModes[number];
    Ints fields[12];
    for (Ints& field : fields) field = 0;
    int at = mode.CodeBits();
    for (const Bc6hRun& run : mode.Runs()) {
      const Ints bits = packed.words[at / 32] >> at % 32 | packed.words[at / 32 + 1] << Ints(32 - at % 32);
      fields[run.field] = fields[run.field] | (bits & ((1 << run.count) - 1)) << int{run.low};
      at += run.count;
    }
    for (int field = 0; field < 6 * mode.Subsets(); ++field) {
      Ints code = fields[field];
      if (field >= 3 && mode.HasDeltas()) {
        const int sign = 1 << (mode.delta_bits[static_cast<std::size_t>(field % 3)] - 1);
        code = (fields[field % 3] + (code ^ sign) - sign) & ((1 << mode.bits) - 1);
      }
      Bc6hEndpoint(blocks, field) = Select(lanes, ToFloats(code), Bc6hEndpoint(blocks, field));
    }
  }
  PackedBlocks weights = {{packed.words[2], packed.words[3], 0, 0}};
  weights.Pass(Select(shapes.has_subset[1], Ints(18), 1));
  TakeAnchoredWeights(shapes, weights, blocks);
}

GALLEY_NEVER_INLINE void PackBc6h(const Shapes& shapes, const LineBlocks& unturned, PackedBlocks& packed) {
  const Turns turns = TurnsForAnchors(shapes, unturned);
  for (Ints& word : packed.words) word = 0;
  PutAnchoredWeights(shapes, unturned, turns, packed);
  LineBlocks blocks;
  Turn(shapes, turns, unturned, blocks);
  packed.words[2] = packed.words[2] | Select(shapes.has_subset[1], shapes.partition << 13, 0);
  for (std::size_t number = 0; number < kBc6hModes.size(); ++number) {
    const Mask lanes = shapes.has_plane[0] & Equal(shapes.header, static_cast<int>(number));
    if (!Any(lanes)) continue;
    const Bc6hMode& mode = kBc6hModes[number];
    packed.words[0] = packed.words[0] | Select(lanes, Ints(static_cast<int>(mode.code)), 0);
    int at = mode.CodeBits();
    for (const Bc6hRun& run : mode.Runs()) {
      Ints code = ToInts(Bc6hEndpoint(blocks, run.field));
      if (run.field >= 3 && mode.HasDeltas()) code = code - ToInts(Bc6hEndpoint(blocks, run.field % 3));
      const Ints bits = Select(lanes, code >> int{run.low} & ((1 << run.count) - 1), 0);
      packed.words[at / 32] = packed.words[at / 32] | bits << at % 32;
      packed.words[at / 32 + 1] = packed.words[at / 32 + 1] | bits >> Ints(32 - at % 32);
      at += run.count;
    }
  }
}

// BC1 to BC5, which are made of halves of 8 bytes

/// One half of a block. It is either BC1's line of colours, or BC4's ramp of one channel.
struct BlockHalf {
  bool is_color;
  int plane;
  int channel;  ///< Of a ramp.
};

inline BlockHalf HalfOf(BlockEncoding encoding, int half) {
  if (encoding == BlockEncoding::kBc3) return half == 0 ? BlockHalf{false, 1, 3} : BlockHalf{true, 0, 0};
  return {encoding == BlockEncoding::kBc1, half, half};
}

/// Where BC1's 16 bits of colour hold each channel.
inline constexpr int kColorShifts[3] = {5, 11, 0};

/// Returns a table with a nibble for each entry: from indices to weights, or with `to_indices` the reverse.
GALLEY_LANES_INLINE Ints OrderOf(const Shapes& shapes, const BlockHalf& half, bool to_indices) {
  if (half.is_color) return Select(shapes.Has(kThreeColors), Ints(0x3120), to_indices ? 0x1320 : 0x2130);
  return Select(shapes.Has(half.plane == 0 ? kFirstPlaneHasExtremes : kSecondPlaneHasExtremes),
                Ints(to_indices ? 0x71543206 : 0x70543261), to_indices ? 0x17654320 : 0x65432170);
}

GALLEY_LANES_INLINE Ints PackedEnd(const BlockHalf& half, const Floats (&codes)[4]) {
  if (!half.is_color) return ToInts(codes[half.channel]);
  return ToInts(codes[0]) << kColorShifts[0] | ToInts(codes[1]) << kColorShifts[1] | ToInts(codes[2]);
}

GALLEY_NEVER_INLINE void UnpackHalves(const Shapes& shapes, const PackedBlocks& packed, LineBlocks& blocks) {
  for (int h = 0; h < shapes.planes; ++h) {
    const BlockHalf half = HalfOf(shapes.encoding, h);
    const Ints& first = packed.words[2 * h];
    const Ints& second = packed.words[2 * h + 1];
    if (half.is_color) {
      for (int c = 0; c < 3; ++c) {
        blocks.low[0][c] = ToFloats(first >> kColorShifts[c] & (c == 0 ? 63 : 31));
        blocks.high[0][c] = ToFloats(first >> (16 + kColorShifts[c]) & (c == 0 ? 63 : 31));
      }
    } else {
      blocks.low[0][half.channel] = ToFloats(ByteOf(first, 0));
      blocks.high[0][half.channel] = ToFloats(ByteOf(first, 1));
    }
    const Ints runs[2] = {half.is_color ? second : first >> 16 | second << 16,
                          second >> (half.is_color ? 16 : 8)};
    const Ints order = OrderOf(shapes, half, false);
    const int width = half.is_color ? 2 : 3;
    for (int i = 0; i < 16; ++i) {
      const Ints index = runs[i / 8] >> (width * (i % 8)) & ((1 << width) - 1);
      blocks.weights[half.plane][i] = ToFloats(order >> (index << 2) & 7);
    }
  }
}

/// The order of a half's two ends tells its form. The ordinary form has the greater end first.
GALLEY_LANES_INLINE Turns TurnsForHalves(const Shapes& shapes, const LineBlocks& blocks) {
  Mask turns[2] = {AllLanes(false), AllLanes(false)};
  for (int h = 0; h < shapes.planes; ++h) {
    const BlockHalf half = HalfOf(shapes.encoding, h);
    const Mask is_special =
        shapes.Has(half.plane == 0 ? kThreeColors | kFirstPlaneHasExtremes : kSecondPlaneHasExtremes);
    turns[half.plane] = (PackedEnd(half, blocks.low[0]) < PackedEnd(half, blocks.high[0])) & !is_special;
  }
  return {{turns[0], turns[0], turns[0]}, turns[1]};
}

GALLEY_NEVER_INLINE void PackHalves(const Shapes& shapes, const LineBlocks& unturned, PackedBlocks& packed) {
  LineBlocks blocks;
  Turn(shapes, TurnsForHalves(shapes, unturned), unturned, blocks);
  for (int h = 0; h < shapes.planes; ++h) {
    const BlockHalf half = HalfOf(shapes.encoding, h);
    const Ints order = OrderOf(shapes, half, true);
    const int width = half.is_color ? 2 : 3;
    Ints runs[2] = {0, 0};
    for (int i = 0; i < 16; ++i)
      runs[i / 8] = runs[i / 8] | (order >> (ToInts(blocks.weights[half.plane][i]) << 2) & 7)
                                      << (width * (i % 8));
    const Ints ends = PackedEnd(half, blocks.low[0]) | PackedEnd(half, blocks.high[0])
                                                           << (half.is_color ? 16 : 8);
    packed.words[2 * h] = half.is_color ? ends : ends | runs[0] << 16;
    packed.words[2 * h + 1] = half.is_color ? runs[0] | runs[1] << 16 : runs[0] >> 16 | runs[1] << 8;
  }
}

// Every encoding

/// `shapes` must be those of the blocks. The lines that it gives are oriented.
inline void Unpack(const Shapes& shapes, const PackedBlocks& packed, LineBlocks& blocks) {
  if (shapes.encoding == BlockEncoding::kBc7) {
    UnpackBc7(shapes, packed, blocks);
  } else if (shapes.encoding == BlockEncoding::kBc6h) {
    UnpackBc6h(shapes, packed, blocks);
  } else {
    UnpackHalves(shapes, packed, blocks);
  }
  Orient(shapes, blocks);
}

inline void Pack(const Shapes& shapes, const LineBlocks& blocks, PackedBlocks& packed) {
  if (shapes.encoding == BlockEncoding::kBc7) {
    PackBc7(shapes, blocks, packed);
  } else if (shapes.encoding == BlockEncoding::kBc6h) {
    PackBc6h(shapes, blocks, packed);
  } else {
    PackHalves(shapes, blocks, packed);
  }
}

/// Reads the block with each lane's number from a tile's `bytes`.
GALLEY_NEVER_INLINE void GatherBlocks(const std::uint8_t* bytes, std::size_t block_size, const Ints& numbers,
                                      PackedBlocks& packed) {
  const LaneArray<std::int32_t> places = Spill(numbers);
  LaneArray<std::int32_t> words[4];
  for (int lane = 0; lane < kTileLanes; ++lane) {
    const std::uint8_t* block = bytes + static_cast<std::size_t>(places[lane]) * block_size;
    for (std::size_t i = 0; i < 4; ++i) std::memcpy(&words[i][lane], block + (4 * i & (block_size - 1)), 4);
  }
  for (int i = 0; i < 4; ++i) packed.words[i] = Load(words[i]);
}

/// Writes the block of each of `lanes` to the place with its number. A lane whose distance is not zero writes
/// a copy of the block that many places earlier instead.
template <std::size_t BlockSize>
GALLEY_NEVER_INLINE void ScatterBlocks(const PackedBlocks& packed, const Mask& lanes, const Ints& numbers,
                                       const Ints& distances, std::uint8_t* bytes) {
  native::I blocks[kParts][4];
  for (int p = 0; p < kParts; ++p)
    native::Interleave(packed.words[0].parts[p], packed.words[1].parts[p], packed.words[2].parts[p],
                       packed.words[3].parts[p], blocks[p]);
  const Ints lane_numbers = LaneNumbers();
  const Ints within_part = lane_numbers & (native::kWidth - 1);
  const Ints own_offsets =
      (((lane_numbers - within_part) << 2) + (lane_numbers & 3) * native::kWidth + (within_part & ~3)) << 2;
  const Ints offsets = numbers << std::countr_zero(BlockSize);
  const Mask is_copy = !Equal(distances, 0);
  const LaneArray<std::int32_t> to = Spill(offsets);
  const LaneArray<std::int32_t> from =
      Spill(Select(is_copy, offsets - (distances << std::countr_zero(BlockSize)), own_offsets));
  for (std::uint32_t rest = Bits(Without(lanes, is_copy)); rest != 0; rest &= rest - 1)
    std::memcpy(bytes + to[std::countr_zero(rest)],
                reinterpret_cast<const char*>(blocks) + from[std::countr_zero(rest)], BlockSize);
  for (std::uint32_t rest = Bits(lanes & is_copy); rest != 0; rest &= rest - 1)
    std::memcpy(bytes + to[std::countr_zero(rest)], bytes + from[std::countr_zero(rest)], BlockSize);
}

inline void ScatterBlocks(const PackedBlocks& packed, const Mask& lanes, const Ints& numbers,
                          const Ints& distances, std::size_t block_size, std::uint8_t* bytes) {
  (block_size == 8 ? ScatterBlocks<8> : ScatterBlocks<16>)(packed, lanes, numbers, distances, bytes);
}
