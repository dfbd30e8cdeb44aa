#include <gmock/gmock.h>

#include <numbers>

#include "kinds/animation/decode.h"
#include "playback.h"
#include "support/heap_calls.h"
#include "support/results.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using namespace std::string_literals;

constexpr double kMillimetre = 0.001;
constexpr std::uint32_t kSeeds = 200;

auto IsAbout(float x, float y, float z) {
  return ElementsAre(FloatNear(x, 1e-3F), FloatNear(y, 1e-3F), FloatNear(z, 1e-3F));
}

std::vector<animation::Curve> CurvesOf(const CanonicalClip& clip) {
  return Ok(animation::ReadCurves(CookClip(clip).clip));
}

/// The second joint walks from x = 1 to x = 4, rises by a metre, and turns a quarter to its left.
CanonicalClip Walk() {
  const Float4 turned = TurnAbout({0, 1, 0}, std::numbers::pi / 2);
  return {ChainOfJoints(3),
          1,
          {{1, TrackChannel::kTranslation, Interpolation::kLinear, {0, 1}, {1, 0, 0, 4, 1, 0}},
           {1,
            TrackChannel::kRotation,
            Interpolation::kLinear,
            {0, 1},
            {0, 0, 0, 1, 0, turned[1], 0, turned[3]}}}};
}

TEST(Clip, RandomClipsStayWithinTheBoundAtAnyTime) {
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    const CanonicalClip clip = RandomClip(seed);
    const CookedClip cooked = CookClip(clip);
    EXPECT_LE(WorstGap(clip, cooked, 200), kMillimetre) << "seed " << seed;
    EXPECT_THAT(cooked.warnings, IsEmpty()) << "seed " << seed;
  }
}

TEST(Clip, TheBoundAndItsDistanceAreSettings) {
  const CanonicalClip clip = RandomClip(4);
  const CookedClip fine = CookClip(clip, {{{"clip_error", 0.0002}, {"clip_error_distance", 3.0}}});
  const CookedClip coarse = CookClip(clip, {{{"clip_error", 0.02}}});
  EXPECT_LE(WorstGap(clip, fine, 100, 3), 0.0002);
  EXPECT_THAT(WorstGap(clip, coarse, 100), testing::AllOf(testing::Gt(0.002), testing::Le(0.02)));
  EXPECT_LT(coarse.clip.size(), fine.clip.size());
}

TEST(Clip, PlaysAlikeInAnyEngineSpace) {
  const Settings space = {{{"up", "+z"s}, {"forward", "+x"s}, {"handedness", "left"s}}};
  for (std::uint32_t seed = 0; seed < 6; ++seed)
    EXPECT_LE(WorstGap(RandomClip(seed), CookClip(RandomClip(seed), space), 30), kMillimetre)
        << "seed " << seed;
  const CookedClip cooked = CookClip(Walk(), space);
  EXPECT_THAT(Ok(SkeletonView::Open(cooked.skeleton)).Joint(2).rest.translation, IsAbout(0, 0, 0.5F));
}

TEST(Clip, TracksAtRestAreDroppedAndConstantsStoredOnce) {
  const auto curves =
      CurvesOf({ChainOfJoints(2),
                1,
                {{0, TrackChannel::kTranslation, Interpolation::kLinear, {0, 1}, {0, 0.5F, 0, 0, 0.5F, 0}},
                 {1, TrackChannel::kScale, Interpolation::kLinear, {0, 1}, {2, 2, 2, 2, 2, 2.000001F}}}});
  ASSERT_EQ(curves.size(), 1U);
  EXPECT_EQ(curves[0].times.size(), 1U);
}

TEST(Clip, ALongStraightRunKeepsOnlyItsCorners) {
  Track track{0, TrackChannel::kTranslation};
  for (int frame = 0; frame <= 3000; ++frame) {
    track.times.push_back(static_cast<float>(frame) / 30);
    track.values.insert(track.values.end(), {static_cast<float>(std::abs(frame - 1000)) / 100, 0, 0});
  }
  const CanonicalClip clip{ChainOfJoints(1), 100, {track}};
  EXPECT_THAT(CurvesOf(clip).at(0).times, ElementsAre(0, track.times[1000], 100));
}

TEST(Clip, AJumpStaysAtItsInstant) {
  const float after = std::nextafter(0.5F, 1.0F);
  const CanonicalClip clip{
      ChainOfJoints(2),
      1,
      {{0, TrackChannel::kTranslation, Interpolation::kStep, {0, after}, {0, 0, 0, 5, 0, 0}},
       {1,
        TrackChannel::kTranslation,
        Interpolation::kLinear,
        {0, 0.5F, after},
        {0, 0, 0, 0, 0, 0, 0, 0, 7}}}};
  const CookedClip cooked = CookClip(clip);
  EXPECT_THAT(Narrow(PlayCooked(cooked, 0.5F).joints[1].origin), IsAbout(0, 0, 0));
  EXPECT_THAT(Narrow(PlayCooked(cooked, after).joints[1].origin), IsAbout(5, 0, 7));
}

TEST(Clip, KeysNearlyHalfATurnApartGoTheSameWayRound) {
  const Float4 far = TurnAbout({1, 2, 3}, std::numbers::pi - 1e-5);
  const CanonicalClip clip{ChainOfJoints(2),
                           1,
                           {{0,
                             TrackChannel::kRotation,
                             Interpolation::kLinear,
                             {0, 1},
                             {0, 0, 0, 1, far[0], far[1], far[2], far[3]}}}};
  EXPECT_LE(WorstGap(clip, CookClip(clip), 20), kMillimetre);
}

TEST(Clip, AJointThatGrowsFromNothingCooksQuietly) {
  CanonicalClip clip = Walk();
  clip.tracks.push_back({0, TrackChannel::kScale, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 1, 1}});
  const CookedClip cooked = CookClip(clip);
  EXPECT_THAT(cooked.warnings, IsEmpty());
  EXPECT_THAT(Narrow(PlayCooked(cooked, 0).joints[2].origin), IsAbout(0, 0.5F, 0));
  for (const float time : {0.01F, 0.3F, 1.0F})
    EXPECT_LE(Gap(PlaySource(clip, time), PlayCooked(cooked, time)), kMillimetre);
}

TEST(Clip, OfZeroLengthIsAPoseAtEveryTime) {
  const CookedClip cooked = CookClip(
      {ChainOfJoints(1), 0, {{0, TrackChannel::kTranslation, Interpolation::kLinear, {0}, {1, 2, 3}}}});
  EXPECT_EQ(Ok(ClipView::Open(cooked.clip)).Duration(), 0);
  for (const float time : {-1.0F, 0.0F, 9.0F, std::numeric_limits<float>::quiet_NaN()})
    EXPECT_THAT(Narrow(PlayCooked(cooked, time).joints[0].origin), IsAbout(1, 2, 3));
}

TEST(Clip, RefusesBrokenTracks) {
  CanonicalClip clip = Walk();
  clip.tracks[0].values[0] = 1e30F;
  EXPECT_THAT(ErrorOf(TryCookClip(clip)).message, HasSubstr("\"b\" is far too large"));
  clip = Walk();
  clip.tracks[0].target = 3;
  EXPECT_THAT(ErrorOf(TryCookClip(clip)).message, HasSubstr("no such target"));
}

TEST(RootMotion, TakesTravelOverTheGroundAndLeavesHeightInThePose) {
  const CookedClip cooked = CookClip(Walk(), {{{"root_motion", "ground"s}}});
  const ClipView clip = Ok(ClipView::Open(cooked.clip));
  EXPECT_EQ(clip.RootMotionJoint(), 1U);
  EXPECT_THAT(clip.RootMotion(0).translation, IsAbout(0, 0, 0));
  EXPECT_THAT(clip.RootMotion(1).translation, IsAbout(3, 0, 0));
  EXPECT_EQ(clip.RootMotion(1).rotation, JointTransform().rotation);
  std::array<JointTransform, 3> pose;
  clip.Sample(Ok(SkeletonView::Open(cooked.skeleton)), 1, pose);
  EXPECT_THAT(pose[1].translation, IsAbout(1, 1, 0));
}

TEST(RootMotion, TakesHeightAndTurningWhenAsked) {
  const CookedClip cooked = CookClip(Walk(), {{{"root_motion", "all"s}, {"root_motion_turns", true}}});
  const ClipView clip = Ok(ClipView::Open(cooked.clip));
  EXPECT_THAT(Narrow(ToAffine(clip.RootMotion(1)).Point({1, 0, 0})), IsAbout(4, 1, 0));
  EXPECT_THAT(Narrow(ToAffine(clip.RootMotion(1)).z), IsAbout(1, 0, 0));
  std::array<JointTransform, 3> pose;
  clip.Sample(Ok(SkeletonView::Open(cooked.skeleton)), 0.6F, pose);
  EXPECT_THAT(pose[1].translation, IsAbout(1, 0, 0));
  EXPECT_THAT(Narrow(ToAffine(pose[1]).z), IsAbout(0, 0, 1));
}

TEST(RootMotion, AppliedToThePoseGivesTheSource) {
  const Settings settings = {
      {{"root_motion", "ground"s}, {"root_motion_turns", true}, {"root_motion_joint", "0"s}, {"up", "+z"s}}};
  for (std::uint32_t seed = 0; seed < kSeeds / 4; ++seed) {
    const CanonicalClip clip = RandomClip(seed);
    EXPECT_LE(WorstGap(clip, CookClip(clip, settings), 100), kMillimetre) << "seed " << seed;
  }
}

TEST(RootMotion, ComesOutFromUnderAMirroredParentThatTurns) {
  CanonicalClip clip = Walk();
  clip.skeleton.joints[0].rest.scale = {2, 2, -2};
  clip.tracks.push_back(
      {0, TrackChannel::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 0.6F, 0, 0, 0.8F}});
  const CookedClip cooked = CookClip(clip, {{{"root_motion", "all"s}, {"root_motion_turns", true}}});
  for (const float time : {0.2F, 0.77F, 1.0F}) {
    Played played = PlayCooked(cooked, time);
    const Played source = PlaySource(clip, time);
    played.joints[0] = source.joints[0];
    EXPECT_LE(Gap(source, played), kMillimetre);
  }
}

TEST(RootMotion, NamesTheNearestJointToAMisspeltOne) {
  const Error error = ErrorOf(TryCookClip(Walk(), {{{"root_motion", "all"s}, {"root_motion_joint", "bb"s}}}));
  EXPECT_THAT(error.help, HasSubstr("\"b\""));
}

TEST(DecodeClip, GivesCanonicalTracksWithRootMotionPutBack) {
  const Settings settings = {
      {{"root_motion", "all"s}, {"root_motion_turns", true}, {"up", "+x"s}, {"handedness", "left"s}}};
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    const CanonicalClip source = RandomClip(seed);
    const CookedClip cooked = CookClip(source, settings);
    const CanonicalClip decoded = Ok(DecodeClip(cooked.clip, Ok(DecodeSkeleton(cooked.skeleton))));
    for (float time = 0; time < 2; time += 0.125F)
      EXPECT_LE(Gap(PlaySource(source, time), PlaySource(decoded, time)), kMillimetre) << "seed " << seed;
    float end = 0;
    for (const Track& track : decoded.tracks) {
      EXPECT_EQ(std::ranges::adjacent_find(track.times, std::greater_equal()), track.times.end());
      end = std::max(end, track.times.back());
    }
    EXPECT_EQ(end, source.duration);
  }
}

TEST(SkeletonView, FindsJointsAndWeightsByName) {
  CanonicalClip clip = Walk();
  clip.skeleton.weights = {{"smile", 0}, {"blink", 0.25F}};
  const CookedClip cooked = CookClip(clip);
  const SkeletonView skeleton = Ok(SkeletonView::Open(cooked.skeleton));
  EXPECT_EQ(skeleton.FindJoint("c"), 2U);
  EXPECT_EQ(skeleton.Joint(2).parent, 1U);
  EXPECT_EQ(skeleton.Joint(0).parent, std::nullopt);
  EXPECT_EQ(skeleton.FindJoint("blink"), std::nullopt);
  EXPECT_EQ(skeleton.Weight(skeleton.FindWeight("blink").value()).rest, 0.25F);
}

TEST(ClipView, OpensAndSamplesWithoutAllocating) {
  const CookedClip cooked = CookClip(RandomClip(2), {{{"root_motion", "all"s}}});
  std::array<JointTransform, 12> pose;
  std::array<Matrix3x4, 12> model{};
  std::array<float, 2> weights{};
  const std::size_t before = HeapCalls();
  const auto skeleton = SkeletonView::Open(cooked.skeleton);
  const auto clip = ClipView::Open(cooked.clip);
  clip->Sample(*skeleton, 0.4F, pose, weights);
  skeleton->ToModelSpace(pose, model);
  pose[0] = clip->RootMotion(0.4F);
  EXPECT_EQ(HeapCalls(), before);
}

TEST(ClipView, LeavesOutWhatASpanCannotHold) {
  const CookedClip cooked = CookClip(Walk());
  std::array<JointTransform, 2> pose;
  Ok(ClipView::Open(cooked.clip)).Sample(1, std::span(pose).first(1));
  EXPECT_EQ(pose[1], JointTransform());
}

/// With the size in the header made to agree, so that the later checks are reached.
Bytes Prefix(const Bytes& whole, std::uint32_t size) {
  Bytes prefix(whole.begin(), whole.begin() + size);
  if (size >= 12) std::memcpy(prefix.data() + 8, &size, sizeof(size));
  return prefix;
}

TEST(ClipView, RefusesEveryPrefix) {
  for (const std::uint32_t seed : {2U, 3U}) {
    const CookedClip cooked = CookClip(RandomClip(seed), {{{"clip_error", 0.05}}});
    for (std::uint32_t size = 0; size < cooked.clip.size(); ++size)
      EXPECT_FALSE(ClipView::Open(Prefix(cooked.clip, size))) << size;
    for (std::uint32_t size = 0; size < cooked.skeleton.size(); ++size)
      EXPECT_FALSE(SkeletonView::Open(Prefix(cooked.skeleton, size))) << size;
  }
}

TEST(ClipView, WithAnyBitFlippedIsRefusedOrGivesUnitRotations) {
  Bytes bytes = CookClip(RandomClip(2), {{{"clip_error", 0.05}}}).clip;
  for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
    bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
    if (const auto clip = ClipView::Open(bytes)) {
      std::array<JointTransform, 12> pose;
      std::array<float, 2> weights{};
      for (const float time : {0.0F, 0.61F, 9.0F}) clip->Sample(time, pose, weights);
      for (const JointTransform& joint : pose)
        ASSERT_NEAR(std::hypot(Length(Widen(joint.rotation)), double{joint.rotation[3]}), 1, 1e-5) << bit;
    }
    bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
  }
}

}  // namespace
}  // namespace galley::test
