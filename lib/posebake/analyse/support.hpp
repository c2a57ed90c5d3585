// What bears the body's weight. Gravity, the floor, travel and planting all read this one measure.
#pragma once

#include "posebake/fit/scales.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {

/// A channel for each of supports_of(), so that a Side picks a foot. Each weight is from 0 to 1, and holds
/// for the step from the frame before.
using SupportWeights = Channels<float>;

/// A part bears weight as far as it is low, and still along the axes on which the path is known.
/// `tolerance` scales how still it has to be.
SupportWeights find_support(const Performer& performer, float tolerance = 1, const Vec3& up = Vec3::UnitY());

/// In metres along each axis, how far from its place a part at rest may seem to be.
Vec3 resting_noise(const Performer& performer, Point point);

/// The same in each frame. A foot that has long been still across the picture stands, since a step would have
/// lifted it, so its depth counts for less.
std::vector<Vec3> resting_noises(const Performer& performer, const Support& support);

}  // namespace posebake
