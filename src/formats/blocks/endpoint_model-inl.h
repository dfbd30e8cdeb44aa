// Predicts and codes the endpoints of a vector of blocks.
//
// Each channel of each line takes two symbols: its span, which is the high code less the low one, and then
// its low code. A channel that leads a plane, which green does for the first, has its span predicted from how
// busy the picture is nearby, and its centre from the pixels that border the subset. The other channels
// follow green, by the slopes that neighbouring lines had. The scale of each symbol starts from the recent
// errors for the same symbol.

/// Returns the difference between the greatest and the least pixel of the border.
GALLEY_LANES_INLINE Floats RangeOf(const Border& border, int channel) {
  const Floats(&top)[4] = border.top[channel];
  const Floats(&left)[4] = border.left[channel];
  return Max(Max(Max(top[0], top[3]), Max(left[1], left[3])), top[2]) -
         Min(Min(Min(top[0], top[3]), Min(left[1], left[3])), top[2]);
}

/// Predicts the centre of a subset from the border, in which the pixels that touch the subset count most.
class CenterPredictor {
 public:
  GALLEY_LANES_INLINE CenterPredictor(const Shapes& shapes, int subset) {
    const float far = kModel.endpoints.far_border_weight;
    Floats total = 0.0F;
    for (int i = 0; i < 2; ++i) {
      top_[i] = Select(Overlap(shapes.members[subset], 2 << 2 * i), Floats(1.0F), far);
      left_[i] = Select(Overlap(shapes.members[subset], 16 << 8 * i), Floats(1.0F), far);
      total = total + (top_[i] + left_[i]);
    }
    share_ = Floats(1.0F) / total;
  }

  GALLEY_LANES_INLINE Floats operator()(const Border& border, int c) const {
    const Floats mean = ((border.top[c][1] * top_[0] + border.top[c][3] * top_[1]) +
                         (border.left[c][1] * left_[0] + border.left[c][3] * left_[1])) *
                        share_;
    return mean + (mean - border.corner[c]) * kModel.endpoints.reach;
  }

 private:
  Floats top_[2];
  Floats left_[2];
  Floats share_;
};

/// What the model expects of one channel of a line. All but the factors are values, not codes.
struct EndpointForecast {
  Floats span;
  Floats span_scale;
  Floats center;
  Floats center_scale;
  Floats center_scale_by_span;
};

/// The codes that one channel of a line can have.
struct EndpointRange {
  Mask rises;       ///< The span is not negative.
  Mask span_skips;  ///< Only every other span is possible.
  Mask low_skips;   ///< Only every other code is possible, which the parities give.
  Floats low_parity;
  Floats high_parity;
};

/// What came of coding one channel of a line.
struct EndpointOutcome {
  Floats low_code;
  Floats high_code;
  Floats span;
  Floats center;
};

template <typename Coder>
GALLEY_LANES_INLINE EndpointOutcome CodeChannel(Coder& coder, const Shapes& shapes, int s, int c,
                                                const Mask& lanes, const EndpointScale& scale,
                                                const EndpointRange& range, const EndpointForecast& forecast,
                                                Endpoints& ends) {
  const ModelConstants::Endpoints& k = kModel.endpoints;
  const Floats to_code = shapes.last_code[c] * (1 / LargestValue(shapes.encoding));
  // The symbol counts the possible codes from `first`.
  const auto code = [&](Symbol::Kind kind, const Mask& skips, const Floats& first, const Floats& final,
                        const Floats& wanted, const Floats& mean, const Floats& spread) GALLEY_INLINE_LAMBDA {
    const Floats stride = Select(skips, Floats(2.0F), 1.0F);
    const Floats per_code = Select(skips, Floats(0.5F), 1.0F);
    const Floats last = Floor(Max((final - first) * per_code, 0.0F));
    const Odds odds = {Clamp((mean * to_code - first) * per_code + 0.5F, 0.0F, last + 1.0F),
                       spread * (to_code * per_code) + k.least_scale, last};
    return first + stride * coder.Code(Symbol{kind, s, c, lanes, (wanted - first) * per_code,
                                              scale.Unit() * stride, odds});
  };
  const Floats top = Select(range.low_skips, shapes.last_code[c] - 1.0F, shapes.last_code[c]);
  const Floats parity_change = range.high_parity - range.low_parity;
  const Floats span_code =
      code(Symbol::Kind::kSpan, range.span_skips, Select(range.rises, 0.0F, parity_change - top),
           parity_change + top, ends.high[s][c] - ends.low[s][c], forecast.span, forecast.span_scale);
  const Floats span = span_code * scale.Unit();
  const Floats least_low = range.high_parity - span_code;
  const Floats low_code =
      code(Symbol::Kind::kLow, range.low_skips, Max(range.low_parity, least_low),
           top + Min(range.low_parity, least_low), ends.low[s][c], forecast.center - span * 0.5F,
           forecast.center_scale + Abs(span - forecast.span) * k.center_scale_by_span_miss +
               Abs(span) * forecast.center_scale_by_span);
  const Floats high_code = low_code + span_code;
  ends.low[s][c] = Select(lanes, low_code, ends.low[s][c]);
  ends.high[s][c] = Select(lanes, high_code, ends.high[s][c]);
  return {low_code, high_code, span,
          (low_code + high_code) * (shapes.encoding == BlockEncoding::kBc6h ? scale.Unit() * 0.5F
                                                                            : scale.Unit() * (255.0F / 512))};
}

/// Updates one channel's statistics.
GALLEY_LANES_INLINE void Learn(int c, const Mask& lanes, const EndpointForecast& forecast,
                               const EndpointOutcome& outcome, const Floats& covariance,
                               Statistics& statistics) {
  const ModelConstants::Endpoints& k = kModel.endpoints;
  Follow(lanes, Abs(outcome.span), k.activity_rate, statistics.Activity(c));
  Follow(lanes, Abs(outcome.span - forecast.span), k.span_miss_rate, statistics.SpanMiss(c));
  Follow(lanes, Abs(outcome.center - forecast.center), k.center_miss_rate, statistics.CenterMiss(c));
  Follow(lanes, covariance, k.slope_rate, statistics.Covariance(c));
}

GALLEY_LANES_INLINE EndpointForecast ForecastLeader(const ModelConstants::Leader& k, const Floats& span,
                                                    const Floats& center, int c, Statistics& statistics) {
  return {span, span * k.span_scale + statistics.SpanMiss(c) * k.span_scale_by_miss, center,
          statistics.CenterMiss(c) * k.center_scale, k.center_scale_by_span};
}

/// Codes subset `s` of the given lanes. Only the first subset of a block changes the statistics.
template <typename Coder>
GALLEY_NEVER_INLINE void CodeLine(Coder& shared_coder, const Shapes& shapes, int s, const Border& border,
                                  Mask lanes, Statistics& statistics, Endpoints& ends) {
  const ModelConstants::Endpoints& k = kModel.endpoints;
  typename Coder::Local coder(shared_coder);
  const CenterPredictor center_of(shapes, s);

  // Green is coded with its parity bits, and so fixes those of the other channels.
  const EndpointScale green_scale(shapes, 0);
  const Floats usual_span =
      statistics.Activity(0) * k.green.span_by_activity + RangeOf(border, 0) * k.green.span_by_range;
  const EndpointForecast green_forecast = ForecastLeader(
      k.green,
      Select(shapes.has_subset[1], usual_span * k.split_span + green_scale.Unit() * k.split_span_by_unit,
             usual_span),
      center_of(border, 0), 0, statistics);
  const Floats forced_parity = Select(shapes.has_odd_codes, Floats(1.0F), 0.0F);
  const EndpointOutcome green = CodeChannel(
      coder, shapes, s, 0, lanes, green_scale,
      {!shapes.Has(kThreeColors), shapes.shares_parity, shapes.has_odd_codes, forced_parity, forced_parity},
      green_forecast, ends);
  const Floats low_parity = Select(shapes.has_parity, ToFloats(ToInts(green.low_code) & 1), 0.0F);
  const Floats high_parity = Select(shapes.has_parity, ToFloats(ToInts(green.high_code) & 1), 0.0F);
  const Floats green_offset = green.center - green_forecast.center;
  const Floats growth = (Abs(green.span) + k.calm_span) * RoughInverse(statistics.Activity(0) + k.calm_span);
  const Floats per_green_variance = Floats(1.0F) / statistics.Covariance(0);
  const Floats offset_weight = green_offset * k.offset_weight;
  if (s == 0)
    Learn(0, lanes, green_forecast, green, green.span * green.span + green_offset * offset_weight,
          statistics);

  for (int c = 1; c < shapes.channels; ++c) {
    if (c == 3) {
      const Mask is_opaque = lanes & shapes.Has(kOpaqueShape);
      ends.low[s][c] = Select(is_opaque, shapes.last_code[c], ends.low[s][c]);
      ends.high[s][c] = Select(is_opaque, shapes.last_code[c], ends.high[s][c]);
      lanes = Without(lanes, is_opaque);
      if (!Any(lanes)) break;
    }
    const ModelConstants::Follower& f = k.follower;
    const Floats slope = Clamp(statistics.Covariance(c) * per_green_variance, -2.0F, 3.0F);
    const Floats border_center = center_of(border, c);
    EndpointForecast forecast = {
        slope * green.span, statistics.SpanMiss(c) * (growth * f.span_scale_by_growth + f.span_scale),
        border_center + slope * green_offset,
        statistics.CenterMiss(c) * (growth * f.center_scale_by_growth + f.center_scale), 0.0F};
    const Mask leads = shapes.on_second_plane[c];
    if (Any(leads)) {
      const ModelConstants::Leader& l = k.second_plane;
      const Floats span = statistics.Activity(c) * l.span_by_activity + RangeOf(border, c) * l.span_by_range +
                          Abs(forecast.span) * k.second_span_by_slope;
      const EndpointForecast own = ForecastLeader(l, span, forecast.center, c, statistics);
      forecast = {Select(leads, own.span, forecast.span), Select(leads, own.span_scale, forecast.span_scale),
                  forecast.center, Select(leads, own.center_scale, forecast.center_scale),
                  Select(leads, own.center_scale_by_span, 0.0F)};
    }
    const EndpointOutcome outcome =
        CodeChannel(coder, shapes, s, c, lanes, EndpointScale(shapes, c),
                    {leads, shapes.has_parity, shapes.has_parity, low_parity, high_parity}, forecast, ends);
    if (s == 0)
      Learn(c, lanes, forecast, outcome,
            outcome.span * green.span + (outcome.center - border_center) * offset_weight, statistics);
  }
}

/// Codes the endpoints of the `coded` lanes, and leaves those of the others as they are.
template <typename Coder>
GALLEY_LANES_INLINE void CodeEndpoints(Coder& coder, const Shapes& shapes, const Border& border,
                                       const Mask& coded, Statistics& statistics, Endpoints& ends) {
  for (int s = 0; s < shapes.subsets && Any(coded & shapes.has_subset[s]); ++s)
    CodeLine(coder, shapes, s, border, coded & shapes.has_subset[s], statistics, ends);
}
