// From a tracker's joint orientations to the bones' turns away from the T-pose.
#pragma once

#include "posebake/formats/joints/body_view.hpp"

namespace posebake {

/// How to read a file's quaternions.
enum class QuaternionOrder : std::uint8_t { AsRead, ScalarLast, Unusable };

/// The order under which the limbs' orientations point along the limbs. `body` is still in the file's space.
QuaternionOrder check_orientations(const Body& body, const JointMatch& match, const Space& space,
                                   bool order_known);

/// A column for each bone of the body. `body` has its confidences from 0 to 1.
Orientations bone_orientations(const Body& body, const JointMatch& match, const Space& space,
                               QuaternionOrder order);

}  // namespace posebake
