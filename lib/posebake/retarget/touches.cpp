#include "posebake/retarget/touches.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

// Distances are metres on a performer of typical size. They are wide, since a tracker's hands are centimetres
// off.
/// Between the wrists of hands that meet.
constexpr Ramp kHandsMeet{0.32F, 0.17F};
/// From a palm to the skin that it rests on. One that lies deep inside was tracked wrongly.
constexpr Ramp kOnSkin{0.09F, 0.04F};
constexpr Ramp kNotSunk{-0.08F, -0.04F};
/// No skin lies further from the middle of its part.
constexpr float kFurthestSkin = 0.28F;
/// Metres a second against that part.
constexpr Ramp kResting{0.7F, 0.35F};
/// The cosine of the elbow's bend. A straight arm hangs beside the hip, and does not rest on it.
constexpr Ramp kBentElbow{0.85F, 0.65F};
/// A touch lasts: over this many seconds to either side, its weight must reach this ramp.
constexpr float kLastingReach = 0.15F;
constexpr Ramp kLasting{0.35F, 0.7F};
/// In arm lengths. A hand is not sent further for a touch.
constexpr float kFurthestMove = 0.6F;

enum class Part : std::uint8_t { Trunk, Head, LeftKnee, RightKnee };

bool belongs(Bone bone, Part part) {
  if (part == Part::Trunk) return bone < Bone::Neck;
  if (part == Part::Head) return bone == Bone::Head;
  const Limb leg{part == Part::LeftKnee ? Side::Left : Side::Right, true};
  return bone == leg.upper() || bone == leg.lower();
}

/// One body in one frame.
struct Figure {
  const BodyShape& shape;
  WorldPose pose;

  Vec3 middle(Bone left) const { return midpoint(pose.position[left], pose.position[mirrored(left)]); }
  Vec3 palm(Side side) const {
    const Bone hand = on(side, Bone::LeftHand);
    return pose.position[hand] + pose.rotation[hand] * shape.arms[side].palm;
  }

  /// The share of the way from the hip joints to the shoulders at which `point` lies.
  float trunk_share(const Vec3& point) const {
    const Vec3 line = middle(Bone::LeftUpperArm) - middle(Bone::LeftUpperLeg);
    return std::clamp((point - middle(Bone::LeftUpperLeg)).dot(line) / std::max(line.squaredNorm(), 1e-9F),
                      0.0F, 0.95F);
  }

  /// A point inside the part, from which its skin is looked for.
  Vec3 core(Part part, float share) const {
    if (part == Part::Trunk) return mix(middle(Bone::LeftUpperLeg), middle(Bone::LeftUpperArm), share);
    if (part != Part::Head)
      return pose.position[part == Part::LeftKnee ? Bone::LeftLowerLeg : Bone::RightLowerLeg];
    const Vec3 centre = std::ranges::find(shape.volumes, Bone::Head, &Volume::bone)->hull.centre;
    return pose.position[Bone::Head] + pose.rotation[Bone::Head] * centre;
  }

  /// How far the skin is from `core` along the unit `direction`.
  float to_skin(Part part, const Vec3& core, const Vec3& direction) const {
    float furthest = 0;
    for (const Volume& volume : shape.volumes) {
      if (!belongs(volume.bone, part)) continue;
      const Quat to_volume = pose.rotation[volume.bone].conjugate();
      const Vec3 start = to_volume * (core - pose.position[volume.bone]);
      if (volume.hull.box_distance(start) < 0.1F * volume.hull.half_size.minCoeff())
        furthest = std::max(furthest, volume.hull.exit_along(start, to_volume * direction, 0));
    }
    return furthest;
  }
};

/// Where a palm rests, in terms that hold on any body.
struct Touch {
  Part part = Part::Trunk;
  float share = 0;
  Vec3 direction = Vec3::Zero();
  float gap = 0;
  float weight = 0;
};

Touch touch_of(const Figure& now, const Figure& before, Side side, float size, float fps) {
  const Limb arm{side, false};
  const Vec3 palm = now.palm(side);
  const float share = now.trunk_share(palm);
  Touch best;
  for (const Part part : {Part::Trunk, Part::Head, Part::LeftKnee, Part::RightKnee}) {
    const Vec3 core = now.core(part, share);
    const Vec3 away = palm - core;
    if (away.squaredNorm() > square(kFurthestSkin * size)) continue;
    float weight = kResting((away - (before.palm(side) - before.core(part, share))).norm() * fps / size);
    if (part == Part::Trunk)
      weight *= kBentElbow(
          (now.pose.rotation[arm.upper()] * arm.along()).dot(now.pose.rotation[arm.lower()] * arm.along()));
    if (weight <= best.weight) continue;
    const Vec3 direction = unit_or(away, Vec3::UnitZ());
    const float gap = away.norm() - now.to_skin(part, core, direction) - now.shape.arms[side].hand_radius;
    weight *= kOnSkin(gap / size) * kNotSunk(gap / size);
    if (weight > best.weight) best = {part, share, direction, std::max(gap, 0.0F), weight};
  }
  return best;
}

float arm_length(const Skeleton& skeleton) {
  return skeleton.offset[Bone::LeftLowerArm].norm() + skeleton.offset[Bone::LeftHand].norm();
}

Vec3 place_on(const Figure& figure, const Touch& touch, Side side, float scale, float furthest) {
  const Vec3 core = figure.core(touch.part, touch.share);
  const float distance = figure.to_skin(touch.part, core, touch.direction) +
                         figure.shape.arms[side].hand_radius + scale * touch.gap;
  const Vec3 move = core + distance * touch.direction - figure.palm(side);
  return figure.palm(side) + move * (furthest / std::max(furthest, move.norm()));
}

void keep_lasting(std::vector<Goal>& goals, double fps) {
  std::vector<float> weights(goals.size());
  std::ranges::transform(goals, weights.begin(), &Goal::weight);
  blur(weights, kLastingReach * static_cast<float>(fps));
  for (std::size_t frame = 0; frame < goals.size(); ++frame) goals[frame].weight *= kLasting(weights[frame]);
}

}  // namespace

ArmGoals find_touches(const Motion& performer, const Motion& on_rig, const BodyShape& shape) {
  const BodyShape own = shape_by_proportions(performer.skeleton);
  const float size = performer.skeleton.leg_length() / kTypicalLeg;
  const float arm = arm_length(on_rig.skeleton);
  const float scale = arm / arm_length(performer.skeleton);
  ArmGoals goals;
  goals.gap = goals.palms[Side::Left] = goals.palms[Side::Right] = std::vector<Goal>(performer.frames());
  parallel_blocks(performer.frames(), [&](Span block) {
    std::array<Figure, 2> figures{{{own}, {own}}};
    figures[(block.begin + 1) % 2].pose = body_pose(performer, std::max(0, block.begin - 1));
    for (int frame = block.begin; frame < block.end; ++frame) {
      Figure& now = figures[frame % 2];
      now.pose = body_pose(performer, frame);
      const Vec3 gap = now.pose.position[Bone::LeftHand] - now.pose.position[Bone::RightHand];
      goals.gap[frame] = {scale * gap, kHandsMeet(gap.norm() / size)};
      for (const Side side : kSides) {
        const Touch touch =
            touch_of(now, figures[(frame + 1) % 2], side, size, static_cast<float>(performer.fps));
        if (touch.weight > 0)
          goals.palms[side][frame] = {
              place_on({shape, body_pose(on_rig, frame)}, touch, side, scale, kFurthestMove * arm),
              touch.weight};
      }
    }
  });
  for (const Side side : kSides) keep_lasting(goals.palms[side], performer.fps);
  return goals;
}

}  // namespace posebake
