#include "posebake/formats/vmc/face_listener.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/face/gaze.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr std::size_t kMostBlendNameBytes = 255;

Quat gaze_of_eyes(const PerSide<std::optional<Quat>>& eyes, const Rig& sender) {
  std::optional<Quat> gaze;
  for (const Side side : kSides) {
    if (!eyes[side]) continue;
    const Quat own = sender.eyes.node[side] == kNoNode ? *eyes[side] : gaze_of_eye(sender, side, *eyes[side]);
    gaze = blend(gaze.value_or(own), own, 0.5F);
  }
  return gaze.value_or(Quat::Identity());
}

}  // namespace

bool VmcFaceListener::hear_weight(const OscMessage& message) {
  if (message.text.empty() || message.text.size() > kMostBlendNameBytes || message.numbers.empty() ||
      !(std::abs(message.numbers[0]) < kMaxCoordinate))
    return false;
  const std::string name = printable(message.text);
  if (!channel_of_.contains(name) && size_of(channel_of_) == kMaxFaceChannels) return false;
  weights_.emplace_back(channel_of_.try_emplace(name, size_of(channel_of_)).first->second,
                        message.numbers[0]);
  open_.sent = weights_.size();
  return true;
}

void VmcFaceListener::hear_apply(double arrival) {
  open_.applied = open_.sent;
  // Only a stream without a body needs these.
  if (!frames_.empty() || size_of(applies_) == kMaxFrames) return;
  applies_.push_back(open_);
  apply_times_.push_back(std::max(arrival, apply_times_.empty() ? arrival : apply_times_.back()));
}

void VmcFaceListener::end_frame() { frames_.push_back(open_); }

Face VmcFaceListener::face(const std::vector<double>& times, double fps, int count, const Rig& sender) const {
  return sampled_face(frames_, times, fps, count, sender);
}

Face VmcFaceListener::face_alone(const Rig& sender) const {
  if (applies_.empty()) return {};
  std::vector<double> times = apply_times_;
  for (double& time : times) time -= apply_times_.front();
  const double fps = rate_of(times);
  const int count = checked_frame_count(times.back() * fps + 1, 20.0 * static_cast<double>(weights_.size()));
  return sampled_face(applies_, times, fps, count, sender);
}

Face VmcFaceListener::sampled_face(const std::vector<Moment>& moments, const std::vector<double>& times,
                                   double fps, int count, const Rig& sender) const {
  constexpr double kLongestBlend = 1;  // Seconds. Across a longer pause the face holds.
  check_face_size(channel_of_.size(), count);
  Face face{.channels = std::vector<FaceChannel>(channel_of_.size()), .fps = fps, .format = "vmc"};
  for (const auto& [name, channel] : channel_of_) face.channels[channel].name = name;
  // The weights at the moment before a frame, and at the one after it.
  std::array<std::vector<float>, 2> held;
  held.fill(std::vector<float>(channel_of_.size()));
  std::array<std::size_t, 2> played{};
  std::size_t before = 0;
  for (int frame = 0; frame < count; ++frame) {
    const double now = frame / fps;
    while (before + 1 < times.size() && times[before + 1] <= now + 0.2 / fps) ++before;
    const std::array ends{before, std::min(before + 1, times.size() - 1)};
    for (const std::size_t end : {0, 1}) {
      // Some senders never apply.
      const std::size_t last = open_.applied > 0 ? moments[ends[end]].applied : moments[ends[end]].sent;
      for (std::size_t& at = played[end]; at < last; ++at)
        held[end][weights_[at].first] = weights_[at].second;
    }
    const double step = times[ends[1]] - times[before];
    const double elapsed = now - times[before];
    const float share =
        step > 0 && step < kLongestBlend && elapsed > 0.2 / fps ? static_cast<float>(elapsed / step) : 0;
    for (std::size_t channel = 0; channel < face.channels.size(); ++channel)
      face.channels[channel].weights.push_back(mix(held[0][channel], held[1][channel], share));
    if (open_.eyes[Side::Left] || open_.eyes[Side::Right]) {
      face.gaze.push_back(slerp(gaze_of_eyes(moments[before].eyes, sender),
                                gaze_of_eyes(moments[ends[1]].eyes, sender), share));
    }
  }
  return face;
}

}  // namespace posebake
