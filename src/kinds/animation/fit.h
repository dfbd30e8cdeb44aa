// Codes one curve in as few bits as its tolerance allows.
#pragma once

#include "kinds/animation/clip_writer.h"

namespace galley::animation {

/// Within `tolerance` of the curve at each of its keys, or as near as floats go. Nothing if `rest` is.
std::optional<CodedTrack> Fit(const Curve& curve, const Value& rest, double tolerance);

}  // namespace galley::animation
