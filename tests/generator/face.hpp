// A face that acts, what trackers make of it, and avatars that can show it.
#pragma once

#include <map>

#include "posebake/core/rig.hpp"
#include "posebake/face/face.hpp"

namespace posebake::generator {

inline constexpr int kActedFrames = 120;
/// The frames in which the acted face is fully doing each thing. A blink takes four frames in all.
inline constexpr Span kActedBlink{20, 22};
inline constexpr Span kActedWink{45, 55};  ///< Of the right eye.
inline constexpr Span kActedGape{70, 80};
inline constexpr Span kActedGlance{95, 105};  ///< To its left, by kActedGlanceAngle.
inline constexpr float kActedGlanceAngle = 0.3F;

/// ARKit's weights in one frame of it, without those that are 0 throughout.
std::map<std::string, float> acted_weights(int frame);

/// The same as MediaPipe scores them, with noise and with lids that never open or shut fully. It is the list
/// of categories of Python, or of JavaScript.
std::string mediapipe_scores(int frame, bool is_javascript = false);
/// The same as MediaPipe's mesh in a square picture, turned left by `yaw` radians. Only the measured points
/// are placed.
std::string mediapipe_mesh(int frame, float yaw = 0);
/// All frames as Live Link Face saves them.
std::string live_link_csv(int frames = kActedFrames);

/// `figure` with a morph target and an expression for each name. Each moves the head's vertices on the side
/// that its number gives: 1 for the left, -1 for the right, and 0 for both.
Rig with_morphs(Rig figure, const std::vector<std::pair<std::string, int>>& sides);

}  // namespace posebake::generator
