// The probability of each value of a symbol. The model predicts a mean and a scale, and one formula turns
// those into a distribution. So there are no tables to store, to build or to look up, and each lane can have
// odds of its own.
//
// The share of the distribution that lies more than d to one side of the mean is (scale / (scale + d)) ^ 4
// / 2. The power is taken on the bits of the floats, which are a piecewise linear logarithm. That is cheap,
// exactly the same everywhere, and just as easy to invert. What falls outside the symbol's range goes to its
// first and last values.

/// The entropy coder divides probability into this many slots.
inline constexpr int kSlotBits = 14;

/// A value that is too unlikely to have a slot is coded as this one, and then stored in the escape stream.
inline constexpr int kEscapeSlot = (1 << kSlotBits) - 1;

/// The slots that one value has.
struct SlotRange {
  Ints start;
  Ints count;
};

/// The symbol is a whole number from 0 to `last`, and the value v takes the distribution from v up to v + 1.
struct Odds {
  Floats mean;
  Floats scale;  ///< At least 1/256.
  Floats last;

  GALLEY_LANES_INLINE SlotRange SlotsOf(const Floats& value) const {
    const Ints start = Select(Floats(0.0F) < value, SlotsBelow(value - mean), 0);
    return {start, Select(value < last, SlotsBelow((value + 1.0F) - mean), kEscapeSlot) - start};
  }

  /// Returns the value that has `slot`. Rounding can make it wrong, though rarely.
  GALLEY_LANES_INLINE Floats GuessValue(const Ints& slot) const {
    const Floats side = ToFloats(slot) - (kHalf - 0.5F);
    const Ints tail = AsInts(Floats(kHalf + 0.5F) - Abs(side));
    const Floats distance = AsFloats(AsInts(scale) + ((Ints(kHalfBits) - tail) >> kTailShift)) - scale;
    return Floor(Clamp(mean + TimesSign(distance, side), 0.0F, last));
  }

 private:
  static constexpr int kTailShift = 2;  ///< Shifting a logarithm by this raises to the fourth power.

  /// The slots on each side of the mean. There is one more in the middle.
  static constexpr float kHalf = kEscapeSlot / 2.0F;
  static constexpr int kHalfBits = std::bit_cast<int>(kHalf + 0.5F);

  GALLEY_LANES_INLINE Ints SlotsBelow(const Floats& distance) const {
    const Ints tail = ToInts(AsFloats(((AsInts(scale) << kTailShift) + (kHalfBits - 1)) -
                                      (AsInts(Abs(distance) + scale) << kTailShift)));
    return Select(distance < 0.0F, tail, Ints(kEscapeSlot) - tail);
  }
};

/// One symbol of each lane, as the model hands it to a coder. A coder's `Code` returns the symbol's value. In
/// the lanes that are not `coded` it may return any value from 0 to `odds.last`.
struct Symbol {
  enum class Kind : std::uint8_t { kSpan, kLow, kWeight };

  Kind kind;
  int subset_or_plane;
  int channel_or_pixel;
  Mask coded;
  Floats wanted;  ///< The value that the lane's block has. A decoder does not know it.
  Floats unit;    ///< For an endpoint, how much its channel changes from one value to the next.
  Odds odds;
};
