// The stages of a conversion, in order.
#pragma once

#include <memory>

#include "posebake/pipeline/settings.hpp"

namespace posebake {

/// One person's motion, over the frames of their observations.
struct Animated {
  Motion motion;
  Notes notes;
};

struct Scene {
  std::vector<Animated> people;
  Notes notes;                   ///< Those that concern everyone.
  Quat tilt = Quat::Identity();  ///< The turn that levelled the observations.
};

using Everyone = std::shared_ptr<const std::vector<Observations>>;

/// The motions of the people at the indices `chosen`. Everyone helps to find the floor, so any choice ends up
/// in the same space. The observations are let go once they have been read, which frees them if nobody else
/// holds them.
Scene animate(Everyone everyone, const std::vector<int>& chosen, const Settings& settings);

/// The stages that apply to a motion that already has a skeleton. It keeps that, and every bone.
Scene clean_motion(Motion motion, const Settings& settings, bool is_estimate = false);

/// A finished motion's joints, as a tracker would have seen them.
PointTracks joints_of(const Motion& motion);

/// The contacts of a finished motion, on a floor at Y = 0.
Contacts contacts_of(const Motion& motion, const FeetOptions& feet);

}  // namespace posebake
