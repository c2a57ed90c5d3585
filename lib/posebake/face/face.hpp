// A face apart from any body.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// The most expressions that a VMD or a VMC stream may move, and the most weights in all of their frames.
inline constexpr int kMaxFaceChannels = 1024;
inline constexpr double kMaxFaceWeights = 100e6;

/// Throws past either.
void check_face_size(std::size_t channels, int frames);

struct FaceChannel {
  std::string name;
  std::vector<float> weights;  ///< For each frame.
};

struct Face {
  bool empty() const { return channels.empty() && gaze.empty(); }
  int frames() const { return channels.empty() ? size_of(gaze) : size_of(channels.front().weights); }

  std::vector<FaceChannel> channels;
  std::vector<Quat> gaze;  ///< Empty, or for each frame.
  double fps = 30;
  std::string format;      ///< As Motion::face_format.
  std::vector<Span> lost;  ///< The frames in which a tracker did not see it.
};

inline bool has_face(const Motion& motion) { return !motion.expression.empty() || !motion.gaze.empty(); }

/// Whether a channel ever leaves its rest by enough to be seen.
bool is_ever_shown(const std::vector<float>& weights);

Face face_of(const Motion& motion);

/// Replaces the motion's face by one with the same frames. A gaze that never turns is none.
void set_face(Motion& motion, Face face);

/// The same by time. The face starts at the number 0 of the motion's timeline, whose step is 1, and holds its
/// last frame.
void attach_face(Motion& motion, const Face& face);

}  // namespace posebake
