// Between a gaze, the bones of the eyes, and the expressions that look aside.
#pragma once

#include "posebake/core/rig.hpp"
#include "posebake/face/face.hpp"

namespace posebake {

/// Radians. An expression that looks aside turns the eyes so far at a weight of 1, as measured in ARKit.
inline constexpr float kFullLook = 0.6F;

/// A positive yaw looks left, and a positive pitch looks down.
Quat gaze_towards(float yaw, float pitch);

/// The gaze at which one of the rig's eyes has this local rotation.
Quat gaze_of_eye(const Rig& rig, Side side, const Quat& local);

/// Whether it is one of ARKit's or VRM's expressions that look aside.
bool is_look(std::string_view name);

/// Removes those channels, and returns the gaze that they show. That is empty if there are none.
std::vector<Quat> take_looks(std::vector<FaceChannel>& channels);

/// The other way, as VRM's four presets or as ARKit's eight shapes.
std::vector<FaceChannel> looks_of(const std::vector<Quat>& gaze, bool as_arkit);

}  // namespace posebake
