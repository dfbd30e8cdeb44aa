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

class ClipCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    std::vector<SettingSpec> settings = SpaceSettingSpecs();
    settings.insert(settings.end(),
                    {{.name = "clip_error", .type = SettingType::kNumber, .min = 1e-5, .max = 1},
                     {.name = "clip_error_distance", .type = SettingType::kNumber, .min = 1e-3, .max = 1000},
                     {.name = "root_motion", .choices = {"none", "ground", "all"}},
                     {.name = "root_motion_turns", .type = SettingType::kBool},
                     {.name = "root_motion_joint"}});
    return {.name = std::string(kAnimationKind), .version = 1, .settings = std::move(settings)};
  }

  Result<Bytes> Cook(CookContext& context) const override {
    std::optional<CanonicalClip> clip = Unpack<CanonicalClip>(context.Product());
    if (!clip) return DamagedProduct("clip");
    GALLEY_TRY(CheckClip(*clip));
    const Settings& settings = context.GetSettings();
    GALLEY_ASSIGN(const Space space, ChosenSpace(settings));
    ErrorBound bound;
    bound.error = settings.Get<double>("clip_error").value_or(bound.error);
    bound.distance = settings.Get<double>("clip_error_distance").value_or(bound.distance);

    std::optional<RootMotion> motion;
    if (const std::string taken = settings.Get<std::string>("root_motion").value_or("none");
        taken != "none") {
      const RootMotionChoice choice{.lifts = taken == "all",
                                    .turns = settings.Get<bool>("root_motion_turns").value_or(false),
                                    .joint = settings.Get<std::string>("root_motion_joint").value_or("")};
      GALLEY_ASSIGN(motion, ExtractRootMotion(*clip, choice, bound));
      GALLEY_TRY(CheckClip(*clip));
    }
    return Compress(*clip, std::move(motion), bound, space, context);
  }
};

}  // namespace

std::unique_ptr<Cooker> MakeCooker() {
  return std::make_unique<ClipCooker>();
}

}  // namespace galley::animation
