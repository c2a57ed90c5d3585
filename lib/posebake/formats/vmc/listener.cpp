#include "posebake/formats/vmc/listener.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/vmc/messages.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/kinematics/typical.hpp"

namespace posebake {
namespace {

/// Seconds without a bone, after which it goes back to rest.
constexpr double kBoneTimeout = 1;
/// Seconds without any bone that are a pause, since no sender is slower than 5 frames a second.
constexpr double kBonePause = 0.2;

std::optional<Transform> pose_in(const OscMessage& message) {
  const std::vector<float>& n = message.numbers;
  if (!message.types.starts_with('s') || n.size() < 7) return std::nullopt;
  const SpaceMap unity(kUnitySpace);
  const Vec3 position(n[0], n[1], n[2]);
  const Quat turn(n[6], n[3], n[4], n[5]);
  const bool is_pose = position.cwiseAbs().sum() < 1e5F && turn.norm() > 1e-3F && turn.norm() < 1e3F;
  if (!is_pose) return std::nullopt;
  return Transform{unity.to_ours(position), unity.to_ours(turn.normalized())};
}

}  // namespace

void VmcListener::hear_time(double clock, double arrival) {
  if (in_frame_.none()) {
    const bool root_moves_alone = !frames_.empty() && arrival - last_bone_arrival_ > kBonePause &&
                                  (next_root_.position != frames_.back().root.position ||
                                   next_root_.rotation.coeffs() != frames_.back().root.rotation.coeffs());
    if (!root_moves_alone) return;
    open_.arrival = arrival;
  }
  end_frame(clock);
}

void VmcListener::hear(const OscMessage& message, double arrival) {
  if (message.address == kVmcTime) {
    const bool is_time = !message.numbers.empty() && std::isfinite(message.numbers[0]);
    return is_time ? hear_time(message.numbers[0], arrival) : count_malformed();
  }
  if (message.address == kVmcApply) return face_.hear_apply(arrival);
  if (message.address == kVmcWeight) return face_.hear_weight(message) ? void() : count_malformed();
  if (message.address != kVmcBone && message.address != kVmcRoot) {
    if (message.address != kVmcOk && ignored_.size() < 100) ignored_.insert(message.address.substr(0, 64));
    return;
  }
  const std::optional<Transform> pose = pose_in(message);
  if (!pose) return count_malformed();
  if (message.address == kVmcRoot) {
    // It opens a frame. Without T, the frame before only ends at the next bone.
    next_root_ = *pose;
    if (in_frame_.none()) open_.root = *pose;
    return;
  }
  for (const Side side : kSides) {
    if (message.text == kVmcEyes[side]) return face_.hear_eye(side, pose->rotation);
  }
  const std::optional<Bone> bone = bone_named(message.text);
  if (!bone) {
    if (ignored_.size() < 100) ignored_.insert(message.text.substr(0, 64));
    return;
  }
  last_bone_arrival_ = arrival;
  if (in_frame_[index_of(*bone)]) end_frame(kNoTime);
  if (in_frame_.none()) open_.arrival = arrival;
  in_frame_[index_of(*bone)] = heard_[index_of(*bone)] = true;
  samples_.push_back({*bone, pose->rotation});
  if (!pose->position.isZero()) offsets_[*bone] = pose->position;
  if (bone == Bone::Hips && !pose->position.isZero()) open_.hips = pose->position;
}

void VmcListener::end_frame(double clock) {
  if (size_of(frames_) == kMaxFrames) fail("there are more frames than the limit of {}", kMaxFrames);
  if (!std::isnan(clock)) open_.root = next_root_;
  open_.clock = clock;
  open_.end = samples_.size();
  frames_.push_back(open_);
  face_.end_frame();
  open_.root = next_root_;
  in_frame_.reset();
}

/// The sender's clock is steadier than the network, so it counts wherever it runs on sensibly.
std::vector<double> VmcListener::frame_times() const {
  std::vector<double> times(frames_.size(), 0);
  for (std::size_t at = 1; at < frames_.size(); ++at) {
    const double waited = frames_[at].arrival - frames_[at - 1].arrival;
    const double ticked = frames_[at].clock - frames_[at - 1].clock;
    times[at] = times[at - 1] + (ticked > 0 && ticked < 20 * waited + 1 ? ticked : std::max(waited, 0.0));
  }
  return times;
}

/// The sender's own offsets, unless it leaves out a bone of a limb, or leaves its length at zero.
Rig VmcListener::heard_rig() const {
  const bool has_offsets = std::ranges::all_of(kLimbs, [&](const Limb& limb) {
    return heard_[index_of(limb.upper())] && !offsets_[limb.lower()].isZero() &&
           !offsets_[limb.extremity()].isZero();
  });
  Skeleton skeleton = typical_skeleton();
  skeleton.has_fingers = (heard_ >> kBodyBoneCount).any();
  auto has = PerBone<bool>::filled(true);
  if (!has_offsets) return rig_of(skeleton);

  for (const Bone bone : skeleton.bones().subspan(1)) {
    has[bone] = heard_[index_of(bone)] || bone == Bone::Spine || bone == Bone::Head;
    if (heard_[index_of(bone)] || !has[bone]) skeleton.offset[bone] = offsets_[bone];
  }
  skeleton.offset[Bone::Hips].setZero();
  Rig rig = rig_of(skeleton, has);
  for (RigNode& node : rig.nodes) node.tip.reset();
  find_t_pose(rig);
  return rig;
}

Motion VmcListener::finish(const Rig* sender, Notes& notes) {
  if (!has_heard_a_bone())
    fail("holds no VMC bone ({}){}", kVmcBone,
         malformed_ > 0 ? ", only " + counted(malformed_, "malformed packet") : "");
  // Where frames end in T, bones after the last one are half a frame.
  if (in_frame_.any() && (frames_.empty() || std::isnan(frames_.back().clock))) end_frame(kNoTime);
  if (malformed_ > 0)
    notes.push_back(warning("read", "malformed",
                            counted(malformed_, "short or malformed packet") + " skipped", malformed_));
  note_left_out("unknown name", {ignored_.begin(), ignored_.end()}, notes);

  std::vector<double> times = frame_times();
  const double fps = rate_of(times);
  if (times.back() * fps < 0.5 * static_cast<double>(times.size() - 1)) {  // No usable clock at all.
    for (std::size_t at = 0; at < times.size(); ++at) times[at] = static_cast<double>(at) / fps;
  }
  const int count = checked_frame_count(times.back() * fps + 1, 20.0 * static_cast<double>(samples_.size()));
  const Rig rig = sender != nullptr ? vmc_rig(*sender) : heard_rig();
  const Vec3 standing = sender != nullptr ? rest_locals(rig)[rig.node_of[Bone::Hips]].position
                                          : t_pose_skeleton(rig).offset[Bone::Hips];

  PerBone<std::pair<double, Quat>> latest;  // When each bone was last heard, and as what.
  latest.fill({-2 * kBoneTimeout, Quat::Identity()});
  std::size_t next = 0;
  const auto samples_of = [&](std::size_t at) {
    return std::span(samples_).first(frames_[at].end).subspan(at == 0 ? 0 : frames_[at - 1].end);
  };
  Motion motion = motion_from_nodes(rig, fps, count, [&](int frame, NodePose& pose) {
    const double now = frame / fps;
    for (; next < times.size() && times[next] <= now + 0.2 / fps; ++next) {
      for (const Sample& sample : samples_of(next)) latest[sample.bone] = {times[next], sample.turn};
    }
    const std::size_t after = std::min(next, times.size() - 1);
    const double step = times[after] - times[next - 1];
    const double elapsed = now - times[next - 1];
    const float share =
        step > 0 && step < kBoneTimeout && elapsed > 0.2 / fps ? static_cast<float>(elapsed / step) : 0;
    PerBone<std::pair<double, Quat>> bones = latest;
    for (const Sample& sample : samples_of(after))
      bones[sample.bone].second = slerp(latest[sample.bone].second, sample.turn, share);
    for (const Bone bone : kAllBones) {
      if (rig.has(bone) && now - bones[bone].first <= kBoneTimeout)
        pose[rig.node_of[bone]].rotation = bones[bone].second;
    }

    const Frame& a = frames_[next - 1];
    const Frame& b = frames_[after];
    const int hips = rig.node_of[Bone::Hips];
    const auto place = [&](const Frame& of) -> Vec3 {
      return of.hips ? *of.hips * rig.parent_scale(hips) : standing;
    };
    pose[hips].position = mix(place(a), place(b), share);
    const Transform root{mix(a.root.position, b.root.position, share),
                         slerp(a.root.rotation, b.root.rotation, share)};
    for (int node = 0; node < size_of(pose); ++node) {
      if (rig.nodes[node].parent == kNoNode) pose[node] = root * pose[node];
    }
  });
  if ((heard_ >> kBodyBoneCount).none()) drop_fingers(motion);
  set_face(motion, face_.face(times, fps, count, rig));
  return motion;
}

Face VmcListener::finish_face(Notes& notes) {
  return has_heard_a_bone() ? face_of(finish(nullptr, notes)) : face_.face_alone({});
}

}  // namespace posebake
