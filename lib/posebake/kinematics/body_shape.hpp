// The flesh around a skeleton, as a few simple volumes.
#pragma once

#include "posebake/core/mesh.hpp"
#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/kinematics/hull.hpp"

namespace posebake {

/// A piece of the trunk, the head or a leg. It lies about the joint of `bone`, in the axes of the T-pose.
struct Volume {
  Bone bone;
  Hull hull;
};

/// Metres. Places are from the wrist, in the T-pose.
struct ArmShape {
  float forearm_radius = 0;
  float hand_radius = 0;  ///< Half of the palm's thickness.
  Vec3 palm;              ///< Its middle.
  Vec3 fingers;           ///< Near their tips.
};

/// The outermost points of a foot, in the axes of the T-pose.
struct FootShape {
  std::vector<Vec3> foot;  ///< From the ankle.
  std::vector<Vec3> toes;  ///< From the toes' joint; empty where they do not bend.
};

struct BodyShape {
  std::vector<Volume> volumes;
  PerSide<ArmShape> arms;
  PerSide<FootShape> feet;           ///< Empty without a mesh.
  PerSide<float> foot_half_width{};  ///< From the ankle to the foot's inner edge.
  bool is_from_mesh = false;
};

/// The flesh of a slim adult, stretched to the skeleton's proportions.
BodyShape shape_by_proportions(const Skeleton& skeleton);

/// Fitted to the rig's mesh, without hair, skirts and whatever else hangs from bones of its own. A part that
/// the mesh lacks comes from the proportions.
BodyShape shape_of(const Rig& rig);

/// The volume around `bone`'s own stretch of the body. Its ends are buried where the body goes on.
Volume volume_around(Bone bone, const PerHullSide& reach, bool is_top_of_trunk);

}  // namespace posebake
