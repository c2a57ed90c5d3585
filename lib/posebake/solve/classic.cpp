#include "posebake/solve/classic.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// An entry of pos.txt, and the joint that stands for it in the rest pose.
struct Entry {
  Point point;
  Bone joint;
};

constexpr Entry kSpine{Point::Spine, Bone::Spine};
constexpr Entry kNeck{Point::Neck, Bone::Neck};
constexpr Entry kCrown{Point::Crown, Bone::Head};

/// Each driven bone with its child.
constexpr auto kPairs = [] {
  std::array<std::pair<Entry, Entry>, 10> pairs{{{kSpine, kNeck}, {kNeck, kCrown}}};
  std::size_t next = 2;
  for (const Side side : kSides) {
    for (const Entry top :
         {Entry{Point::LeftHip, Bone::LeftUpperLeg}, Entry{Point::LeftShoulder, Bone::LeftUpperArm}}) {
      const auto down = [&](int steps) {
        return Entry{on(side, static_cast<Point>(index_of(top.point) + steps)),
                     on(side, kAllBones[index_of(top.joint) + steps])};
      };
      pairs[next++] = {down(0), down(1)};
      pairs[next++] = {down(1), down(2)};
    }
  }
  return pairs;
}();

/// The formula, evaluated in Unity's axes for the positions that `at` gives in ours.
template <class At>
PerBone<Quat> looks(const At& at) {
  const auto unity = [&](Entry entry) { return mirrored(at(entry)); };
  const Vec3 forward = triangle_normal(unity(kSpine), unity({Point::LeftHip, Bone::LeftUpperLeg}),
                                       unity({Point::RightHip, Bone::RightUpperLeg}));
  auto turns = PerBone<Quat>::filled(Quat::Identity());
  turns[Bone::Hips] = mirrored(look_rotation(forward, Vec3::UnitY()));
  for (const auto& [bone, child] : kPairs) {
    turns[bone.joint] = mirrored(look_rotation(unity(bone) - unity(child), forward));
  }
  return turns;
}

}  // namespace

Motion solve_classic(const Observations& seen, const Rig& rig, const ClassicOptions& options) {
  const PointTracks& points = seen.points;
  for (const Point point : {Point::Pelvis, Point::Spine, Point::Neck, Point::Crown}) {
    if (!points.has(point))
      fail("the classic formula needs the 17 points of pos.txt, and there is no {}", name_of(point));
  }
  auto driven = PerBone<bool>::filled(false);
  driven[Bone::Hips] = true;
  for (const auto& pair : kPairs) driven[pair.first.joint] = rig.has(pair.first.joint);
  Skeleton rest = t_pose_skeleton(rig);
  rest.has_fingers = false;
  const PerBone<Quat> at_rest = looks([&](Entry entry) {
    return rig.node(rig.has(entry.joint) ? entry.joint : rig.mapped_parent(entry.joint)).position;
  });

  Motion motion(rest, points.fps, points.frames());
  parallel_frames(points.frames(), [&](int frame) {
    const PerBone<Quat> posed = looks([&](Entry entry) { return points.at(frame, entry.point); });
    for (const Bone bone : rest.bones()) {
      // The formula turns bones from the rig's own rest pose, and a motion from the T-pose.
      const Bone above = rig.mapped_parent(bone);
      const Quat turn = driven[bone] ? posed[bone] * at_rest[bone].conjugate()
                                     : motion.rotation(frame, above) * rig.to_t_pose[above];
      motion.rotation(frame, bone) = turn * rig.to_t_pose[rig.has(bone) ? bone : above].conjugate();
    }
    motion.hips[frame] =
        seen.in_room(frame, Point::Pelvis) * (1000 * options.scale) + Vec3(0, options.hips_lift_m, 0);
  });
  make_local(motion.rotation);
  if (!rig.has(Bone::Neck)) return motion;

  parallel_frames(points.frames(), [&](int frame) {
    const WorldPose pose = world_pose(motion, frame);
    const Vec3 left =
        unit_or(pose.position[Bone::LeftUpperArm] - pose.position[Bone::RightUpperArm], Vec3::UnitX());
    const Quat lifted = turn_about(left, -radians(options.neck_deg)) * pose.rotation[Bone::Neck];
    motion.rotation(frame, Bone::Neck) = pose.rotation[Bone::UpperChest].conjugate() * lifted;
  });
  return motion;
}

}  // namespace posebake
