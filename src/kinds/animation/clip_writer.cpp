#include "kinds/animation/clip_writer.h"

#include <tuple>

#include "base/try.h"

namespace galley::animation {
namespace {

using clip_layout::Codes;
using clip_layout::kLevels;
using clip_layout::kStride;
using Widths = std::array<unsigned, 3>;

class BitWriter {
 public:
  explicit BitWriter(Bytes start) : bytes_(std::move(start)) {}

  /// The low `width` bits, at most 32.
  void Put(std::int64_t value, unsigned width) {
    pending_ |= (static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << width) - 1)) << count_;
    for (count_ += width; count_ >= 8; count_ -= 8, pending_ >>= 8U)
      bytes_.push_back(static_cast<std::uint8_t>(pending_));
  }

  Bytes Finish() {
    Put(0, (8 - count_) % 8);
    return std::move(bytes_);
  }

 private:
  Bytes bytes_;
  std::uint64_t pending_ = 0;
  unsigned count_ = 0;
};

unsigned SignedWidth(std::int64_t code) {
  return code == 0
             ? 0
             : static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(code < 0 ? ~code : code))) + 1;
}

Codes StoredCodes(std::span<const Codes> keys, unsigned level, std::uint32_t index) {
  const auto last = static_cast<std::uint32_t>(keys.size() - 1);
  if (level == 0) return keys[std::min(index * kStride, last)];
  const std::uint32_t half = kStride >> level;
  const std::uint32_t low = index * 2 * half;
  const std::uint32_t high = std::min(low + 2 * half, last);
  const Codes line = clip_layout::Predict(keys[low], keys[high], half, high - low);
  const Codes& key = keys[low + half];
  return {key[0] - line[0], key[1] - line[1], key[2] - line[2]};
}

std::uint32_t LevelSize(std::span<const Codes> keys, unsigned level) {
  return clip_layout::KeysInLevel(static_cast<std::uint32_t>(keys.size()), level);
}

Widths LevelWidths(std::span<const Codes> keys, unsigned level) {
  Widths widths{};
  for (std::uint32_t index = 0; index < LevelSize(keys, level); ++index) {
    const Codes codes = StoredCodes(keys, level, index);
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], SignedWidth(codes[i]));
  }
  return widths;
}

/// The frames at the lowest usual rate that has one at each of `times`. Zero if there is none.
std::uint16_t FindFrameRate(std::span<const float> times) {
  float least_gap = 1;
  for (std::size_t i = 1; i < times.size(); ++i) least_gap = std::min(least_gap, times[i] - times[i - 1]);
  const auto by_gap = static_cast<std::uint16_t>(std::round(1 / std::max(least_gap, 1e-4F)));
  for (const std::uint16_t rate : std::array<std::uint16_t, 6>{by_gap, 24, 25, 30, 60, 120}) {
    const auto is_frame = [&](float time) {
      const double frame = std::round(double{time} * rate);
      return frame < clip_layout::kMaxFrames &&
             clip_layout::TimeOfFrame(static_cast<std::uint32_t>(frame), rate) == time;
    };
    // With few keys on many frames, a table of times is the smaller.
    if (double{times.back()} * rate < 2.0 * static_cast<double>(times.size()) &&
        std::ranges::all_of(times, is_frame))
      return rate;
  }
  return 0;
}

std::vector<float> ChooseFrames(std::span<const CodedTrack* const> tracks, clip_layout::Header& header) {
  std::vector<float> frames;
  for (const CodedTrack* track : tracks) {
    if (std::ranges::includes(frames, track->times)) continue;
    std::vector<float> merged;
    std::ranges::set_union(frames, track->times, std::back_inserter(merged));
    frames = std::move(merged);
  }
  if (frames.empty()) frames.push_back(0);
  header.frame_rate = FindFrameRate(frames);
  if (header.frame_rate != 0) {
    frames.resize(static_cast<std::size_t>(std::round(double{frames.back()} * header.frame_rate)) + 1);
    for (std::uint32_t i = 0; i < frames.size(); ++i)
      frames[i] = clip_layout::TimeOfFrame(i, header.frame_rate);
  }
  header.frame_count = static_cast<std::uint32_t>(frames.size());
  return frames;
}

void PutKeyFrames(const CodedTrack& track, const clip_layout::Header& header, std::span<const float> frames,
                  BitWriter& bits) {
  const auto form =
      clip_layout::KeyFramesOf(static_cast<std::uint32_t>(track.times.size()), header.frame_count);
  if (form == clip_layout::KeyFrames::kList) {
    for (const float time : track.times)
      bits.Put(std::ranges::lower_bound(frames, time) - frames.begin(), header.FrameBits());
  } else if (form == clip_layout::KeyFrames::kMask) {
    std::size_t key = 0;
    for (const float frame : frames) {
      const bool has_key = key < track.times.size() && track.times[key] == frame;
      bits.Put(has_key ? 1 : 0, 1);
      key += has_key ? 1 : 0;
    }
  }
}

void PutTrack(const CodedTrack& track, const clip_layout::Header& header, std::span<const float> frames,
              BitWriter& bits) {
  const std::size_t components = CodesOf(track.channel);
  bits.Put(static_cast<int>(track.channel), clip_layout::kChannelBits);
  bits.Put(track.is_stepped ? 1 : 0, 1);
  bits.Put(track.target, header.TargetBits());
  bits.Put(track.keys.empty() ? 0 : std::ssize(track.keys) - 1, header.FrameBits());
  bits.Put(std::bit_cast<std::uint32_t>(track.step) >> clip_layout::kStepShift, clip_layout::kStepBits);
  const unsigned base_width =
      std::max({SignedWidth(track.base[0]), SignedWidth(track.base[1]), SignedWidth(track.base[2])});
  bits.Put(base_width, clip_layout::kWidthBits);
  for (std::size_t i = 0; i < components; ++i) bits.Put(track.base[i], base_width);
  if (track.keys.empty()) return;

  std::array<Widths, kLevels> widths{};
  for (unsigned level = 0; level < kLevels; ++level) {
    widths[level] = LevelWidths(track.keys, level);
    for (std::size_t i = 0; i < components; ++i) bits.Put(widths[level][i], clip_layout::kWidthBits);
  }
  PutKeyFrames(track, header, frames, bits);
  for (unsigned level = 0; level < kLevels; ++level) {
    for (std::uint32_t index = 0; index < LevelSize(track.keys, level); ++index) {
      const Codes codes = StoredCodes(track.keys, level, index);
      for (std::size_t i = 0; i < components; ++i) bits.Put(codes[i], widths[level][i]);
    }
  }
}

}  // namespace

std::uint64_t BitsOfKeys(std::span<const Codes> keys) {
  std::uint64_t bits = 0;
  for (unsigned level = 0; level < kLevels; ++level) {
    const auto [x, y, z] = LevelWidths(keys, level);
    bits += std::uint64_t{x + y + z} * LevelSize(keys, level);
  }
  return bits;
}

Result<Bytes> WriteClip(clip_layout::Header header, std::vector<const CodedTrack*> tracks) {
  // Like follows like, so that a sample's branches are predicted, and each run walks the pose forwards.
  std::ranges::sort(tracks, {}, [](const CodedTrack* track) {
    return std::tuple(!IsMotion(track->channel), !track->keys.empty(), track->channel, track->target);
  });
  const std::vector<float> frames = ChooseFrames(tracks, header);
  if (frames.size() > clip_layout::kMaxFrames) return TooManyKeys();
  header.track_count = static_cast<std::uint32_t>(tracks.size());
  ByteWriter start;
  start.Write(header);
  if (header.frame_rate == 0) start.Append(BytesOf(frames));
  BitWriter bits(start.Take());
  for (const CodedTrack* track : tracks) PutTrack(*track, header, frames, bits);
  Bytes cooked = bits.Finish();
  header.file_size = static_cast<std::uint32_t>(cooked.size());
  std::memcpy(cooked.data(), &header, sizeof(header));
  return cooked;
}

Error TooManyKeys() {
  return Unsupported("the clip needs more keys than one file holds",
                     "cut it into several clips, or raise clip_error");
}

}  // namespace galley::animation
