// The vector code of the tile encoder. See formats/blocks/each_target.h.

/// Adds the flags to the shape of each form, and gives each block a key that stands for its lines.
inline void SurveyBlocks(const TileLayout& tile, const std::uint8_t* bytes, BlockForm* forms, LineKey* keys) {
  const auto count = static_cast<int>(tile.Count());
  Shapes shapes;
  PackedBlocks packed;
  LineBlocks blocks{};
  for (int first = 0; first < count; first += kTileLanes) {
    const Ints numbers = Select(LaneNumbers() < count - first, LaneNumbers() + first, 0);
    Ints step_forms = Gather(forms, numbers);
    LookUpShapes(tile.encoding, ModesOf(tile.encoding).channels, step_forms, AllLanes(true), shapes);
    GatherBlocks(bytes, tile.BlockSize(), numbers, packed);
    Unpack(shapes, packed, blocks);

    Mask is_opaque = AllLanes(tile.encoding == BlockEncoding::kBc7) & !shapes.Has(kOpaqueShape);
    Ints hashes[2] = {step_forms, step_forms};
    for (int s = 0; s < 3; ++s) {
      for (int c = 0; c < shapes.channels; ++c) {
        const Ints ends =
            Select(shapes.has_subset[s], ToInts(blocks.low[s][c]) | ToInts(blocks.high[s][c]) << 16, 0);
        hashes[0] = (hashes[0] ^ hashes[0] >> 15) * 0x2c1b3c6d + ends;
        hashes[1] = (hashes[1] ^ hashes[1] >> 13) * 0x297a2d39 ^ ends;
      }
      is_opaque = is_opaque &
                  !(shapes.has_subset[s] & (Min(blocks.low[s][3], blocks.high[s][3]) < shapes.last_code[3]));
    }
    Mask is_flat[2] = {AllLanes(true), shapes.has_plane[1]};
    for (int plane = 0; plane < shapes.planes; ++plane) {
      for (const Floats& weight : blocks.weights[plane])
        is_flat[plane] = is_flat[plane] & Equal(AsInts(weight), AsInts(blocks.weights[plane][0]));
    }
    is_opaque =
        Without(is_opaque, Without(shapes.on_second_plane[3], is_flat[1] & (blocks.weights[1][0] < 0.5F)));
    step_forms = step_forms | Select(is_opaque, Ints(int{kOpaqueShape}), 0) |
                 Select(is_flat[0], Ints(int{kFirstPlaneFlat}), 0) |
                 Select(is_flat[1], Ints(int{kSecondPlaneFlat}), 0);
    hashes[0] = hashes[0] + (step_forms & ~FlagsOfWeights(tile.encoding));
    const LaneArray<std::int32_t> results[3] = {Spill(step_forms), Spill(hashes[0]), Spill(hashes[1])};
    for (int lane = 0; lane < std::min(kTileLanes, count - first); ++lane) {
      forms[first + lane] = std::bit_cast<BlockForm>(results[0][lane]);
      keys[first + lane] = {results[1][lane], results[2][lane]};
    }
  }
}

/// Notes the slots of each symbol. rANS encodes backwards, so it can only start once the model has seen them
/// all.
class SymbolRecorder {
 public:
  using Local = SymbolRecorder&;

  explicit SymbolRecorder(RecordedSymbols& record) : record_(record) {}

  GALLEY_LANES_INLINE Floats Code(const Symbol& symbol) {
    const Floats value = Select(symbol.coded, symbol.wanted, 0.0F);
    const SlotRange range = symbol.odds.SlotsOf(value);
    const Mask escapes = symbol.coded & Equal(range.count, 0);
    if (Any(escapes)) [[unlikely]] {
      const LaneArray<float> values = Spill(value);
      for (std::uint32_t rest = Bits(escapes); rest != 0; rest &= rest - 1)
        record_.escapes.WriteVarint(static_cast<std::uint32_t>(values[std::countr_zero(rest)]));
    }
    const Ints slots = Select(escapes, Ints(kEscapeSlot | 1 << 16), range.start | range.count << 16);
    StoreLanes(Select(symbol.coded, slots, 0), record_.Add());
    return value;
  }

 private:
  RecordedSymbols& record_;
};

/// Divides `dividend`, read as unsigned, by `divisor`. The quotient must be under 2^18.
GALLEY_LANES_INLINE void DivideExactly(const Ints& dividend, const Ints& divisor, Ints& quotient,
                                       Ints& remainder) {
  // Floats give the quotient within a sixteenth. So with a bias downwards it is right, or too small by one.
  const Floats estimate = ToFloats(dividend >> 16) * 65536.0F + ToFloats(dividend & 0xffff);
  quotient = ToInts(estimate / ToFloats(divisor) - 0.25F);
  remainder = dividend - quotient * divisor;
  const Mask is_exact = remainder < divisor;
  quotient = Select(is_exact, quotient, quotient + 1);
  remainder = Select(is_exact, remainder, remainder - divisor);
}

/// Appends the decoders' first states and their words.
inline void WriteSymbols(const RecordedSymbols& record, int lanes, ByteWriter& out) {
  Ints states[kStatesPerLane] = {1 << 16, 1 << 16};
  std::vector<std::uint16_t> words(record.count * kTileLanes);
  std::uint16_t* next = words.data() + words.size();
  for (std::size_t symbol = record.count; symbol-- > 0;) {
    Ints& state = states[symbol % kStatesPerLane];
    const Ints slots = LoadLanes(record.At(symbol));
    const Mask coded = !Equal(slots, 0);
    const Ints frequency = Select(coded, slots >> 16, 1);
    const Mask is_full = coded & !((state >> (32 - kSlotBits)) < frequency);
    const LaneArray<std::int32_t> before = Spill(state);
    std::uint32_t full_lanes = Bits(is_full);
    next -= std::popcount(full_lanes);
    for (std::uint16_t* word = next; full_lanes != 0; full_lanes &= full_lanes - 1)
      *word++ = static_cast<std::uint16_t>(before[std::countr_zero(full_lanes)]);
    Ints quotient;
    Ints remainder;
    DivideExactly(Select(coded, Select(is_full, state >> 16, state), 0), frequency, quotient, remainder);
    state = Select(coded, (quotient << kSlotBits) + remainder + (slots & 0xffff), state);
  }
  for (const Ints& state : states) {
    const LaneArray<std::int32_t> values = Spill(state);
    out.Append(BytesOf(std::span(values.values, static_cast<std::size_t>(lanes))));
  }
  out.Append(BytesOf(std::span<const std::uint16_t>(next, words.data() + words.size())));
}

/// Appends the low byte of each of `lanes`.
GALLEY_LANES_INLINE void AppendLanes(const Mask& lanes, const Ints& values, Bytes& stream) {
  const LaneArray<std::int32_t> spilled = Spill(values);
  std::uint32_t rest = Bits(lanes);
  stream.resize(stream.size() + static_cast<std::size_t>(std::popcount(rest)));
  for (auto byte = stream.end() - std::popcount(rest); rest != 0; rest &= rest - 1)
    *byte++ = static_cast<std::uint8_t>(spilled[std::countr_zero(rest)]);
}

/// Runs the model over a tile, and fills all of `streams` but the escapes.
template <typename Recorder>
void RecordTile(const TileLayout& tile, int channels, const BlockPlan* plans, const std::uint8_t* bytes,
                Recorder& recorder, TileStreams& streams) {
  TileModel model(tile, channels);
  PackedBlocks packed;
  while (model.Advance()) {
    const Ints plan = Gather(plans, model.wave.Numbers());
    const Ints sources = ByteOf(plan, 0);
    model.SetSources(sources, ByteOf(plan, 1));
    AppendLanes(model.wave.Present(), sources, streams[TileStream::kSources]);
    if (const Mask is_far = model.wave.Present() & IsSource(sources, BlockSource::kFar); Any(is_far)) {
      AppendLanes(is_far, plan >> 16, streams[TileStream::kLowDistances]);
      AppendLanes(is_far, plan >> 24, streams[TileStream::kHighDistances]);
    }
    if (Any(model.is_coded)) {
      AppendLanes(model.has_own_lines & model.shapes.has_subset[1], plan >> 8,
                  streams[TileStream::kPartitions]);
      GatherBlocks(bytes, tile.BlockSize(), model.wave.Numbers(), packed);
      Unpack(model.shapes, packed, model.blocks);
    }
    model.Code(recorder);
  }
}

inline void RecordSymbols(const TileLayout& tile, int channels, const BlockPlan* plans,
                          const std::uint8_t* bytes, RecordedSymbols& record, TileStreams& streams) {
  SymbolRecorder recorder(record);
  RecordTile(tile, channels, plans, bytes, recorder, streams);
}
