// Chooses each block of a tile from a few candidates, in the order in which the pak codec codes them. So each
// candidate is priced by the very model, in the very state, that will code it. See
// formats/blocks/each_target.h.

#include "codecs/rdo_fit-inl.h"

/// Estimates what each byte of the stream of sources costs, from how often the tile has used it so far.
class SourcePrices {
 public:
  SourcePrices() {
    counts_.fill(4);
    Update();
  }

  GALLEY_LANES_INLINE Floats BitsOf(const Ints& sources) const {
    return AsFloats(LookUp(bits_.data(), ClassOf(sources)));
  }

  GALLEY_LANES_INLINE void Count(const Mask& lanes, const Ints& sources) {
    const LaneArray<std::int32_t> classes = Spill(ClassOf(sources));
    for (std::uint32_t rest = Bits(lanes); rest != 0; rest &= rest - 1)
      ++counts_[static_cast<std::size_t>(classes[std::countr_zero(rest)])];
    Update();
  }

 private:
  /// The shapes of one mode share a price.
  GALLEY_LANES_INLINE static Ints ClassOf(const Ints& sources) {
    return Select(sources < int{kSourceCount}, sources,
                  ((sources - int{kSourceCount}) >> 3) + int{kSourceCount});
  }

  GALLEY_LANES_INLINE void Update() {
    const auto total = static_cast<float>(std::accumulate(counts_.begin(), counts_.end(), 0));
    StoreLanes(AsInts(Min(RoughLog2(Floats(total) / ToFloats(LoadLanes(counts_.data()))), 7.0F)),
               bits_.data());
  }

  std::array<std::int32_t, kTileLanes> counts_;
  std::array<std::int32_t, kTileLanes> bits_;  ///< These are the bits of floats.
};

/// One way to encode each block of a vector.
struct Candidate {
  Ints sources;  ///< The block's byte in the stream of sources.
  Ints partitions;
  Ints distances;  ///< Zero unless the whole block is a copy.
  Floats cost;     ///< The error plus the price of the bits.
  Floats error;
  LineBlocks blocks;
  Statistics statistics;
};

class TileSearch {
 public:
  TileSearch(const RdoTile& tile, std::uint8_t* out)
      : model_(tile.layout, tile.channels), tile_(tile), out_(out), chosen_forms_(tile.layout.Count()) {}

  void Run() {
    while (model_.Advance()) {
      const Mask& present = model_.wave.Present();
      best_.distances = Select(present, Gather(tile_.repeats.data(), model_.wave.Numbers()), 0);
      best_.sources = SourceOfCopy(best_.distances);
      best_.partitions = 0;
      const Mask open = present & Equal(best_.distances, 0);
      if (Any(open)) Choose(open);
      Commit();
    }
  }

 private:
  static constexpr float kPartitionBits = 5.5F;

  GALLEY_LANES_INLINE Ints SourceOfCopy(const Ints& distances) const {
    return Select(Equal(distances, static_cast<int>(tile_.layout.columns)),
                  static_cast<int>(BlockSource::kAbove),
                  Select(Equal(distances, 1), Ints(static_cast<int>(BlockSource::kLeft)),
                         static_cast<int>(BlockSource::kFar)));
  }

  GALLEY_NEVER_INLINE void Choose(const Mask& lanes) {
    LoadSource();
    best_.cost = std::numeric_limits<float>::max();
    best_.error = 0.0F;
    static_cast<Endpoints&>(best_.blocks) = model_.blocks;
    best_.statistics = model_.neighbors.statistics;

    const Mask is_solid = TrySeed(lanes);
    if (tile_.layout.encoding == BlockEncoding::kBc7) {
      TryFewerWeights(Without(lanes, is_solid));
      TryCostlyFamily(Bc7Family::kSubsets, lanes);
      TryCostlyFamily(Bc7Family::kTwoPlanes, lanes);
    } else {
      TryWiderSteps(lanes);
    }
    TryLastLines(lanes & has_last_lines_);
    TryCopy(lanes & (Ints(0) < model_.wave.Column()), 1);
    TryCopy(lanes & (Ints(0) < model_.wave.Row()), static_cast<int>(tile_.layout.columns));
  }

  GALLEY_NEVER_INLINE void LoadSource() {
    const Ints& numbers = model_.wave.Numbers();
    const bool has_color = tile_.channels > 2;
    for (int row = 0; row < 4; ++row) {
      PackedBlocks pixels;
      GatherBlocks(reinterpret_cast<const std::uint8_t*>(tile_.pixels.data()), 16, (numbers << 2) + row,
                   pixels);
      for (int c = 0; c < tile_.channels; ++c) {
        for (int i = 0; i < 4; ++i)
          source_.values[c][4 * row + i] =
              ToFloats(ByteOf(pixels.words[i], has_color ? kBc7FieldOrder[c] : c));
      }
    }
    source_.tolerance = AsFloats(Gather(tile_.tolerances.data(), numbers));
    source_.has_even_alpha = source_.is_opaque = AllLanes(true);
    if (tile_.channels < 4) return;
    for (const Floats& alpha : source_.values[3])
      source_.has_even_alpha = source_.has_even_alpha & Equal(AsInts(alpha), AsInts(source_.values[3][0]));
    source_.is_opaque = source_.has_even_alpha & (Floats(254.0F) < source_.values[3][0]);
  }

  /// Adds the flag of opaque blocks to the forms that can have it.
  GALLEY_LANES_INLINE Ints WithOpacity(const Ints& forms) const {
    if (tile_.layout.encoding != BlockEncoding::kBc7) return forms;
    return Select(source_.is_opaque & !((forms & 255) < int{Bc7ShapeNumber(4)}), forms | int{kOpaqueShape},
                  forms);
  }

  GALLEY_LANES_INLINE void SetForms(const Ints& forms, const Mask& lanes) {
    trial_forms_ = forms;
    LookUpShapes(tile_.layout.encoding, tile_.channels, forms, lanes, shapes_);
  }

  /// Makes the trial the blocks with the given numbers.
  GALLEY_LANES_INLINE void LoadTrial(const std::uint8_t* bytes, const Ints& numbers, const Ints& forms,
                                     const Mask& lanes) {
    SetForms(forms, lanes);
    PackedBlocks packed;
    GatherBlocks(bytes, tile_.layout.BlockSize(), numbers, packed);
    Unpack(shapes_, packed, trial_.blocks);
  }

  /// Tries the plain encoder's block, and keeps its weights for other trials to start from. Returns the lanes
  /// whose block is solid in BC7, and so exact already.
  GALLEY_NEVER_INLINE Mask TrySeed(const Mask& lanes) {
    const RdoSeeds& seeds = tile_.seeds.front();
    Ints forms = WithOpacity(Gather(seeds.forms.data(), model_.wave.Numbers()));
    const bool is_bc7 = tile_.layout.encoding == BlockEncoding::kBc7;
    const Mask is_solid = AllLanes(is_bc7) & Equal(forms >> 3, Bc7ShapeNumber(5) >> 3);
    forms = Select(is_solid, forms | (kFirstPlaneFlat | kSecondPlaneFlat), forms);
    if (tile_.layout.encoding == BlockEncoding::kBc3)
      forms = Select(source_.has_even_alpha, forms | int{kSecondPlaneFlat}, forms);
    LoadTrial(seeds.blocks.data(), model_.wave.Numbers(), forms, lanes);
    seed_ = trial_.blocks;
    seed_forms_ = forms;

    // A fit knows nothing of the special forms, and could give a clear block parity bits of 1.
    const Mask is_clear = AllLanes(is_bc7) & source_.has_even_alpha & (source_.values[3][0] < 1.0F);
    is_pinned_[0] = is_solid | is_clear | shapes_.Has(kFirstPlaneHasExtremes | kThreeColors);
    is_pinned_[1] = is_solid | shapes_.Has(kSecondPlaneHasExtremes);
    if (tile_.layout.encoding == BlockEncoding::kBc3) is_pinned_[1] = is_pinned_[1] | source_.has_even_alpha;
    FitToSeed(lanes, is_pinned_, !is_bc7 || tile_.quality == Quality::kBest);
    return is_solid;
  }

  /// Returns the length of each seed's line in one plane.
  GALLEY_LANES_INLINE Floats SeedLength(int plane) const {
    Floats length = 0.0F;
    for (int c = 0; c < tile_.channels; ++c) {
      const Floats span = (seed_.high[0][c] - seed_.low[0][c]) * EndpointScale(shapes_, c).Unit();
      length = Select(shapes_.IsOnPlane(plane, c), length + span * span, length);
    }
    return Sqrt(length);
  }

  /// Returns the distance between levels at which a quantiser's error and its bits are in balance.
  GALLEY_LANES_INLINE Floats BalancedStep() const { return Sqrt(source_.tolerance) * 3.0F; }

  /// Sets one plane of the trial to the seed's weights, scaled by `factor` about the middle of the range.
  GALLEY_LANES_INLINE void ScaleWeights(int plane, const Floats& seed_last, const Floats& factor) {
    const Floats last = shapes_.last_weight[plane];
    for (int i = 0; i < 16; ++i)
      trial_.blocks.weights[plane][i] =
          Round(Clamp((seed_.weights[plane][i] - seed_last * 0.5F) * factor + last * 0.5F, 0.0F, last));
  }

  /// Tries modes 4 and 5 with the line of mode 6, which they divide into 8 and 4 levels in place of 16.
  GALLEY_NEVER_INLINE void TryFewerWeights(Mask lanes) {
    const Floats levels = SeedLength(0) / BalancedStep();
    Floats least_alpha = source_.values[3][0];
    Floats most_alpha = least_alpha;
    for (int i = 1; i < 16 && tile_.channels == 4; ++i) {
      least_alpha = Min(least_alpha, source_.values[3][i]);
      most_alpha = Max(most_alpha, source_.values[3][i]);
    }
    const Floats to_weight = Floats(3.0F) / Max(most_alpha - least_alpha, 1.0F);
    for (const auto& [form, most_levels] :
         {std::pair(int{Bc7ShapeNumber(4, 0, 1)}, 16.0F), {Bc7ShapeNumber(5), 10.0F}}) {
      lanes = lanes & (levels < most_levels);
      if (!Any(lanes)) return;
      SetForms(WithOpacity(Select(source_.has_even_alpha, Ints(form | kSecondPlaneFlat), form)), lanes);
      ScaleWeights(0, 15.0F, shapes_.last_weight[0] * (1.0F / 15));
      for (int i = 0; i < 16; ++i)
        trial_.blocks.weights[1][i] = Round((source_.values[3][i] - least_alpha) * to_weight);
      Fit(lanes, {AllLanes(false), AllLanes(false)}, {AllLanes(false), AllLanes(false)});
    }
  }

  /// BC1 to BC5 have a fixed number of levels. So a coarser quantiser is a longer line, of which only the
  /// middle is used.
  GALLEY_NEVER_INLINE void TryWiderSteps(Mask lanes) {
    Floats factors[2];
    Mask gains = AllLanes(false);
    for (int plane = 0; plane < shapes_.planes; ++plane) {
      factors[plane] =
          Select(is_pinned_[plane], 1.0F,
                 Min(SeedLength(plane) / (BalancedStep() * Max(shapes_.last_weight[plane], 1.0F)), 1.0F));
      gains = gains | (factors[plane] < 0.85F);
    }
    lanes = lanes & gains;
    if (!Any(lanes)) return;
    SetForms(seed_forms_, lanes);
    trial_.blocks = seed_;
    for (int plane = 0; plane < shapes_.planes; ++plane)
      ScaleWeights(plane, shapes_.last_weight[plane], factors[plane]);
    Fit(lanes, is_pinned_, is_pinned_);
  }

  /// If any lane uses one of these families, a decoder spends the same time on it in all lanes. So the family
  /// is only tried if the lanes together can expect to gain something from it.
  GALLEY_NEVER_INLINE void TryCostlyFamily(Bc7Family family, Mask lanes) {
    constexpr float kLeastBitsSaved = 60;
    const float extra_bits = family == Bc7Family::kSubsets ? 12.0F : 8.0F;
    const RdoSeeds& seeds = tile_.seeds[static_cast<std::size_t>(family)];
    const Ints forms = Gather(seeds.forms.data(), model_.wave.Numbers());
    lanes = lanes & Equal(forms >> 16, 0) & (source_.tolerance * extra_bits < best_.error);
    if (!Any(lanes)) return;
    LoadTrial(seeds.blocks.data(), model_.wave.Numbers(), WithOpacity(forms & 0xffff), lanes);
    FindLines(shapes_, trial_.blocks, lines_);
    const Floats saved =
        (best_.error - MeasureError(shapes_, lines_, trial_.blocks, source_)) / source_.tolerance -
        extra_bits;
    const LaneArray<float> savings = Spill(Select(lanes, Max(saved, 0.0F), 0.0F));
    if (std::accumulate(std::begin(savings.values), std::end(savings.values), 0.0F) < kLeastBitsSaved) return;
    FitToSeed(lanes, {AllLanes(false), AllLanes(false)}, tile_.quality != Quality::kFast);
  }

  /// Tries new weights on the lines of the lane's last coded block.
  GALLEY_NEVER_INLINE void TryLastLines(Mask lanes) {
    const Ints forms = model_.forms & ~FlagsOfWeights(tile_.layout.encoding);
    SetForms(forms, lanes);
    const Mask suits =
        Without(lanes, shapes_.Has(kFirstPlaneHasExtremes | kSecondPlaneHasExtremes | kThreeColors) |
                           shapes_.has_subset[1]);
    if (!Any(suits)) return;
    SetForms(forms, suits);
    static_cast<Endpoints&>(trial_.blocks) = model_.blocks;
    trial_.statistics = model_.neighbors.statistics;
    trial_.sources = static_cast<int>(BlockSource::kLastLines);
    coder_.bits = 0.0F;
    FitWeights(suits, {AllLanes(false), AllLanes(false)});
  }

  GALLEY_NEVER_INLINE void TryCopy(const Mask& lanes, int distance) {
    if (!Any(lanes)) return;
    const Ints numbers = Select(lanes, model_.wave.Numbers() - distance, 0);
    LoadTrial(out_, numbers, Gather(chosen_forms_.data(), numbers), lanes);
    FindLines(shapes_, trial_.blocks, lines_);
    const Floats error = MeasureError(shapes_, lines_, trial_.blocks, source_);
    const Ints sources = SourceOfCopy(distance);
    const Floats cost = error + source_.tolerance * prices_.BitsOf(sources);
    const Mask wins = lanes & (cost < best_.cost);
    best_.cost = Select(wins, cost, best_.cost);
    best_.sources = Select(wins, sources, best_.sources);
    best_.distances = Select(wins, distance, best_.distances);
  }

  /// The trial is a seed. Its own endpoints have the least error, and new ones may take fewer bits.
  GALLEY_LANES_INLINE void FitToSeed(const Mask& lanes, const Mask (&pinned)[2], bool tries_new_endpoints) {
    Fit(lanes, {AllLanes(true), AllLanes(true)}, pinned);
    if (tries_new_endpoints) Fit(lanes, pinned, pinned);
  }

  /// Fits endpoints to the trial's weights, and then weights to those endpoints. The masks go by plane.
  GALLEY_NEVER_INLINE void Fit(const Mask& lanes, const Mask (&pinned_ends)[2],
                               const Mask (&pinned_weights)[2]) {
    SolveEndpoints(shapes_, source_, pinned_ends, trial_.blocks, coder_);
    trial_.statistics = model_.neighbors.statistics;
    trial_.sources = (trial_forms_ & 255) + int{kSourceCount};
    coder_.bits = Select(shapes_.has_subset[1], Floats(kPartitionBits), 0.0F);
    CodeEndpoints(coder_, shapes_, model_.neighbors.border, lanes, trial_.statistics, trial_.blocks);
    FitWeights(lanes, pinned_weights);
  }

  /// Finishes the trial, and keeps it in the lanes where it is the best so far.
  GALLEY_NEVER_INLINE void FitWeights(const Mask& lanes, const Mask (&pinned)[2]) {
    FindLines(shapes_, trial_.blocks, lines_);
    SolveWeights(shapes_, lines_, source_, pinned, trial_.blocks, coder_);
    CodeWeights(coder_, shapes_, lines_, model_.neighbors.border, lanes, trial_.statistics, trial_.blocks);
    const Floats error = MeasureError(shapes_, lines_, trial_.blocks, source_);
    const Floats cost = error + source_.tolerance * (coder_.bits + prices_.BitsOf(trial_.sources));
    const Mask wins = lanes & (cost < best_.cost);
    if (!Any(wins)) return;
    best_.cost = Select(wins, cost, best_.cost);
    best_.error = Select(wins, error, best_.error);
    best_.sources = Select(wins, trial_.sources, best_.sources);
    best_.partitions = Select(wins, shapes_.partition, best_.partitions);
    best_.distances = Select(wins, 0, best_.distances);
    TakeEndpoints(wins, shapes_.subsets, trial_.blocks, best_.blocks);
    for (int plane = 0; plane < shapes_.planes; ++plane) {
      for (int i = 0; i < 16; ++i)
        best_.blocks.weights[plane][i] =
            Select(wins, trial_.blocks.weights[plane][i], best_.blocks.weights[plane][i]);
    }
    TakeStatistics(wins, trial_.statistics, best_.statistics);
  }

  GALLEY_LANES_INLINE void TakeEndpoints(const Mask& lanes, int subsets, const Endpoints& from,
                                         Endpoints& to) const {
    for (int s = 0; s < subsets; ++s) {
      for (int c = 0; c < tile_.channels; ++c) {
        to.low[s][c] = Select(lanes, from.low[s][c], to.low[s][c]);
        to.high[s][c] = Select(lanes, from.high[s][c], to.high[s][c]);
      }
    }
  }

  GALLEY_LANES_INLINE void TakeStatistics(const Mask& lanes, const Statistics& from, Statistics& to) const {
    for (int i = 0; i < Statistics::CountFor(tile_.channels); ++i)
      to.values[i] = Select(lanes, from.values[i], to.values[i]);
  }

  /// Writes the best candidates, and moves the model past them.
  GALLEY_NEVER_INLINE void Commit() {
    const Mask& present = model_.wave.Present();
    const Ints& numbers = model_.wave.Numbers();
    model_.SetSources(best_.sources, best_.partitions);
    if (Any(model_.is_coded)) {
      TakeEndpoints(model_.has_own_lines, model_.shapes.subsets, best_.blocks, model_.blocks);
      std::ranges::copy(best_.blocks.weights[0], model_.blocks.weights[0]);
      std::ranges::copy(best_.blocks.weights[1], model_.blocks.weights[1]);
      TakeStatistics(model_.is_coded, best_.statistics, model_.neighbors.statistics);
      FindLines(model_.shapes, model_.blocks, model_.lines);
      Pack(model_.shapes, model_.blocks, packed_);
    }
    model_.neighbors.Depart(model_.shapes, model_.lines, model_.blocks, model_.is_coded,
                            model_.is_from_above);
    ScatterBlocks(packed_, present, numbers, best_.distances, tile_.layout.BlockSize(), out_);
    const LaneArray<std::int32_t> places = Spill(numbers);
    for (std::uint32_t rest = Bits(present); rest != 0; rest &= rest - 1) {
      const auto block = static_cast<std::size_t>(places[std::countr_zero(rest)]);
      chosen_forms_[block] =
          FormOf(tile_.layout.encoding, out_ + block * tile_.layout.BlockSize()).value_or(BlockForm{});
    }
    prices_.Count(present, best_.sources);
    has_last_lines_ = Without(has_last_lines_ | model_.has_own_lines,
                              Equal(model_.wave.Column(), static_cast<int>(tile_.layout.columns) - 1));
  }

  TileModel model_;
  SourceBlocks source_{};
  ChoosingCoder coder_{};
  Candidate best_{};
  Candidate trial_{};
  Shapes shapes_{};  ///< Of the trial, as are the next two.
  Lines lines_{};
  Ints trial_forms_{};
  LineBlocks seed_{};
  Ints seed_forms_{};
  PackedBlocks packed_{};
  Mask is_pinned_[2]{};  ///< By plane, the lanes that must keep the seed's endpoints and weights.
  Mask has_last_lines_{};
  SourcePrices prices_;
  const RdoTile& tile_;
  std::uint8_t* out_;
  std::vector<BlockForm> chosen_forms_;
};

inline void SearchTile(const RdoTile& tile, std::uint8_t* out) {
  // The search is too large for the stack of a small thread.
  std::make_unique<TileSearch>(tile, out)->Run();
}
