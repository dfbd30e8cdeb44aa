// A Vorbis packet depends on its neighbours only through the shape of its window. So a long sound is encoded
// in overlapping stretches, at once, and these are joined where two have cut the same block. For the same
// reason, the packets at a loop's ends can be encoded again by themselves.
#include <atomic>

#include "kinds/audio/worker/ogg_pages.h"
#include "kinds/audio/worker/ogg_writers.h"
#include "kinds/audio/worker/seam.h"
#include "kinds/audio/worker/vorbis_codec.h"

namespace galley::audio {
namespace {

constexpr std::int64_t kStretchFrames = 8 * kRunFrames;
constexpr std::int64_t kOverlapFrames = 1 << 16;
constexpr std::int64_t kEncodedAtOnce = 4096;

/// Until an encoder no longer hears that it began in the middle.
constexpr std::int64_t kSettlingFrames = 1 << 14;

/// The encoder of a looped sound also hears this much of what follows it, which is more than a block.
constexpr std::int64_t kLeadOutFrames = 8192;

/// One encoder, which starts in the middle of a sound and goes on for as long as it is asked to.
struct Stretch {
  /// Takes in the frames before `until`. `end` is the end of what there is to encode.
  Status Advance(const Sound& sound, std::int64_t until, std::int64_t end) {
    for (until = std::min(until, end); next < until;) {
      GALLEY_ASSIGN(const Clip clip, ReadClip(sound, next, std::min(next + kRunFrames, until)));
      for (; next < clip.end; next = std::min(next + kEncodedAtOnce, clip.end))
        encoder->Encode(clip.Frames(next, std::min(next + kEncodedAtOnce, clip.end)), packets);
      if (next == end) encoder->Encode({}, packets);
    }
    return {};
  }

  /// Drops the packets that come before `other`, and says whether the next one can follow it.
  bool SkipTo(const VorbisPacket& other) {
    while (!packets.empty() && packets.front().middle < other.middle) packets.pop_front();
    if (packets.size() < 2 || other.middle < first + kSettlingFrames ||
        packets.front().middle != other.middle || packets.front().shape.is_long != other.shape.is_long ||
        packets.front().shape.is_next_long != other.shape.is_next_long)
      return false;
    packets.pop_front();
    return true;
  }

  std::int64_t first = 0;
  std::int64_t next = 0;
  std::unique_ptr<VorbisEncoder> encoder;
  std::deque<VorbisPacket> packets;
};

/// Gives the packets of a whole sound in order. Stretches are encoded a batch at a time, as they come to be
/// needed, and are dropped once they have been passed. The size of a batch has no effect on the packets.
class JoinedStretches {
 public:
  JoinedStretches(const Sound& sound, double quality, JobContext& context)
      : sound_(sound),
        quality_(quality),
        context_(context),
        end_(sound.frames + (sound.loop ? kLeadOutFrames : 0)),
        stretches_(static_cast<std::size_t>(
            std::max<std::int64_t>(end_ - 2 * kOverlapFrames - 1, 0) / kStretchFrames + 1)) {}

  /// Call this first.
  Result<std::vector<Bytes>> Headers() {
    GALLEY_TRY(EncodeBatch());
    return stretches_.front().encoder->Headers(sound_.loop);
  }

  /// There is a next packet until one has reached the end of the sound.
  Result<VorbisPacket> Next() {
    Stretch& stretch = stretches_[current_];
    // Where no block is alike, the earlier encoder carries on.
    while (stretch.packets.empty()) {
      if (stretch.next == end_)
        return Error{ErrorCode::kSystem, "libvorbis has left out the end of the sound"};
      GALLEY_TRY(stretch.Advance(sound_, stretch.next + kRunFrames, end_));
      carried_to_ = stretch.next;
      ReportProgress();
    }
    VorbisPacket packet = std::move(stretch.packets.front());
    stretch.packets.pop_front();
    const std::size_t later =
        std::min(static_cast<std::size_t>(packet.middle / kStretchFrames), stretches_.size() - 1);
    if (later <= current_ || stretch.next == end_) return packet;
    if (later == begun_) GALLEY_TRY(EncodeBatch());
    if (later - 1 > current_) stretches_[later - 1] = {};
    if (stretches_[later].SkipTo(packet)) stretches_[std::exchange(current_, later)] = {};
    return packet;
  }

 private:
  Status EncodeBatch() {
    const std::size_t count =
        std::min<std::size_t>(std::clamp(48U / sound_.channels, 4U, 24U), stretches_.size() - begun_);
    const std::size_t first = std::exchange(begun_, begun_ + count);
    return TryEach(count, context_, [&](std::size_t index) -> Status {
      Stretch& stretch = stretches_[first + index];
      stretch.next = stretch.first = static_cast<std::int64_t>(first + index) * kStretchFrames;
      GALLEY_ASSIGN(stretch.encoder, VorbisEncoder::Make(sound_, quality_, stretch.first));
      GALLEY_TRY(stretch.Advance(sound_, stretch.first + kStretchFrames + kOverlapFrames, end_));
      ++done_;
      ReportProgress();
      return {};
    });
  }

  void ReportProgress() {
    context_.SetProgress(0.9F * static_cast<float>(done_) / static_cast<float>(stretches_.size()) +
                         0.1F * static_cast<float>(carried_to_) / static_cast<float>(end_));
  }

  const Sound& sound_;
  double quality_;
  JobContext& context_;
  std::int64_t end_;
  std::vector<Stretch> stretches_;
  std::size_t current_ = 0;
  std::size_t begun_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::int64_t carried_to_ = 0;
};

/// Returns the packets that a decoder needs for those frames, as far as there are any.
std::span<VorbisPacket> PacketsFor(std::span<VorbisPacket> packets, std::int64_t first, std::int64_t end) {
  const auto after_first = std::ranges::upper_bound(packets.subspan(1), first, {}, &VorbisPacket::middle);
  const auto last =
      std::ranges::lower_bound(packets.first(packets.size() - 1), end, {}, &VorbisPacket::middle);
  return packets.first(static_cast<std::size_t>(last - packets.first(packets.size() - 1).begin()) + 1)
      .subspan(static_cast<std::size_t>(after_first - packets.subspan(1).begin()));
}

Status MendVorbisSeam(const Sound& sound, AudioLoop loop, double quality, std::span<const Bytes> headers,
                      std::span<VorbisPacket> packets, JobContext& context) {
  GALLEY_ASSIGN(const auto encoder, VorbisEncoder::Make(sound, quality, 0));
  const std::int64_t reach = encoder->BlockSize(true) / 2;
  if (sound.WrapsAtStart()) {
    // The library had to guess at the half of the first block that comes before the sound.
    GALLEY_ASSIGN(const Clip start, ReadClip(sound, -reach, reach));
    encoder->EncodeAgain(packets.front(), start);
  }
  const std::span<VorbisPacket> bumped =
      PacketsFor(packets, Signed(loop.end) - Seam::kBumpReach, Signed(loop.end) + Seam::kBumpReach);
  GALLEY_ASSIGN(const Clip around_end,
                ReadClip(sound, bumped.front().middle - reach, bumped.back().middle + reach));
  VorbisDecoder decoder(headers);
  Seam seam(sound, loop);
  const auto encode = [&]() -> Status {
    Clip clip = around_end;
    seam.AddBump(clip);
    for (VorbisPacket& packet : bumped) encoder->EncodeAgain(packet, clip);
    for (const Clip* wanted : {&seam.Head(), &seam.Tail()}) {
      GALLEY_ASSIGN(const Clip decoded, decoder.Decode(PacketsFor(packets, wanted->first, wanted->end)));
      seam.Hear(decoded);
    }
    return {};
  };
  return seam.Mend(encode, context);
}

}  // namespace

Status WriteVorbis(const Sound& sound, double quality, JobContext& context, const WriteBytes& write) {
  JoinedStretches stretches(sound, quality, context);
  GALLEY_ASSIGN(const std::vector<Bytes> headers, stretches.Headers());
  OggPages pages(write);
  GALLEY_TRY(pages.AddHeaders(headers));
  // The packets of a looped sound wait until its seam is mended.
  std::vector<VorbisPacket> waiting;
  for (std::int64_t reached = 0; reached < sound.frames;) {
    GALLEY_ASSIGN(VorbisPacket packet, stretches.Next());
    reached = packet.middle;
    if (sound.loop) {
      waiting.push_back(std::move(packet));
    } else {
      GALLEY_TRY(pages.Add(packet.bytes, packet.middle, sound.frames));
    }
  }
  if (sound.loop) GALLEY_TRY(MendVorbisSeam(sound, *sound.loop, quality, headers, waiting, context));
  for (const VorbisPacket& packet : waiting) GALLEY_TRY(pages.Add(packet.bytes, packet.middle, sound.frames));
  return {};
}

}  // namespace galley::audio
