// The constants of the block codec's model. They are part of the pak format: changing one makes paks
// unreadable.
//
// These constants were fitted by coordinate descent, to minimise the coded size of BC7, BC1, BC3 and BC5
// blocks from about 100 crops of photographs and game textures. None of those is in the benchmark.
#pragma once

namespace galley {

/// A name such as `span_by_range` is the factor of the range in the prediction of the span.
struct ModelConstants {
  /// For a channel that leads a plane.
  struct Leader {
    float span_by_activity, span_by_range, span_scale, span_scale_by_miss, center_scale, center_scale_by_span;
  };

  /// For a channel that follows green. The growth is green's span over its usual span.
  struct Follower {
    float span_scale, span_scale_by_growth, center_scale, center_scale_by_growth;
  };

  struct Endpoints {
    Leader green;
    Leader second_plane;
    Follower follower;
    float split_span, split_span_by_unit, second_span_by_slope, center_scale_by_span_miss, least_scale;
    float far_border_weight, reach, calm_span, offset_weight;
    float slope_rate, activity_rate, span_miss_rate, center_miss_rate;
  };

  struct Plane {
    float scale_by_usual, scale_by_errors, scale_by_border, scale_by_range, least_scale, most_scale;
  };

  struct Pixels {
    Plane first_plane;
    Plane second_plane;
    float split_trust, split_scale_by_range, short_step, miss_rate, calm, calm_by_miss, tap_rate, tap_decay;
    float resting_taps[3];
  };

  Endpoints endpoints;
  Pixels pixels;
};

inline constexpr ModelConstants kModel = {.endpoints = {.green = {.span_by_activity = 0.47F,
                                                                  .span_by_range = 0.58F,
                                                                  .span_scale = 0.536F,
                                                                  .span_scale_by_miss = 2.05F,
                                                                  .center_scale = 0.723F,
                                                                  .center_scale_by_span = 0.495F},
                                                        .second_plane = {.span_by_activity = 0.277F,
                                                                         .span_by_range = 0.323F,
                                                                         .span_scale = 0.573F,
                                                                         .span_scale_by_miss = 1.38F,
                                                                         .center_scale = 0.63F,
                                                                         .center_scale_by_span = 0.433F},
                                                        .follower = {.span_scale = 2.46F,
                                                                     .span_scale_by_growth = 0.618F,
                                                                     .center_scale = 1.53F,
                                                                     .center_scale_by_growth = 0.177F},
                                                        .split_span = 0.538F,
                                                        .split_span_by_unit = 2.12F,
                                                        .second_span_by_slope = 0.493F,
                                                        .center_scale_by_span_miss = 0.484F,
                                                        .least_scale = 0.0687F,
                                                        .far_border_weight = 0.148F,
                                                        .reach = 0.113F,
                                                        .calm_span = 1.03F,
                                                        .offset_weight = 2.12F,
                                                        .slope_rate = 0.492F,
                                                        .activity_rate = 0.737F,
                                                        .span_miss_rate = 0.417F,
                                                        .center_miss_rate = 0.531F},
                                          .pixels = {.first_plane = {.scale_by_usual = 0.769F,
                                                                     .scale_by_errors = 0.981F,
                                                                     .scale_by_border = 1.03F,
                                                                     .scale_by_range = 0.0998F,
                                                                     .least_scale = 0.248F,
                                                                     .most_scale = 1.22F},
                                                     .second_plane = {.scale_by_usual = 0.994F,
                                                                      .scale_by_errors = 0.975F,
                                                                      .scale_by_border = 1.14F,
                                                                      .scale_by_range = 0.00294F,
                                                                      .least_scale = 0.453F,
                                                                      .most_scale = 11.2F},
                                                     .split_trust = 0.849F,
                                                     .split_scale_by_range = 0.298F,
                                                     .short_step = 0.002F,
                                                     .miss_rate = 0.95F,
                                                     .calm = 1.08F,
                                                     .calm_by_miss = 0.106F,
                                                     .tap_rate = 0.95F,
                                                     .tap_decay = 0.00972F,
                                                     .resting_taps = {0.828F, 0.695F, 0.247F}}};

}  // namespace galley
