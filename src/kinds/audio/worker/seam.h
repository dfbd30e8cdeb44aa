// A lossy codec's error is smooth within a sound, but the errors at a loop's two ends have nothing to do with
// each other. The jump from one to the other is a step, which is heard as a click in a low, smooth sound.
//
// So the frames around the loop's end are encoded and decoded several times over, with a small smooth bump
// added to them, until the error at the end meets the error at the start. The result is an ordinary stream,
// which has no seam in any decoder. A step that the source itself has is kept.
#pragma once

#include "kinds/audio/sound.h"

namespace galley::audio {

/// A lossy codec spreads the error of a sharp jump around it. So if the sound jumps on its way into or
/// out of a loop that is itself smooth, the 512 frames outside the loop are faded to meet it. The loop is
/// unchanged.
Result<Sound> WithoutJumpsBesideLoop(Sound sound);

class Seam {
 public:
  /// The bump reaches this many frames to each side of the loop's end.
  static constexpr std::int64_t kBumpReach = 512;

  /// The sound must outlive the seam.
  Seam(const Sound& sound, AudioLoop loop);

  /// The decoded frames that the seam must hear: the loop's first few, and its last few.
  const Clip& Head() const { return head_; }
  const Clip& Tail() const { return tail_; }

  /// Takes decoded frames. They replace any that were heard before at the same place.
  void Hear(const Clip& decoded);

  /// Adds the present bump to the frames of `clip` that it covers.
  void AddBump(Clip& clip) const;

  /// Searches for a bump. `encode` must encode the frames that it covers, with `AddBump`, and pass what they
  /// decode to to `Hear`. Its last call is with the best bump. There is a warning if a click remains.
  Status Mend(const std::function<Status()>& encode, JobContext& context);

 private:
  struct Roughness;
  Roughness Measure(std::size_t channel) const;
  void GrowBump(std::size_t channel, const Roughness& roughness, double scale, std::int64_t reach);

  const Sound& sound_;
  Clip head_;
  Clip tail_;
  Clip true_head_;
  Clip true_tail_;
  Clip bump_;
};

}  // namespace galley::audio
