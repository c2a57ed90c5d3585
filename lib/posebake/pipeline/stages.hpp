// The stages of a conversion, in order.
#pragma once

#include <functional>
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

/// One person as a stage has left them.
struct Glimpse {
  std::string_view stage;
  int person;
  const Performer& performer;
  const Quat& tilt;
  const Motion* motion;  ///< Null until the rotations are solved.
};

using Everyone = std::shared_ptr<const std::vector<Observations>>;

/// The motions of the people at the indices `chosen`. Everyone helps to find the floor, so any choice ends up
/// in the same space. The observations are let go once they have been read, which frees them if nobody else
/// holds them. `watch` is called after each stage that is switched on.
Scene animate(Everyone everyone, const std::vector<int>& chosen, const Settings& settings,
              const std::function<void(const Glimpse&)>& watch = {});

/// The contacts of a finished motion, on a floor at Y = 0.
Contacts contacts_of(const Motion& motion, const FeetOptions& feet);

}  // namespace posebake
