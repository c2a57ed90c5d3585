// How the faces of two motions differ.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

struct FaceDifference {
  double weight = 0;    ///< The largest difference of an expression,
  std::string channel;  ///< its name,
  int weight_frame = 0;
  double gaze_deg = 0;
  int gaze_frame = 0;
};

/// Both run at one rate. If they are `alike` in format, a channel or a gaze that one lacks is at rest there.
/// Otherwise only the expressions that both have count, since each format has other names and other eyes.
FaceDifference compare_faces(const Motion& expected, const Motion& actual, bool alike);

}  // namespace posebake
