#include "posebake/face/face.hpp"

#include "posebake/core/error.hpp"
#include "posebake/face/names.hpp"
#include "posebake/face/sighting.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr float kLeastShownWeight = 0.02F;
/// Radians. A file's digits can turn an eye by less.
constexpr float kLeastGazeTurn = 1e-4F;

template <class T, class Between>
std::vector<T> at_frames_of(const Motion& motion, const std::vector<T>& values, double fps,
                            const Between& between) {
  std::vector<T> result;
  const int last = size_of(values) - 1;
  for (int frame = 0; last >= 0 && frame < motion.frames(); ++frame) {
    const double place = std::clamp<double>(motion.timeline.number_at(frame) * (fps / motion.fps), 0, last);
    const int before = static_cast<int>(place);
    result.push_back(
        between(values[before], values[std::min(before + 1, last)], static_cast<float>(place - before)));
  }
  return result;
}

}  // namespace

void FaceSighting::set_score(int index, float score) {
  scores.resize(kArkitNames.size(), std::nanf(""));
  scores[index] = score;
}

void check_face_size(std::size_t channels, int frames) {
  if (channels > kMaxFaceChannels) fail("has more expressions than the limit of {}", kMaxFaceChannels);
  if (static_cast<double>(channels) * frames > kMaxFaceWeights)
    fail("has {} expressions in {} frames; the limit is {:.0f} weights in all", channels, frames,
         kMaxFaceWeights);
}

bool is_ever_shown(const std::vector<float>& weights) {
  return std::ranges::any_of(weights, [](float weight) { return std::abs(weight) > kLeastShownWeight; });
}

Face face_of(const Motion& motion) {
  Face face{{}, motion.gaze, motion.fps, motion.face_format};
  for (int channel = 0; channel < motion.expression.count(); ++channel)
    face.channels.push_back({motion.expression_names[channel], motion.expression[channel]});
  return face;
}

void set_face(Motion& motion, Face face) {
  motion.expression_names.clear();
  motion.expression = {0, size_of(face.channels), 0};
  for (FaceChannel& channel : face.channels) {
    motion.expression[size_of(motion.expression_names)] = std::move(channel.weights);
    motion.expression_names.push_back(std::move(channel.name));
  }
  const bool turns =
      std::ranges::any_of(face.gaze, [](const Quat& turn) { return angle_of(turn) > kLeastGazeTurn; });
  motion.gaze = turns ? std::move(face.gaze) : std::vector<Quat>();
  motion.face_format = std::move(face.format);
}

void attach_face(Motion& motion, const Face& face) {
  check_face_size(face.channels.size(), motion.frames());
  Face sampled{.gaze = at_frames_of(motion, face.gaze, face.fps, slerp), .format = face.format};
  for (const FaceChannel& channel : face.channels) {
    sampled.channels.push_back(
        {channel.name, at_frames_of(motion, channel.weights, face.fps,
                                    [](float a, float b, float share) { return mix(a, b, share); })});
  }
  set_face(motion, std::move(sampled));
}

}  // namespace posebake
