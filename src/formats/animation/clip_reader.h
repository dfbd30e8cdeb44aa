// Walks the tracks of a cooked clip. It is all inline, since every sample runs it.
#pragma once

#include <cassert>

#include "base/byte_io.h"
#include "formats/animation/clip_layout.h"

namespace galley::clip_layout {

/// Two neighbouring keys of a track: the index of the first, and the frame of each.
struct KeyPair {
  std::uint32_t key = 0;
  std::uint32_t from_frame = 0;
  std::uint32_t to_frame = 0;
};

/// `bytes` must hold the header and the frames' times. No read leaves them, whatever the tracks say.
class Reader {
 public:
  explicit Reader(ByteSpan bytes)
      : bytes_(bytes),
        header_(LoadAt<Header>(bytes, 0)),
        target_bits_(header_.TargetBits()),
        frame_bits_(header_.FrameBits()),
        tracks_left_(header_.track_count),
        end_(std::uint64_t{header_.TracksOffset()} * 8) {}

  float TimeOf(std::uint32_t frame) const {
    return header_.frame_rate != 0 ? TimeOfFrame(frame, header_.frame_rate)
                                   : LoadAt<float>(bytes_, sizeof(Header) + frame * sizeof(float));
  }

  /// The last frame that is not after `time`, or else the first.
  std::uint32_t FrameAt(float time) const {
    return LastWhere(header_.frame_count, [&](std::uint32_t frame) { return TimeOf(frame) <= time; });
  }

  /// Moves to the next track, which the calls below are about. False if there is none.
  bool Next() {
    if (tracks_left_ == 0) return false;
    --tracks_left_;
    channel_ = static_cast<Channel>(Take(kChannelBits));
    is_stepped_ = Take(1) != 0;
    target_ = Take(target_bits_);
    key_count_ = Take(frame_bits_) + 1;
    step_ = std::bit_cast<float>(Take(kStepBits) << kStepShift);
    const std::size_t components = CodesOf(channel_);
    const unsigned base_width = Take(kWidthBits);
    base_ = {};
    for (std::size_t i = 0; i < components; ++i, end_ += base_width) base_[i] = Signed(end_, base_width);
    if (key_count_ == 1) return true;
    for (Level& level : levels_) {
      const std::uint32_t packed = Take(static_cast<unsigned>(components) * kWidthBits);
      constexpr std::uint32_t kMask = (1U << kWidthBits) - 1;
      level.widths = {packed & kMask, (packed >> kWidthBits) & kMask, packed >> (2 * kWidthBits)};
    }
    frames_at_ = end_;
    end_ += KeyFramesBits(key_count_, header_.frame_count);
    for (unsigned i = 0; i < kLevels; ++i) {
      levels_[i].start = end_;
      end_ += levels_[i].KeyBits() * KeysInLevel(key_count_, i);
    }
    return true;
  }

  Channel GetChannel() const { return channel_; }
  bool IsStepped() const { return is_stepped_; }
  std::uint32_t Target() const { return target_; }
  std::uint32_t KeyCount() const { return key_count_; }
  std::uint64_t BytesRead() const { return (end_ + 7) / 8; }

  /// Returns whether the current track is consistent and lies within the bytes. The calls below need that.
  bool IsValid() const {
    if (BytesRead() > bytes_.size() || channel_ > Channel::kWeight || key_count_ > header_.frame_count ||
        !(step_ <= kMaxStep) ||
        target_ >= (channel_ == Channel::kWeight ? header_.weight_count : header_.joint_count))
      return false;
    const KeyFrames form = KeyFramesOf(key_count_, header_.frame_count);
    if (key_count_ == 1 || form == KeyFrames::kAll) return true;
    if (form == KeyFrames::kMask) return MaskedBefore(header_.frame_count) == key_count_;
    for (std::uint32_t key = 1; key < key_count_; ++key) {
      if (Listed(key - 1) >= Listed(key)) return false;
    }
    return Listed(key_count_ - 1) < header_.frame_count;
  }

  /// The keys on either side of a frame, or the nearest two. Needs more than one key.
  KeyPair KeysAround(std::uint32_t frame) const {
    assert(key_count_ > 1);
    const KeyFrames form = KeyFramesOf(key_count_, header_.frame_count);
    if (form == KeyFrames::kAll) {
      const std::uint32_t key = std::min(frame, key_count_ - 2);
      return {key, key, key + 1};
    }
    if (form == KeyFrames::kList) {
      const std::uint32_t key =
          LastWhere(key_count_ - 1, [&](std::uint32_t i) { return Listed(i) <= frame; });
      return {key, Listed(key), Listed(key + 1)};
    }
    const std::uint32_t passed = MaskedBefore(frame + 1);
    if (passed == 0) frame = FirstMaskedFrom(0);
    if (passed == key_count_) frame = LastMaskedBefore(frame + 1) - 1;
    return {std::clamp(passed, 1U, key_count_ - 1) - 1, LastMaskedBefore(frame + 1),
            FirstMaskedFrom(frame + 1)};
  }

  /// `frame` is FrameAt(time).
  clip_math::Value ValueAt(float time, std::uint32_t frame) const {
    const clip_math::Value base = ValueOf(channel_, base_, step_ * kBaseStep);
    if (key_count_ == 1) return base;
    const KeyPair pair = KeysAround(frame);
    const double from = TimeOf(pair.from_frame);
    const double to = TimeOf(pair.to_frame);
    const double along = time >= to ? 1 : is_stepped_ || !(time > from) ? 0 : (time - from) / (to - from);
    const auto [low, high] = CodesFrom(pair.key);
    return OnBase(channel_, base,
                  clip_math::Between(IsRotation(channel_), ValueOf(channel_, low, step_),
                                     ValueOf(channel_, high, step_), along));
  }

 private:
  struct Level {
    std::uint64_t start = 0;
    std::array<unsigned, 3> widths{};

    std::uint64_t KeyBits() const { return widths[0] + widths[1] + widths[2]; }
  };

  static constexpr std::uint32_t kWord = 32;

  template <typename Test>
  static std::uint32_t LastWhere(std::uint32_t count, const Test& holds) {
    std::uint32_t last = 0;
    for (; count > 1; count -= count / 2) last += holds(last + count / 2) ? count / 2 : 0;
    return last;
  }

  std::uint32_t Bits(std::uint64_t at, unsigned width) const {
    const std::uint64_t byte = std::min<std::uint64_t>(at / 8, bytes_.size() - sizeof(std::uint64_t));
    const std::uint64_t word = LoadAt<std::uint64_t>(bytes_, byte) >> ((at - byte * 8) % 64);
    return static_cast<std::uint32_t>(word & ((std::uint64_t{1} << width) - 1));
  }

  std::int64_t Signed(std::uint64_t at, unsigned width) const {
    const std::int64_t sign = (std::int64_t{1} << width) >> 1;
    return (Bits(at, width) ^ sign) - sign;
  }

  std::uint32_t Take(unsigned width) {
    end_ += width;
    return Bits(end_ - width, width);
  }

  std::uint32_t Listed(std::uint32_t key) const {
    return Bits(frames_at_ + std::uint64_t{key} * frame_bits_, frame_bits_);
  }

  std::uint32_t MaskedBefore(std::uint32_t end) const {
    int count = 0;
    for (std::uint32_t at = 0; at < end; at += kWord)
      count += std::popcount(Bits(frames_at_ + at, std::min(kWord, end - at)));
    return static_cast<std::uint32_t>(count);
  }

  /// There must be one.
  std::uint32_t FirstMaskedFrom(std::uint32_t frame) const {
    while (Bits(frames_at_ + frame, kWord) == 0) frame += kWord;
    return frame + static_cast<std::uint32_t>(std::countr_zero(Bits(frames_at_ + frame, kWord)));
  }

  /// There must be one.
  std::uint32_t LastMaskedBefore(std::uint32_t end) const {
    while (Bits(frames_at_ + end - kWord, kWord) == 0) end -= kWord;
    return end - 1 - static_cast<std::uint32_t>(std::countl_zero(Bits(frames_at_ + end - kWord, kWord)));
  }

  Codes Stored(const Level& level, std::uint32_t index) const {
    const auto [x, y, z] = level.widths;
    const std::uint64_t at = level.start + level.KeyBits() * index;
    return {Signed(at, x), Signed(at + x, y), Signed(at + x + y, z)};
  }

  /// Of `key` and the next.
  std::array<Codes, 2> CodesFrom(std::uint32_t key) const {
    std::array codes = {Stored(levels_[0], key / kStride), Stored(levels_[0], key / kStride + 1)};
    std::array keys = {key - key % kStride, std::min(key - key % kStride + kStride, key_count_ - 1)};
    for (unsigned level = 1; level < kLevels; ++level) {
      const std::uint32_t half = kStride >> level;
      const std::uint32_t middle = keys[0] + half;
      if (middle >= keys[1]) continue;
      const Codes line = Predict(codes[0], codes[1], half, keys[1] - keys[0]);
      const Codes off_line = Stored(levels_[level], middle >> (kLevels - level));
      const std::size_t side = key < middle ? 1 : 0;
      codes[side] = {line[0] + off_line[0], line[1] + off_line[1], line[2] + off_line[2]};
      keys[side] = middle;
    }
    return codes;
  }

  ByteSpan bytes_;
  Header header_;
  unsigned target_bits_;
  unsigned frame_bits_;
  std::uint32_t tracks_left_;
  std::uint64_t end_;  ///< Of the track, in bits from the start of the file.

  Channel channel_{};
  bool is_stepped_ = false;
  std::uint32_t target_ = 0;
  std::uint32_t key_count_ = 0;
  float step_ = 0;
  Codes base_{};
  std::uint64_t frames_at_ = 0;
  std::array<Level, kLevels> levels_;
};

}  // namespace galley::clip_layout
