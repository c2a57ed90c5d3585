#include "posebake/retarget/retarget.hpp"

#include <fmt/format.h>

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/retarget/arms.hpp"
#include "posebake/retarget/feet_gap.hpp"
#include "posebake/retarget/scene.hpp"
#include "posebake/retarget/touches.hpp"

namespace posebake {
namespace {

/// World rotations for the rig. Its topmost spine bone stands for all that it lacks above: it leans
/// like their chord and twists like the chest, so that the shoulders end up where they were.
void share_rotations(const Skeleton& source, const WorldPose& pose, const Rig& rig, std::span<Quat> turns) {
  const Bone top = rig.has(Bone::UpperChest) ? Bone::UpperChest : rig.mapped_parent(Bone::UpperChest);
  for (int index = 0; index < size_of(turns); ++index) {
    const Bone bone = kAllBones[index];
    turns[index] = rig.has(bone) ? pose.rotation[bone] : turns[index_of(parent_of(bone))];
    if (bone == top && top != Bone::UpperChest && top != Bone::Hips) {
      const Vec3 chord = unit_or(source.rest_position(Bone::Neck) - source.rest_position(top), Vec3::UnitY());
      turns[index] =
          aimed(pose.rotation[Bone::UpperChest], chord, pose.position[Bone::Neck] - pose.position[top]);
    }
  }
}

/// How far planting will lower the ankle in each frame, on the motion's own skeleton. A heel that rose within
/// a contact comes down again, so that a rig's planted foot is exactly still.
std::vector<float> lowering(const Motion& motion, Side side, const Footing& footing) {
  std::vector<float> drops(motion.frames(), 0);
  const Hold& hold = footing.holds[index_of(side)];
  if (hold.firmness.empty()) return drops;
  std::vector<Vec3> ankle(motion.frames());
  parallel_frames(motion.frames(), [&](int frame) {
    ankle[frame] = limb_pose(motion, frame, {side, true}).end;
    drops[frame] = ankle[frame].y();
  });
  hold_still(ankle, hold, footing.fade_s, static_cast<float>(motion.fps));
  for (int frame = 0; frame < motion.frames(); ++frame)
    drops[frame] = std::max(0.0F, drops[frame] - ankle[frame].y());
  return drops;
}

/// The rotations and the scaled path, with each foot as flat as keeps it out of the floor.
Motion copied(const Motion& motion, const Rig& rig, const Skeleton& skeleton, bool fits_feet,
              const BodyShape* skin, const FeetOptions& feet, const Staging& staging) {
  const Skeleton& source = motion.skeleton;
  Motion result = motion;
  if (source.has_fingers && !skeleton.has_fingers) drop_fingers(result);
  result.skeleton = skeleton;
  const PerSide<Sole> soles{{Sole(skeleton, Side::Left, skin), Sole(skeleton, Side::Right, skin)}};
  const float scale = skeleton.leg_length() / source.leg_length();
  // Scaled about the height of a standing ankle, so that a standing leg stays as bent as it was.
  const Vec3 shift(0, soles[Side::Left].ankle_height() - scale * Sole(source, Side::Left).ankle_height(), 0);
  const float travel = staging.travel_scale > 0 ? staging.travel_scale : scale;
  const Vec3 to_hip_joints =
      midpoint(skeleton.offset[Bone::LeftUpperLeg], skeleton.offset[Bone::RightUpperLeg]);

  const Footing footing =
      fits_feet && feet.enabled ? footing_of(motion.contacts, motion.frames(), feet.fade_s) : Footing();
  const PerSide<std::vector<float>> drops{
      {lowering(motion, Side::Left, footing), lowering(motion, Side::Right, footing)}};
  if (result.loop_shift) *result.loop_shift *= travel;
  for (Contact& contact : result.contacts) {
    contact.place =
        scale * contact.place + (on(Side::Left, contact.part) == Bone::LeftFoot ? shift : Vec3::Zero());
    contact.ground *= scale;
  }

  parallel_frames(motion.frames(), [&](int frame) {
    const WorldPose pose = world_pose(motion, frame);
    std::array<Quat, kBoneCount> room;
    const std::span<Quat> turns = std::span(room).first(result.rotation.count());
    std::ranges::fill(turns, Quat::Identity());
    share_rotations(source, pose, rig, turns);
    const Vec3 hip_joints = midpoint(pose.position[Bone::LeftUpperLeg], pose.position[Bone::RightUpperLeg]);
    result.hips[frame] = hip_joints.cwiseProduct(Vec3(travel, scale, travel)) + shift -
                         pose.rotation[Bone::Hips] * to_hip_joints;
    if (!staging.shift.empty())
      result.hips[frame] +=
          at_time(staging.shift, staging.timeline.frame_at(motion.timeline.number_at(frame)));
    for (const Side side : kSides) {
      const Bone foot = on(side, Bone::LeftFoot);
      const Bone toes = on(side, Bone::LeftToes);
      if (fits_feet && (pose.rotation[foot] * Vec3::UnitY()).y() > 0) {
        soles[side].fit(scale * (pose.position[foot].y() - drops[side][frame]) + shift.y(), rig.has(toes),
                        turns[index_of(foot)], turns[index_of(toes)]);
      }
    }
    for (int bone = 0; bone < size_of(turns); ++bone) result.rotation(frame, bone) = turns[bone];
  });
  make_local(result.rotation);
  return result;
}

void note_touches(const ArmGoals& goals, int frames, Notes& notes) {
  std::vector<Span> touches;
  for (const std::vector<Goal>* track : {&goals.gap, &goals.palms[Side::Left], &goals.palms[Side::Right]}) {
    if (track->empty()) continue;
    for (const Span span : spans_where(frames, [&](int frame) { return (*track)[frame].weight > 0.5F; }))
      touches.push_back(span);
  }
  if (!touches.empty())
    notes.push_back({"retarget", "touches",
                     fmt::format("{} of a hand kept",
                                 touches.size() == 1 ? "1 touch" : fmt::format("{} touches", touches.size())),
                     size_of(touches), merged(touches)});
}

}  // namespace

Motion retarget(const Motion& motion, const Rig& rig, const RetargetOptions& options, const FeetOptions& feet,
                const Staging& staging, Notes* notes) {
  Skeleton skeleton = t_pose_skeleton(rig);
  skeleton.has_fingers &= motion.skeleton.has_fingers;
  if (skeleton == motion.skeleton && staging.travel_scale == 0) return motion;  // It was made for this rig.
  const BodyShape* shape = options.enabled ? rig.shape.get() : nullptr;
  const BodyShape* skin = options.soles ? shape : nullptr;
  Motion result = copied(motion, rig, skeleton, options.enabled, skin, feet, staging);
  if (!options.enabled) return result;

  Notes said;
  if (!feet.enabled) result.contacts.clear();
  if (shape != nullptr && options.feet_gap) keep_feet_gap(motion, *shape, result, said);
  plant(result, feet.fade_s, skin);
  if (shape == nullptr) return result;

  ArmGoals goals = options.touches ? find_touches(motion, result, *shape) : ArmGoals();
  add_meetings(staging, result, *shape, goals);
  note_touches(goals, result.frames(), said);
  fit_arms(result, *shape, goals, options.collisions, said);
  number_frames(said, result.timeline);
  if (notes != nullptr) notes->insert(notes->end(), said.begin(), said.end());
  return result;
}

}  // namespace posebake
