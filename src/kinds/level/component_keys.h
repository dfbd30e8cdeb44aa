// The keys of a level's lights and cameras. The manual's tables, in docs/levels.md, are made from these
// declarations.
#pragma once

#include "kinds/level/canonical.h"
#include "steps/key_fields.h"

namespace galley::level {

/// Beyond these coordinates, floats are centimetres apart.
inline constexpr Range kCoordinates{-1e6, 1e6};

/// The keys that every light has, whether it stands alone or belongs to an actor.
struct LightKeys : KeyFields {
  std::optional<LightType> type = Choice<LightType>("type", kRequired, kLightTypes, "The sort of light.");
  Float3 color = Numbers<3>("color", {1, 1, 1}, {0, 1e6}, "The light's colour, in linear RGB.");
  float intensity = Number<float>("intensity", 1, {0, 1e9},
                                  "A sun's irradiance on a surface that faces it, a point's, spot's or "
                                  "area's at 1 m, or a sky's radiance.");
  bool is_baked = Flag("baked", true, "`false` leaves the light to the game.");
  float radius = Number<float>(
      "radius", 0, {0, 45}, "Softens shadows. It is in degrees for a sun, and metres for a point or a spot.");
  float range =
      Number<float>("range", 0, {0, 1e6}, "The distance at which the light has faded out. 0 means never.");
  float inner_angle = Number<float>("inner_angle", 0, {0, 90},
                                    "A spot is at full strength within this many degrees of its direction.");
  float outer_angle = Number<float>("outer_angle", 45, {0, 90}, "A spot is dark beyond this many degrees.");

  void Check() const;

  /// Returns the light, with no position, direction or size yet.
  LevelLight Light() const;
};

/// A table of [[lights]].
struct FreeLightKeys : KeyFields {
  LightKeys common = Group<LightKeys>();
  Float3 direction = Narrow(Normalized(Widen(
      Numbers<3>("direction", {0, -1, 0}, kCoordinates, "The direction in which a sun or a spot shines."))));
  Float3 position = Numbers<3>("position", {}, kCoordinates, "The position of a point or a spot, in metres.");

  void Check() const;
  LevelLight Light() const;
};

/// An actor's `light`, which is at the actor's position and shines along its -Z.
struct ActorLightKeys : KeyFields {
  LightKeys common = Group<LightKeys>();
  Float2 size =
      Numbers<2>("size", {1, 1}, {0, 1e6}, "An area light's sides along the actor's X and Y, in metres.");

  void Check() const;
  LevelLight Light(const JointTransform& actor) const;
};

/// An actor's `camera`, which looks along the actor's -Z, with its +Y up.
struct CameraKeys : KeyFields {
  Projection projection = Choice("type", Projection::kPerspective, kProjections, "The sort of camera.");
  float fov =
      Number<float>("fov", 60, {0, 180}, "A perspective camera's vertical field of view, in degrees.");
  float height =
      Number<float>("height", 2, {0, 1e6}, "The height of what an orthographic camera sees, in metres.");
  float aspect =
      Number<float>("aspect", 0, {0, 1e6}, "The picture's width over its height. 0 leaves it to the game.");
  float clip_start =
      Number<float>("near", 0.1, {0, 1e9}, "The distance at which it starts to see, in metres.");
  float clip_end = Number<float>("far", 0, {0, 1e9}, "The distance at which it stops seeing. 0 means never.");

  void Check() const;
  LevelCamera Camera(const JointTransform& actor) const;
};

}  // namespace galley::level
