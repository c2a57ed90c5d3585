// The underside of a foot, which is what meets the floor.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/kinematics/body_shape.hpp"

namespace posebake {

/// Points from the ankle, in the axes of a flat foot, which puts all three on the floor.
struct Sole {
  /// Where `shape` has the foot's skin, that counts in place of the three points. It must outlive this.
  Sole(const Skeleton& skeleton, Side side, const BodyShape* shape = nullptr)
      : skin(shape != nullptr && !shape->feet[side].foot.empty() ? &shape->feet[side] : nullptr) {
    const Bone toes = on(side, Bone::LeftToes);
    toe_joint = skeleton.offset[toes];
    const float floor = skin != nullptr ? -skin_depth(Vec3::UnitY(), Vec3::UnitY())
                                        : -skeleton.rest_position(on(side, Bone::LeftFoot)).y();
    ball = {toe_joint.x(), floor, toe_joint.z()};
    toe = toe_joint + skeleton.tip[toes];
    toe.y() = floor;
    heel = {0, floor, -0.3F * toe_joint.z()};
  }

  float ankle_height() const { return -ball.y(); }

  /// How far below the ankle the foot reaches, given the world rotations of foot and toes.
  float depth(const Quat& foot, const Quat& toes) const {
    const Vec3 up = foot.conjugate() * Vec3::UnitY();
    const Vec3 toes_up = toes.conjugate() * Vec3::UnitY();
    if (skin != nullptr) return skin_depth(up, toes_up);
    const float front = std::min(toes_up.dot(ball - toe_joint), toes_up.dot(toe - toe_joint));
    return -std::min({up.dot(heel), up.dot(toe_joint) + std::min(front, 0.0F), 0.0F});
  }

  /// Turns the foot towards flat, and then its toes, no further than keeps it within `room` below the
  /// ankle. Both are world rotations. Toes that do not bend turn with the foot.
  void fit(float room, bool toes_bend, Quat& foot, Quat& toes) const;

  Vec3 heel;
  Vec3 ball;
  Vec3 toe;
  Vec3 toe_joint;  ///< Just above the ball.
  const FootShape* skin;

 private:
  /// `up` and `toes_up` are the vertical in the axes of the foot and of the toes.
  float skin_depth(const Vec3& up, const Vec3& toes_up) const;
};

}  // namespace posebake
