#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/fit/scales.hpp"
#include "posebake/fit/terms/limit.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/solve/parts.hpp"

namespace posebake {
namespace {

/// Three points show one kink in the back. This much of it is passed to the joint below, to make a curve.
constexpr float kSharedBend = 0.25F;

/// The weight of a frame whose twist is not in doubt, against 1 for a twist that stays as it is at 30 fps.
/// The frames around an impossible one are doubted too.
constexpr float kTwistWeight = 100;
constexpr Ramp kUndoubted{0.3F, 0.01F};

/// How far to turn the shoulders' line in each frame, so that their twist against the hips is bridged where
/// it is impossible. Empty where there is nothing to bridge.
std::vector<float> twist_corrections(const Solving& job) {
  const PointTracks& points = job.performer.points;
  const float range = radians(job.options.limits.spine_twist_deg);
  std::vector<float> twist(points.frames());
  std::vector<float> doubt(points.frames());
  for (int frame = 0; job.options.limits.enabled && frame < points.frames(); ++frame) {
    const Vec3 up = unit_or(points.middle(frame, Point::LeftShoulder) - points.middle(frame, Point::LeftHip),
                            Vec3::UnitY());
    twist[frame] =
        angle_about(up, points.across(frame, Point::LeftHip), points.across(frame, Point::LeftShoulder));
    doubt[frame] = plausibility(twist[frame], range) > 0 ? 0 : 1;
  }
  if (std::ranges::max(doubt) == 0) return {};
  blur(doubt, 2 * kMomentSeconds * job.performer.fps());
  CurveFit<float> fit(points.frames(), job.performer.calibration.cuts);
  fit.add_smoothness(square(job.performer.fps() / 30), 0);
  for (int frame = 0; frame < points.frames(); ++frame)
    fit.add_goal(
        frame, std::clamp(twist[frame], -range, range),
        kTwistWeight * square(square(kUndoubted(doubt[frame]))) * plausibility(twist[frame], range) + 1e-6F);
  std::vector<float> corrections = fit.solve();
  for (int frame = 0; frame < points.frames(); ++frame) corrections[frame] -= twist[frame];
  return corrections;
}

}  // namespace

LimbRoots solve_trunk(Solving& job, float spine_curve) {
  const PointTracks& points = job.performer.points;
  const PerBone<Vec3>& offset = job.skeleton.offset;
  const LimitOptions& limits = job.options.limits;
  const Vec3 up = Vec3::UnitY();
  LimbRoots roots(points.frames(), size_of(kLimbs), Vec3::Zero());
  const std::vector<float> untwist = twist_corrections(job);

  parallel_frames(points.frames(), [&](int frame) {
    TrunkPoints trunk(points, frame, spine_curve);
    if (!untwist.empty()) {
      trunk.shoulder_line =
          turn_about(unit_or(trunk.top - trunk.hips, up), untwist[frame]) * trunk.shoulder_line;
      job.limiter.note(frame, std::abs(untwist[frame]));
    }
    const Vec3 lower_back = unit_or(trunk.waist - trunk.hips, up);
    const Vec3 kink = lower_back - unit_or(trunk.top - trunk.waist, lower_back);
    const Quat hips = job.world(frame, Bone::Hips) =
        frame_from_left(trunk.hip_line, lower_back + kSharedBend * kink);

    // Each joint aims from where the one below has put it, and takes a third of the twist.
    Quat turn = hips;
    Vec3 at = trunk.hips + hips * offset[Bone::Spine];
    const auto add_joint = [&](Bone bone, const Vec3& direction, float twist_share) {
      const Quat wanted = frame_from_up(direction, mix(trunk.hip_line, trunk.shoulder_line, twist_share));
      turn =
          job.limiter.joint(frame, turn, wanted, up, limits.spine_bend_deg / 3, limits.spine_twist_deg / 3);
      job.world(frame, bone) = turn;
    };
    add_joint(Bone::Spine, trunk.waist - at, 1.0F / 3);
    at += turn * offset[Bone::Chest];
    add_joint(Bone::Chest, mix(unit_or(trunk.top - at, up), lower_back, kSharedBend), 2.0F / 3);
    at += turn * offset[Bone::UpperChest];
    add_joint(Bone::UpperChest, trunk.top - at, 1);

    for (int index = 0; index < size_of(kLimbs); ++index) {
      const Limb& limb = kLimbs[index];
      if (limb.is_leg) {
        roots(frame, index) = trunk.hips + hips * offset[limb.upper()];
        continue;
      }
      const Bone clavicle = parent_of(limb.upper());
      const Vec3 start = at + turn * offset[clavicle];
      const Quat wanted = aimed(turn, limb.along(), points.at(frame, limb.root()) - start);
      const Quat held =
          job.limiter.joint(frame, turn, wanted, limb.along(), limits.clavicle_deg, limits.clavicle_deg);
      job.world(frame, clavicle) = held;
      roots(frame, index) = start + held * offset[limb.upper()];
    }
  });
  return roots;
}

}  // namespace posebake
