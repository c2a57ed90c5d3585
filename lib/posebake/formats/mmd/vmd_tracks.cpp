#include "posebake/formats/mmd/vmd_tracks.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/wide.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {

using TrackKind = VmdTrack::Kind;

VmdTracks::VmdTracks(const Motion& source, const Rig& rig)
    : motion(source), idle_iks(iks_on_body(rig)), rig_(rig) {
  if (rig.find(kMmdCentre) == kNoNode)
    fail("the model has no bone {}, which carries a VMD's travel", kMmdCentre);
  for (const Side side : kSides) {
    // An IK bone that rides on the body cannot be keyed by the ankle's place alone, so it is switched off.
    const int node = leg_ik_of(rig, side);
    const auto carries = [&](int above) { return rig.descends(node, above); };
    if (node == kNoNode || carries(rig.find(kMmdCentre)) || std::ranges::any_of(rig.node_of, carries))
      continue;
    legs[side].ik =
        add({.kind = TrackKind::LegIk, .name = rig.nodes[node].name, .bone = on(side, Bone::LeftFoot)},
            rig.nodes[node].position);
    std::erase(idle_iks, node);
    // The toe's IK rides on the leg's, and so aims the foot as the keys do.
    if (const int toe = toe_ik_of(rig, side); toe != kNoNode && rig.descends(toe, node))
      std::erase(idle_iks, toe);
  }
  centre = add({.kind = TrackKind::Centre, .name = std::string(kMmdCentre)}, rig.node(Bone::Hips).position);
  for (const Bone bone : motion.skeleton.bones()) add_bone(bone);
  for (const Side side : kSides) {
    legs[side].thigh = track_of_[on(side, Bone::LeftUpperLeg)];
    legs[side].knee = track_of_[on(side, Bone::LeftLowerLeg)];
    legs[side].ankle = track_of_[on(side, Bone::LeftFoot)];
  }
}

int VmdTracks::add(VmdTrack track, const Vec3& position) {
  track.offset = position - (track.parent < 0 ? Vec3::Zero() : rest_[track.parent]);
  tracks.push_back(std::move(track));
  rest_.push_back(position);
  return size_of(tracks) - 1;
}

int VmdTracks::add_twist(const std::string& name, int parent, Bone below) {
  const int node = rig_.find(name);
  if (node == kNoNode || !rig_.descends(rig_.node_of[below], node)) return -1;
  return add({.kind = TrackKind::Twist, .name = name, .parent = parent}, rig_.nodes[node].position);
}

void VmdTracks::add_bone(Bone bone) {
  const Bone above = rig_.mapped_parent(bone);
  const Side side = side_of(bone).value_or(Side::Left);
  const auto direction = [&](Bone from, Bone to) {
    return (rig_.node(to).position - rig_.node(from).position).normalized();
  };
  if (rig_.has(bone)) {
    // The upper and the lower body are siblings under the centre, which does not turn.
    const bool on_centre = bone == Bone::Hips ||
                           (bone == Bone::Spine && !rig_.descends(rig_.node_of[bone], rig_.node_of[above]));
    const int own = track_of_[bone] =
        add({.name = rig_.node(bone).name, .parent = on_centre ? centre : track_of_[above], .bone = bone},
            rig_.node(bone).position);
    const bool is_upper_arm = bone == on(side, Bone::LeftUpperArm);
    if (is_upper_arm || bone == on(side, Bone::LeftLowerArm)) {
      if (const int twist =
              add_twist(mmd_sided(side, is_upper_arm ? kMmdArmTwist : kMmdWristTwist), own, *next_of(bone));
          twist >= 0) {
        tracks[own].twist = track_of_[bone] = twist;
        tracks[own].axis = direction(bone, *next_of(bone));
      }
    }
  }
  if (next_of(bone) || (!rig_.has(bone) && is_finger(bone))) return;
  const Bone holder = rig_.has(bone) ? bone : above;
  const Vec3 reach =
      motion.skeleton.rest_position(bone) + motion.skeleton.tip[bone] - motion.skeleton.rest_position(holder);
  add({.kind = TrackKind::Tip, .parent = track_of_[holder]},
      rig_.node(holder).position + rig_.to_t_pose[holder].conjugate() * reach);
}

POSEBAKE_WIDE VmdSamples VmdTracks::sample(Span frames) const {
  const int count = size_of(tracks);
  VmdSamples samples{{count, frames.length(), Quat::Identity()},
                     {count, frames.length(), Quat::Identity()},
                     {count, frames.length(), Vec3::Zero()}};
  // Track by track, since the frames do not wait for each other as the bones of one frame do.
  const Grid<Quat> turns = world_rotations(motion, frames);
  std::copy_n(&motion.hips[frames.begin], frames.length(), &samples.position(centre, 0));
  for (int index = centre + 1; index < count; ++index) {
    const VmdTrack& track = tracks[index];
    for (int at = 0; at < frames.length(); ++at) {
      const Quat& parent = samples.world(track.parent, at);
      Quat& local = samples.local(index, at);
      if (track.kind == TrackKind::Turn)
        local =
            (parent.conjugate() * turns(index_of(track.bone), at) * rig_.to_t_pose[track.bone]).normalized();
      if (track.twist >= 0) {
        const SwingTwist parts = swing_twist(local, track.axis);
        local = parts.swing;
        samples.local(track.twist, at) = parts.twist;
      }
      samples.world(index, at) = parent * local;
      samples.position(index, at) = samples.position(track.parent, at) + parent * track.offset;
    }
  }
  for (const VmdLeg& leg : legs) {
    for (int at = 0; leg.ik >= 0 && at < frames.length(); ++at) {
      samples.position(leg.ik, at) = samples.position(leg.ankle, at);
      samples.local(leg.ik, at) = samples.world(leg.ik, at) = samples.world(leg.ankle, at).normalized();
    }
  }
  return samples;
}

}  // namespace posebake
