#include "kinds/audio/loop_choice.h"

#include <fmt/format.h>

#include "base/try.h"

namespace galley::audio {
namespace {

using sound_layout::Count;

/// Programs disagree on whether a loop's end is its last frame or the one after.
bool AreWithinAFrame(FrameIndex a, FrameIndex b) {
  return Count(std::max(a, b)) - Count(std::min(a, b)) <= 1;
}

/// Names the first few of `items`.
std::string FirstFew(const std::vector<std::string>& items) {
  constexpr std::size_t kMostNamed = 6;
  const std::span<const std::string> named(items.data(), std::min(items.size(), kMostNamed));
  return fmt::format("{}{}", fmt::join(named, ", "), items.size() > kMostNamed ? " and more" : "");
}

void ReportHowItPlays(const MarkedLoop& loop, JobContext& context) {
  constexpr std::array<std::string_view, 4> kDirections = {"forward", "back and forth (ping-pong)",
                                                           "backward", "in a way that galley does not know"};
  if (loop.direction != LoopDirection::kForward)
    context.Note(fmt::format("its loop is marked to play {}, and will play forward",
                             kDirections.at(static_cast<std::size_t>(loop.direction))),
                 "render the loop as it should be heard, and mark that as a forward loop");
  if (loop.plays > 0)
    context.Note(
        fmt::format("its loop has a play count of {}, and will repeat until the game ends it", loop.plays),
        "set the loop to repeat for ever, or set loop = false");
}

/// Reports where the main loop, as it is cooked, falls short of the loops that the file marks.
void ReportLoopPoints(const std::vector<MarkedLoop>& loops, FrameIndex end, std::uint64_t slack,
                      JobContext& context) {
  const AudioLoop main = loops.front().frames;
  const std::optional<AudioLoop> own = sound_layout::FittedLoop(main, end);
  if (!own || (main.end != sound_layout::kEndOfSound && Count(main.end) > Count(end) + slack))
    context.Warn(fmt::format("its loop does not lie within its {} frames, and is {}", Count(end),
                             own ? "shortened" : "dropped"),
                 "set the loop again, or set loop_start and loop_end");
  std::vector<std::string> others;
  for (const MarkedLoop& loop : loops) {
    const FrameIndex other_end = std::min(loop.frames.end, end);
    if (loop.frames.start != main.start || !AreWithinAFrame(other_end, std::min(main.end, end)))
      others.push_back(fmt::format("{} to {}", Count(loop.frames.start), Count(other_end)));
  }
  if (!others.empty())
    context.Note(
        fmt::format("it has several loops, and only the first is kept (not frames {})", FirstFew(others)),
        "set loop_start and loop_end to choose one");
}

/// A cooked sound's channels are for the speakers that are usual for their number.
bool HasUsualSpeakers(std::uint32_t speakers, std::uint32_t channels) {
  // One pair of surround speakers is called the back pair by some programs, and the side pair by others.
  constexpr std::uint32_t kBack = 0x30;
  constexpr std::uint32_t kSide = 0x600;
  const std::uint32_t usual = sound_layout::UsualSpeakers(channels);
  const bool is_side_for_back = (usual & kSide) == 0 && (speakers ^ usual) == (kBack | kSide);
  return channels <= 2 || speakers == 0 || speakers == usual || is_side_for_back;
}

}  // namespace

Result<std::optional<AudioLoop>> ChooseLoop(const Sound& sound, const Markings& markings,
                                            const AudioSettings& settings, JobContext& context) {
  if (settings.loops == false) return std::nullopt;
  const auto end = static_cast<FrameIndex>(sound.frames);
  // The first value counts, so a tag of its own wins over one in a plain comment.
  std::vector<std::string_view> comments(markings.comments.begin(), markings.comments.end());
  comments.insert(comments.end(), markings.remarks.begin(), markings.remarks.end());
  const sound_layout::LoopComments tagged = sound_layout::ReadLoopComments(comments, sound.sample_rate);
  std::vector<MarkedLoop> loops = markings.loops;
  if (tagged.loop) loops.push_back({*tagged.loop});
  const std::optional<AudioLoop> own =
      loops.empty() ? std::nullopt : sound_layout::FittedLoop(loops.front().frames, end);
  if (own) ReportHowItPlays(loops.front(), context);

  if (!settings.loop_start && !settings.loop_end) {
    for (const std::string_view comment : tagged.unused)
      context.Warn(fmt::format("its tag \"{}\" is not used for its loop", comment.substr(0, 80)),
                   "give LOOPSTART, and LOOPLENGTH or LOOPEND, in frames or as times such as 1:02.5; or set "
                   "loop_start and loop_end");
    // Many editors write the end one too high, and a clock time is rounded, commonly to a millisecond.
    const std::uint64_t slack = 1 + (tagged.has_clock_time ? sound.sample_rate / 1000 : 0);
    if (!loops.empty() && (own || !settings.loops)) ReportLoopPoints(loops, end, slack, context);
    if (!settings.loops) return own;
  }
  const AudioLoop base = own.value_or(AudioLoop{{}, end});
  const AudioLoop loop{settings.loop_start.value_or(base.start), settings.loop_end.value_or(base.end)};
  if (loop.start < loop.end && loop.end <= end) return std::optional(loop);
  return Invalid(fmt::format("a loop from frame {} to {} does not fit its {} frames", Count(loop.start),
                             Count(loop.end), Count(end)),
                 "correct loop_start or loop_end");
}

void ReportUnusedMarkings(const Sound& sound, const Markings& markings, JobContext& context) {
  std::set<FrameIndex> cues = markings.cues;
  const auto drop_ends_of = [&](AudioLoop loop) {
    for (const FrameIndex frame : {loop.start, FrameIndex{Count(loop.end) - 1}, loop.end}) cues.erase(frame);
  };
  for (const MarkedLoop& loop : markings.loops) drop_ends_of(loop.frames);
  if (sound.loop) drop_ends_of(*sound.loop);
  std::vector<std::string> frames;
  frames.reserve(cues.size());
  for (const FrameIndex cue : cues) frames.push_back(std::to_string(Count(cue)));
  if (!frames.empty())
    context.Note(fmt::format("its cue points are not kept (at frame {})", FirstFew(frames)),
                 "if one is where the sound should loop from, set loop_start to it");

  if (!HasUsualSpeakers(markings.speakers, sound.channels))
    context.Note(
        fmt::format(
            "its {} channels are marked for an unusual set of speakers (mask {:#x}), which is not kept",
            sound.channels, markings.speakers),
        "export it as 3.0, quad, 5.0, 5.1, 6.1 or 7.1");
  if (!markings.unused.empty())
    context.Note(
        fmt::format("galley does not use {}", FirstFew({markings.unused.begin(), markings.unused.end()})),
        "the game gets the samples and one loop; export it without the rest to be rid of this note");
}

}  // namespace galley::audio
