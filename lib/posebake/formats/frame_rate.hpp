// Frame rates, from the times that a file holds.
#pragma once

#include <string_view>
#include <vector>

#include "posebake/core/notes.hpp"

namespace posebake {

inline constexpr double kAssumedFps = 30;

/// The usual time from one frame to the next, in the file's unit; 0 where it has no clock. It is
/// the mean of the steps near the median, since a clock in milliseconds alternates 33 and 34.
double usual_step(const std::vector<double>& times);

/// The usual rate that is close to `measured`, or else the nearest whole number.
double nominal_rate(double measured);

/// The note for a file that has no rate.
Note assumed_rate();

/// The note for a file whose times are believed over the rate that it states.
Note wrong_rate();

/// The frame rate of frames at these `seconds`. Times that are exactly even give their own rate, and others a
/// usual one that is close. It is 30 where they show none.
double rate_of(const std::vector<double>& seconds);

}  // namespace posebake
