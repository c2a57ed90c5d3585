#include "posebake/core/parallel.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/solve/parts.hpp"
#include "posebake/solve/slew.hpp"

namespace posebake {
namespace {

/// Three points show one kink in the back. This much of it is passed to the joint below, to make a curve.
constexpr float kSharedBend = 0.25F;

Vec3 leaning_away(const Vec3& direction, const Vec3& from) {
  return direction + kSharedBend * (direction - from);
}

void solve_hips(const Capture& capture, const Proportions& proportions, Limiter& limiter, Motion& motion) {
  const auto hips = [&](int frame) -> Quat& { return motion.rotation(frame, Bone::Hips); };
  parallel_frames(capture.frames(), [&](int frame) {
    const TrunkPoints trunk(capture, frame, proportions.spine_curve);
    const Vec3 lower_back = unit_or(trunk.waist - trunk.hips, Vec3::UnitY());
    motion.hips[frame] = trunk.hips;
    hips(frame) = frame_from_left(trunk.hip_line,
                                  leaning_away(lower_back, unit_or(trunk.top - trunk.waist, lower_back)));
  });
  if (!limiter.options.enabled) return;
  limit_slew(
      capture.frames(), radians(limiter.options.turn_deg_per_s) / static_cast<float>(capture.fps), limiter,
      [&](int frame) { return angle_between(hips(frame - 1), hips(frame)); },
      [&](int frame, float share) { draw_together(hips(frame - 1), hips(frame), share); });
}

}  // namespace

LimbRoots solve_trunk(const Capture& capture, const Proportions& proportions, Limiter& limiter,
                      Motion& motion) {
  const PerBone<Vec3>& offset = motion.skeleton.offset;
  const LimitOptions& limits = limiter.options;
  const Vec3 up = Vec3::UnitY();
  LimbRoots roots(capture.frames(), size_of(kLimbs), Vec3::Zero());
  solve_hips(capture, proportions, limiter, motion);

  parallel_frames(capture.frames(), [&](int frame) {
    const TrunkPoints trunk(capture, frame, proportions.spine_curve);
    const Vec3 lower_back = unit_or(trunk.waist - trunk.hips, up);
    const Quat hips = motion.rotation(frame, Bone::Hips);

    // Each joint aims from where the one below has put it, and takes a third of the twist.
    Quat turn = hips;
    Vec3 at = trunk.hips + hips * offset[Bone::Spine];
    const auto add_joint = [&](Bone bone, const Vec3& direction, float twist_share) {
      const Quat wanted = frame_from_up(direction, mix(trunk.hip_line, trunk.shoulder_line, twist_share));
      turn = limiter.joint(frame, turn, wanted, up, limits.spine_bend_deg / 3, limits.spine_twist_deg / 3);
      motion.rotation(frame, bone) = turn;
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
      const Quat wanted = aimed(turn, limb.along(), capture.at(frame, limb.root()) - start);
      const Quat held =
          limiter.joint(frame, turn, wanted, limb.along(), limits.clavicle_deg, limits.clavicle_deg);
      motion.rotation(frame, clavicle) = held;
      roots(frame, index) = start + held * offset[limb.upper()];
    }
  });
  return roots;
}

}  // namespace posebake
