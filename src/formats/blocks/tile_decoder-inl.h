// The entropy decoder, which is rANS with a state of 32 bits that is refilled 16 bits at a time.

class EntropyDecoder {
 public:
  /// The model's hottest loop makes one of these, so that the states can stay in registers.
  class Local {
   public:
    GALLEY_LANES_INLINE explicit Local(EntropyDecoder& shared)
        : state_(shared.states_[0]),
          other_state_(shared.states_[1]),
          words_(shared.words_),
          shared_(shared) {}
    Local(const Local&) = delete;
    Local& operator=(const Local&) = delete;
    GALLEY_LANES_INLINE ~Local() {
      shared_.states_[0] = state_;
      shared_.states_[1] = other_state_;
      shared_.words_ = words_;
    }

    GALLEY_LANES_INLINE Floats Code(const Symbol& symbol) {
      const Ints slot = state_ & kEscapeSlot;
      Floats value = symbol.odds.GuessValue(slot);
      SlotRange range = symbol.odds.SlotsOf(value);
      if (Any(Without(symbol.coded, Below(slot - range.start, range.count)))) [[unlikely]] {
        const Correction correction =
            shared_.Correct(symbol.odds.mean, symbol.odds.scale, symbol.odds.last, symbol.coded, slot, value);
        value = correction.value;
        range = correction.range;
      }
      const Ints reduced =
          Select(symbol.coded, range.count * (state_ >> kSlotBits) + (slot - range.start), state_);
      const Mask is_low = Below(reduced, 1 << 16);
      state_ = other_state_;
      other_state_ = Select(is_low, reduced << 16, reduced) | Deal<2>(is_low, words_);
      return value;
    }

   private:
    Ints state_;
    Ints other_state_;
    const std::uint8_t* words_;
    EntropyDecoder& shared_;
  };

  /// `coded` has the first states and then the words.
  EntropyDecoder(int lanes, ByteSpan coded, ByteSpan escapes) : escapes_(escapes) {
    const auto size = static_cast<std::size_t>(lanes) * sizeof(std::int32_t);
    for (Ints& state : states_) {
      // A lane that the tile lacks gets a state that never reads.
      LaneArray<std::int32_t> values = Spill(Ints(-1));
      std::memcpy(values.values, coded.data(), size);
      state = Load(values);
      coded = coded.subspan(size);
    }
    words_ = coded.data();
    end_ = words_ + coded.size();
    KeepReadsInBounds();
  }

  /// Call this after each step. Returns false if the data has proved to be damaged.
  bool MayContinue() {
    if (words_ > end_ || escapes_.Failed()) return false;
    KeepReadsInBounds();
    return true;
  }

  bool HasReadAll() const { return words_ == end_ && !escapes_.Failed() && escapes_.Remaining() == 0; }

 private:
  struct Correction {
    Floats value;
    SlotRange range;
  };

  /// The most bytes that one step can read: a word for each lane and symbol, and what `Deal` reads ahead.
  static constexpr std::ptrdiff_t kMostInStep = 2 * kTileLanes * (kMostSymbolsPerBlock + 1);

  /// Moves the last words to a buffer with room after them, so that no read needs a check of its own.
  void KeepReadsInBounds() {
    if (is_in_tail_ || end_ - words_ >= kMostInStep) return;
    end_ = std::copy(words_, end_, tail_.data());
    words_ = tail_.data();
    is_in_tail_ = true;
  }

  /// Finds the value of each lane whose guess was wrong, or whose slot is the escape.
  GALLEY_NEVER_INLINE Correction Correct(Floats mean, Floats scale, Floats last, Mask coded, Ints slot,
                                         Floats value) {
    const Odds odds = {mean, scale, last};
    const Mask escapes = coded & Equal(slot, kEscapeSlot);
    const Mask searches = coded & !escapes;
    // The slots rise with the values and cover all but the escape, so a search by halves ends at the right
    // one.
    Floats low = 0.0F;
    Floats high = odds.last;
    SlotRange range = odds.SlotsOf(value);
    for (int round = 0; round < 20; ++round) {
      const Mask is_above = searches & (slot < range.start);
      const Mask is_below = searches & !(slot < range.start + range.count);
      if (!Any(is_above | is_below)) break;
      high = Select(is_above, value - 1.0F, high);
      low = Select(is_below, value + 1.0F, low);
      const Floats next = round == 0 ? Select(is_above, high, low) : ToFloats(ToInts((low + high) * 0.5F));
      value = Select(is_above | is_below, Clamp(next, 0.0F, odds.last), value);
      range = odds.SlotsOf(value);
    }
    LaneArray<float> values = Spill(value);
    for (std::uint32_t rest = Bits(escapes); rest != 0; rest &= rest - 1)
      values[std::countr_zero(rest)] = static_cast<float>(escapes_.ReadVarint());
    return {Min(Load(values), odds.last),
            {Select(escapes, kEscapeSlot, range.start), Select(escapes, 1, range.count)}};
  }

  Ints states_[kStatesPerLane];
  const std::uint8_t* words_;
  const std::uint8_t* end_;
  ByteReader escapes_;
  bool is_in_tail_ = false;
  std::array<std::uint8_t, 2 * kMostInStep> tail_{};
};

/// Each of `streams` but the escapes has a byte for every block and lane at least, so that reading needs no
/// checks.
inline bool DecodeTile(const TileLayout& tile, int channels, const TileStreams& streams, ByteSpan coded,
                       std::uint8_t* out) {
  EntropyDecoder decoder(tile.Lanes(), coded, streams[TileStream::kEscapes]);
  const std::uint8_t* next_source = streams[TileStream::kSources].data();
  const std::uint8_t* next_partition = streams[TileStream::kPartitions].data();
  const std::uint8_t* next_distance[2] = {streams[TileStream::kLowDistances].data(),
                                          streams[TileStream::kHighDistances].data()};
  const ModeTable& modes = ModesOf(tile.encoding);
  TileModel model(tile, channels);
  PackedBlocks packed = {{0, 0, 0, 0}};
  Ints far_distance = 0;
  while (model.Advance()) {
    const Mask& present = model.wave.Present();
    const Ints sources = Deal<1>(present, next_source);
    const Mask is_shape = Ints(kSourceCount - 1) < sources;
    const Mask is_split =
        is_shape & (Ints((2 << 24) - 1) < LookUp(modes.words[1].data(), (sources - int{kSourceCount}) >> 3));
    const Mask is_far = IsSource(sources, BlockSource::kFar);
    if (Any(is_far))
      far_distance = Select(
          is_far, Deal<1>(is_far, next_distance[0]) | Deal<1>(is_far, next_distance[1]) << 8, far_distance);
    model.SetSources(sources, Deal<1>(is_split, next_partition));

    const Ints near_distance = Select(model.is_from_above, Ints(static_cast<int>(tile.columns)), 1);
    const Ints distance =
        Select(model.is_coded, 0,
               Select(sources < static_cast<int>(BlockSource::kSameDistance), near_distance, far_distance));
    const Mask is_wrong = Without(present, model.is_coded | Below(distance - 1, model.wave.Numbers()));
    if (Any(is_wrong | (Ints(kSourceCount + kShapesPerMode * modes.modes - 1) < sources))) return false;
    model.Code(decoder);
    if (Any(model.is_coded)) Pack(model.shapes, model.blocks, packed);
    ScatterBlocks(packed, present, model.wave.Numbers(), distance, tile.BlockSize(), out);
    if (!decoder.MayContinue()) return false;
  }
  return decoder.HasReadAll();
}
