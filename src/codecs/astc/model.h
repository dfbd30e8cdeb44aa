// The constants of the model that predicts a block's error. They were fitted together, for the most PSNR in a
// given time, so they are not the values that theory alone would give. They affect which blocks are tried,
// and never whether a block is valid.
#pragma once

namespace galley::astc {

/// The error that every texel has, mostly from being rounded to 8 bits.
inline constexpr float kTexelNoise = 0.89F;

/// Fitting a line's ends to the rounded weights takes some of their error away, as if this many weights were
/// added without any. Each further subset adds the second number.
inline constexpr float kFittedWeights = 24;
inline constexpr float kFittedWeightsOfSubset = 3.3F;

/// Weights are rounded as finely as if their range had this many more steps, since they are stretched to suit
/// it.
inline constexpr float kSpareSteps = 0.8F;

/// These scale the estimated noise from rounding weights, in a grid that is not full and in one that is.
inline constexpr float kGridNoise = 0.9F;
inline constexpr float kFullGridNoise = 0.18F;

/// A full grid also gets this share of the error from rounding its weights as they are.
inline constexpr float kMeasuredRounding = 0.36F;

/// A grid that lost all detail would have this share less noise from rounding, since its weights span less.
inline constexpr float kNarrowing = 0.2F;

/// A grid that subsets share loses this share of the detail that it seems to, since each subset's ends are
/// free.
inline constexpr float kSubsetDetailShare = 0.77F;

/// A texel's error in one channel, for each unit of `Option::endpoint_noise`.
inline constexpr float kEndpointNoise = 0.032F;

/// The number of channels' worth of endpoint noise that each family has. That of `kRgb` is 2, because new
/// weights make up for the part that lies along the line.
inline constexpr float kGrayNoise = 1.1F;
inline constexpr float kGrayAlphaNoise = 1.5F;
inline constexpr float kScaledNoise = 2.2F;
inline constexpr float kAlphaNoise = 0.73F;

/// A line that is short enough for a mode with an offset has this share of the endpoint noise.
inline constexpr float kOffsetNoiseShare = 0.22F;

/// The `Option::endpoint_noise` at which the families of one budget are compared.
inline constexpr float kOrdinaryEndpointNoise = 8;

/// A scaled line loses this share of the spread that leaves its hue, and this much for each texel because a
/// decoder rounds its low endpoint down.
inline constexpr float kOffHueShare = 0.75F;
inline constexpr float kScaleTruncation = 0.1F;

/// The step of HDR endpoints is about this share of the greatest difference that they must reach.
inline constexpr float kHdrStepOfReach = 0.018F;

/// Predictions for these layouts are too hopeful by these factors.
inline constexpr float kTwoPlanesHandicap = 1.06F;
inline constexpr float kSubsetsHandicap = 1.08F;

/// A rough error has a share of the spread along the lines. It is the share that one line loses times the
/// first of these, plus the second.
inline constexpr float kTwoPlanesLoss = 1.5F;
inline constexpr float kTwoPlanesLeastLoss = 0.002F;
inline constexpr float kSubsetsLoss = 1;
inline constexpr float kSubsetsLeastLoss = 0.0001F;

/// The lines of subsets leave this share of the spread that lies off the block's plane of colours.
inline constexpr float kOffPlaneLeft = 0.13F;

/// A channel may pass 0 or 255 by this much before that counts as the end of its line's room.
inline constexpr float kClippedUnits = 6;

/// A block is searched again, with its grids tried and not predicted, if its error is more than this times
/// the predicted one, plus the second number for each texel.
inline constexpr float kSurprise = 1.7F;
inline constexpr float kSurpriseOfTexel = 14;

/// The greater this is, the less a pattern's long border counts against choosing it.
inline constexpr float kBorderOffset = 2.3F;

}  // namespace galley::astc
