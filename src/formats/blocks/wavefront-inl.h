// The order in which a tile's blocks are coded.
//
// A block is predicted from the blocks to its left and above, and 32 blocks are coded at once. So each lane
// takes one row, and runs one step behind the lane of the row above. A lane that ends its row goes on with
// the row 32 further down.

class Wavefront {
 public:
  explicit Wavefront(const TileLayout& tile) : tile_(tile), last_step_(tile.StepOf(tile.Count() - 1)) {
    column_ = Ints(-1) - LaneNumbers();
    row_ = LaneNumbers();
    // The last full band of 32 rows can end after a short band below it does.
    if (tile.rows > kTileLanes)
      last_step_ =
          std::max(last_step_, tile.StepOf((tile.rows - 1) / kTileLanes * kTileLanes * tile.columns - 1));
  }

  /// Moves to the next step, and tells `neighbors`. Returns false once every block has had its turn.
  GALLEY_LANES_INLINE bool Advance(Neighbors& neighbors) {
    if (++step_ > last_step_) return false;
    const Mask wraps = Equal(column_, tile_.Period() - 1);
    column_ = Select(wraps, 0, column_ + 1);
    row_ = Select(wraps, row_ + kTileLanes, row_);
    const auto columns = static_cast<int>(tile_.columns);
    present_ = (Ints(-1) < column_) & (column_ < columns) & (row_ < static_cast<int>(tile_.rows));
    numbers_ = Select(present_, row_ * columns + column_, 0);
    neighbors.Arrive(Equal(column_, 0), Equal(row_, 0));
    return true;
  }

  /// Returns the lanes that have a block at this step.
  GALLEY_LANES_INLINE const Mask& Present() const { return present_; }

  /// Returns the number of each lane's block, counted row by row. It is zero in a lane that has none.
  GALLEY_LANES_INLINE const Ints& Numbers() const { return numbers_; }

  GALLEY_LANES_INLINE const Ints& Column() const { return column_; }
  GALLEY_LANES_INLINE const Ints& Row() const { return row_; }

 private:
  Ints column_;
  Ints row_;
  Ints numbers_;
  Mask present_;
  TileLayout tile_;
  int step_ = -1;
  int last_step_;
};

/// Returns the entry of `table` with each lane's number. The entries have four bytes.
template <typename T>
GALLEY_LANES_INLINE Ints Gather(const T* table, const Ints& numbers) {
  LaneArray<std::int32_t> entries = Spill(numbers);
  for (std::int32_t& entry : entries.values) entry = std::bit_cast<std::int32_t>(table[entry]);
  return Load(entries);
}

GALLEY_LANES_INLINE Mask IsSource(const Ints& sources, BlockSource source) {
  return Equal(sources, static_cast<int>(source));
}

/// The state of the model as it crosses a tile. Encoders and decoders keep theirs the same.
struct TileModel {
  TileModel(const TileLayout& tile, int channel_count)
      : neighbors(tile, channel_count),
        wave(tile),
        forms(0),
        blocks(),
        lines(),
        encoding(tile.encoding),
        channels(channel_count) {}

  /// Moves to the next step. Returns false if there is none.
  GALLEY_LANES_INLINE bool Advance() { return wave.Advance(neighbors); }

  /// Takes the bytes that the lanes have in the stream of sources, and their partitions.
  GALLEY_LANES_INLINE void SetSources(const Ints& sources, const Ints& partitions) {
    has_own_lines = Without(wave.Present(), sources < int{kSourceCount});
    is_coded = has_own_lines | (wave.Present() & IsSource(sources, BlockSource::kLastLines));
    is_from_above = IsSource(sources, BlockSource::kAbove);
    forms = Select(has_own_lines, (sources - int{kSourceCount}) | partitions << 8,
                   forms & ~FlagsOfWeights(encoding));
    if (Any(is_coded)) LookUpShapes(encoding, channels, forms, is_coded, shapes);
  }

  /// Codes the step's blocks. An encoder must have put them in `blocks`, and a decoder finds them there.
  template <typename Coder>
  GALLEY_LANES_INLINE void Code(Coder& coder) {
    if (Any(is_coded)) {
      CodeEndpoints(coder, shapes, neighbors.border, has_own_lines, neighbors.statistics, blocks);
      FindLines(shapes, blocks, lines);
      CodeWeights(coder, shapes, lines, neighbors.border, is_coded, neighbors.statistics, blocks);
    }
    neighbors.Depart(shapes, lines, blocks, is_coded, is_from_above);
  }

  Neighbors neighbors;
  Wavefront wave;
  Ints forms;  ///< The `BlockForm` of each lane's last coded block.
  Shapes shapes;
  LineBlocks blocks;
  Lines lines;
  Mask is_coded;  ///< The block is not a copy of a whole block.
  Mask has_own_lines;
  Mask is_from_above;
  BlockEncoding encoding;
  int channels;
};
