#include "posebake/retarget/feet_gap.hpp"

#include <fmt/format.h>

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

// The ramps take metres between the ankles of a performer of typical size.
/// Sideways, feet that are further apart say nothing of a gap. Nor do feet that are crossed.
constexpr Ramp kClose{0.40F, 0.22F};
constexpr Ramp kUncrossed{0.0F, 0.07F};
/// One foot may be this far ahead of the other, or above it, and still be beside it.
constexpr Ramp kAbreast{0.45F, 0.22F};
/// The sine of the most that a leg is swung.
constexpr float kMostSwing = 0.3F;
/// Hertz. The stance widens no faster, so that a foot that passes the other does not swerve.
constexpr float kBandwidth = 1.5F;
/// The weights of a leg staying as it is, and of a gap that would close, against 1 for any other gap.
constexpr float kFootStayWeight = 0.03F;
constexpr float kClosingWeight = 20;
/// Metres on a typical leg. A foot that moves less is not reported.
constexpr float kReportedShift = 0.01F;

/// The hips' left, laid level. It is shorter than 1 for someone who lies on their side.
Vec3 sideways(const Motion& motion, int frame) {
  const Vec3 left = motion.rotation(frame, Bone::Hips) * Vec3::UnitX();
  return {left.x(), 0, left.z()};
}

Vec3 between_ankles(const Motion& motion, int frame) {
  return limb_pose(motion, frame, {Side::Left, true}).end - limb_pose(motion, frame, {Side::Right, true}).end;
}

/// How far each foot should move outwards.
std::vector<float> widening(const Motion& performer, const BodyShape& shape, const Motion& on_rig) {
  const float size = performer.skeleton.leg_length() / kTypicalLeg;
  const float leg = on_rig.skeleton.leg_length();
  const float scale = leg / performer.skeleton.leg_length();
  const float own_feet = 2 * shape_by_proportions(performer.skeleton).foot_half_width[Side::Left];
  const float rig_feet = shape.foot_half_width[Side::Left] + shape.foot_half_width[Side::Right];
  std::vector<float> wanted(performer.frames());
  std::vector<float> weight(performer.frames());
  parallel_frames(performer.frames(), [&](int frame) {
    const Vec3 left = sideways(performer, frame);
    const Vec3 apart = between_ankles(performer, frame);
    const float across = apart.dot(left);
    weight[frame] = left.squaredNorm() * kClose(across / size) * kUncrossed(across / size) *
                    kAbreast((apart - across * left).norm() / size);
    if (weight[frame] == 0) return;
    const float gap = scale * std::max(across - own_feet, 0.0F) + rig_feet;
    wanted[frame] =
        std::clamp((gap - between_ankles(on_rig, frame).dot(left)) / 2, -kMostSwing * leg, kMostSwing * leg);
  });
  CurveFit<float> fit(performer.frames());
  std::vector<float> found;
  for (int round = 0; round < 2; ++round) {
    fit.add_smoothness(0, stiffness_for(kBandwidth, performer.fps));
    for (int frame = 0; frame < performer.frames(); ++frame) {
      const bool closes = !found.empty() && found[frame] < wanted[frame] && wanted[frame] > 0;
      fit.add_goal(frame, 0, kFootStayWeight + square(1 - weight[frame]));
      fit.add_goal(frame, wanted[frame],
                   weight[frame] * (closes ? mix(1, kClosingWeight, square(weight[frame])) : 1));
    }
    found = fit.solve();
  }
  return found;
}

}  // namespace

void keep_feet_gap(const Motion& performer, const BodyShape& shape, Motion& on_rig, Notes& notes) {
  const std::vector<float> outwards_by = widening(performer, shape, on_rig);
  parallel_frames(on_rig.frames(), [&](int frame) {
    for (const Side side : kSides) {
      const Limb limb{side, true};
      const LimbPose leg = limb_pose(on_rig, frame, limb);
      const Vec3 reach = leg.end - leg.root;
      const Vec3 goal = reach + outwards(side) * outwards_by[frame] * sideways(on_rig, frame);
      const Vec3 now = unit_or(reach, limb.along());
      const Quat swing = shortest_turn(now, unit_or(goal, now));
      on_rig.rotation(frame, limb.upper()) = (leg.parent.conjugate() * swing * leg.upper).normalized();
      on_rig.rotation(frame, limb.extremity()) =
          ((swing * leg.lower).conjugate() * leg.extremity).normalized();
    }
  });
  const float least = kReportedShift * on_rig.skeleton.leg_length() / kTypicalLeg;
  const std::vector<Span> moved =
      spans_where(on_rig.frames(), [&](int frame) { return std::abs(outwards_by[frame]) > least; });
  if (moved.empty()) return;
  const float most = std::max(std::ranges::max(outwards_by), -std::ranges::min(outwards_by));
  notes.push_back({"retarget",
                   "feet_gap",
                   "the gap between the feet kept in " + counted(total_length(moved), "frame"),
                   total_length(moved),
                   moved,
                   {{"most_mm", 1000 * most}}});
}

}  // namespace posebake
