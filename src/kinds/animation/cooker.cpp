#include "kinds/animation/cooker.h"

#include "base/try.h"
#include "geometry/engine_space.h"
#include "kinds/animation/root_motion.h"
#include "kinds/skeleton/cooked.h"
#include "steps/damaged_product.h"

namespace galley::animation {
namespace {

/// Keeps every product of a key and a time, and every step of the layout, within floats.
constexpr float kLargestNumber = 1e15F;

bool IsModest(float number) {
  return std::abs(number) <= kLargestNumber;
}

bool IsWellFormed(const Track& track, const CanonicalClip& clip) {
  const std::size_t targets =
      track.channel == TrackChannel::kWeight ? clip.skeleton.weights.size() : clip.skeleton.joints.size();
  const std::size_t key_size =
      ComponentsOf(track.channel) * (track.interpolation == Interpolation::kCubic ? 3 : 1);
  return track.channel <= TrackChannel::kWeight && track.interpolation <= Interpolation::kCubic &&
         track.target < targets && !track.times.empty() && track.times.front() >= 0 &&
         track.times.back() <= clip.duration && track.values.size() == track.times.size() * key_size &&
         std::ranges::adjacent_find(track.times, std::greater_equal()) == track.times.end();
}

Status CheckClip(const CanonicalClip& clip) {
  GALLEY_TRY(CheckSkeleton(clip.skeleton));
  std::vector<std::pair<TrackChannel, std::uint32_t>> driven;
  for (const Track& track : clip.tracks) {
    if (!IsWellFormed(track, clip))
      return Invalid(
          "the imported clip has a track with no such target, or with keys that do not match its times");
    if (!std::ranges::all_of(track.values, IsModest) || !std::ranges::all_of(track.times, IsModest)) {
      const std::string& name = track.channel == TrackChannel::kWeight
                                    ? clip.skeleton.weights[track.target].name
                                    : clip.skeleton.joints[track.target].name;
      return Invalid("a key of \"" + name + "\" is far too large",
                     "delete the broken key, then export again");
    }
    driven.emplace_back(track.channel, track.target);
  }
  std::ranges::sort(driven);
  if (std::ranges::adjacent_find(driven) != driven.end())
    return Invalid("the imported clip has two tracks for one channel");
  return {};
}

enum class MotionTaken : std::uint8_t { kNone, kGround, kAll };

struct ClipSettings : SettingFields {
  ErrorBound bound = {Number("clip_error", ErrorBound().error, {1e-5, 1},
                             "The most that a point may stray from the source, in metres in model space."),
                      Number("clip_error_distance", ErrorBound().distance, {1e-3, 1000},
                             "How far from each joint that point is, in metres.")};
  MotionTaken root_motion = Choice(
      "root_motion", MotionTaken::kNone, {"none", "ground", "all"},
      R"(`"ground"` takes travel across the ground out of the pose, and `"all"` also takes travel up and down.)");
  bool root_motion_turns =
      Flag("root_motion_turns", false, "Root motion also takes turning about the up axis.");
  std::optional<std::string> root_motion_joint =
      Text("root_motion_joint", Unset{"the travelling joint with the most joints below it"},
           "The name of the joint that root motion is taken from.");
};

class ClipCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kAnimationKind),
            .version = 1,
            .settings = SpecsOf<ClipSettings, SpaceSettings>()};
  }

  Result<Bytes> Cook(CookContext& context) const override {
    std::optional<CanonicalClip> clip = Unpack<CanonicalClip>(context.Product());
    if (!clip) return DamagedProduct("clip");
    GALLEY_TRY(CheckClip(*clip));
    const auto settings = ReadSettings<ClipSettings>(context.GetSettings());
    GALLEY_ASSIGN(const Space space, ChosenSpace(context.GetSettings()));

    std::optional<RootMotion> motion;
    if (settings.root_motion != MotionTaken::kNone) {
      const RootMotionChoice choice{.lifts = settings.root_motion == MotionTaken::kAll,
                                    .turns = settings.root_motion_turns,
                                    .joint = settings.root_motion_joint.value_or("")};
      GALLEY_ASSIGN(motion, ExtractRootMotion(*clip, choice, settings.bound));
      GALLEY_TRY(CheckClip(*clip));
    }
    return Compress(*clip, std::move(motion), settings.bound, space, context);
  }
};

}  // namespace

std::unique_ptr<Cooker> MakeCooker() {
  return std::make_unique<ClipCooker>();
}

}  // namespace galley::animation
