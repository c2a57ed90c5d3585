#include "posebake/core/parallel.hpp"
#include "posebake/solve/roll.hpp"

namespace posebake {
namespace {

/// The middle of a hip's and a shoulder's range lies this far forwards of the T-pose, as a tangent.
constexpr float kLegForwards = 0.6F;
constexpr float kArmForwards = 0.35F;
/// From a bend that noise can fake to one that is real.
constexpr Ramp kRealBend{radians(15), radians(30)};
/// By a limb's reach over its length: how much the line from its root to its end means.
constexpr Ramp kUnfolded{0.15F, 0.4F};

/// By the cosine of the swing that it would take.
constexpr Ramp kWithinSwing{-0.2F, 0.8F};

/// The rotation of an upper bone that has no roll of its own. It swings from the middle of the joint's
/// range, so that the one direction where a swing is undefined is out of human reach.
class NaturalRoll {
 public:
  explicit NaturalRoll(const Limb& limb)
      : middle_((limb.along() + Vec3(0, 0, limb.is_leg ? kLegForwards : kArmForwards)).normalized()),
        to_middle_(shortest_turn(limb.along(), middle_)) {}

  /// Both are in the trunk's axes.
  Quat pointing(const Vec3& direction) const { return shortest_turn(middle_, direction) * to_middle_; }

 private:
  Vec3 middle_;
  Quat to_middle_;
};

/// How far the hinge closes once the limb has been rolled `off` away from its triangle. A slight bend
/// counts by its part in the hinge's plane; a real one is kept whole, so that the limb keeps its reach.
float hinge_bend(const RollSighting& seen, float off) {
  if (seen.bend >= kRealBend.to) return seen.bend;
  return mix(seen.bend * sine_and_cosine(off).cosine, seen.bend, kRealBend(seen.bend));
}

/// Swings the whole limb to put its end on the line to the tracked one, unless it is folded too tightly
/// for that line to mean much. The lower bone comes in as its bend alone, and leaves in world terms.
POSEBAKE_WIDE void aim_at_end(Solving& job, int index, const LimbRoots& roots) {
  const Limb& limb = kLimbs[index];
  const Vec3 upper_bone = job.skeleton.offset[limb.lower()];
  const Vec3 lower_bone = job.skeleton.offset[limb.extremity()];
  const float length = upper_bone.norm() + lower_bone.norm();
  for (int frame = 0; frame < job.performer.frames(); ++frame) {
    Quat& upper = job.world(frame, limb.upper());
    const Quat hinged = job.world(frame, limb.lower());
    const Vec3 reach = upper * (upper_bone + hinged * lower_bone);
    Vec3 wanted = job.performer.points.at(frame, limb.end()) - roots(frame, index);
    if (const float shorter = std::min(reach.squaredNorm(), wanted.squaredNorm());
        shorter < square(kUnfolded.to * length)) {
      wanted = mix(reach, wanted, kUnfolded(std::sqrt(shorter) / length));
    }
    // A limb that is held far from where it was seen would whip round its root to get there.
    if (job.options.limits.enabled)
      wanted = mix(
          reach, wanted,
          kWithinSwing(reach.dot(wanted) / std::sqrt(reach.squaredNorm() * wanted.squaredNorm() + 1e-20F)));
    // The shortest turn between two vectors of any length, not yet at unit length itself.
    const Vec3 axis = reach.cross(wanted);
    const Quat swing(std::sqrt(reach.squaredNorm() * wanted.squaredNorm()) + reach.dot(wanted), axis.x(),
                     axis.y(), axis.z());
    if (swing.w() > 1e-6F * square(length)) upper = (swing * upper).normalized();
    job.world(frame, limb.lower()) = job.world(frame, limb.extremity()) = upper * hinged;
  }
}

}  // namespace

void solve_limb(Solving& job, int index, const LimbRoots& roots) {
  const PointTracks& points = job.performer.points;
  const Limb& limb = kLimbs[index];
  const Vec3 along = limb.along();
  const Vec3 hinge = limb.hinge();
  const NaturalRoll natural(limb);

  // Short loops, in which the processor can work on several frames at once.
  std::vector<RollSighting> seen(job.performer.frames());
  std::vector<Quat> in_trunk(seen.size());  // The upper bone before its roll.
  parallel_blocks(job.performer.frames(), [&](Span block) {
    std::vector<std::array<Vec3, 2>> bones(block.length());
    each_frame(block, [&](int frame) {
      const Vec3& joint = points.at(frame, limb.joint());
      const Vec3 upper = unit_or(joint - points.at(frame, limb.root()), along);
      bones[frame - block.begin] = {upper, unit_or(points.at(frame, limb.end()) - joint, upper)};
    });
    each_frame(block, [&](int frame) {
      const Quat& trunk = job.world(frame, limb.trunk());
      in_trunk[frame] = natural.pointing(trunk.conjugate() * bones[frame - block.begin][0]);
      job.world(frame, limb.upper()) = trunk * in_trunk[frame];
    });
    each_frame(block, [&](int frame) {
      const auto& [upper, lower] = bones[frame - block.begin];
      const Vec3 unrolled = job.world(frame, limb.upper()) * hinge;
      const Vec3 normal = upper.cross(lower);
      const float sine = normal.norm();
      seen[frame] = {angle_about(upper, unrolled, normal), arctangent(sine, upper.dot(lower)), sine};
      seen[frame].tracked_weight = job.performer.orientations.weight_at(frame, limb.upper());
      if (seen[frame].tracked_weight > 0)
        seen[frame].tracked_roll =
            angle_about(upper, unrolled, job.performer.orientations.turn(frame, limb.upper()) * hinge);
    });
  });

  for (int frame = 1; job.options.limits.enabled && frame < size_of(seen); ++frame)
    seen[frame].natural_step = twist_angle(in_trunk[frame - 1].conjugate() * in_trunk[frame], along);
  in_trunk = std::vector<Quat>();  // A long take needs the memory.
  const std::vector<float> roll = fit_roll(seen, limb, job);
  each_frame({0, size_of(seen)}, [&](int frame) {
    const float off = roll[frame] - seen[frame].roll;
    if (job.options.limits.enabled && seen[frame].bend > kRealBend.to &&
        std::abs(wrap_angle(off)) > kPi / 2) {
      job.limiter.note(frame, seen[frame].bend);  // It bent backwards.
    }
    const float bend =
        job.limiter.angle(frame, hinge_bend(seen[frame], off), 0, radians(job.options.limits.bend_deg));
    job.world(frame, limb.lower()) = turn_about(hinge, bend);
    job.world(frame, limb.upper()) *= turn_about(along, roll[frame]);
  });
  aim_at_end(job, index, roots);
}

}  // namespace posebake
