// The one way in which frames are counted for users.
#pragma once

#include <cmath>

#include "posebake/core/spans.hpp"

namespace posebake {

/// Ties the frames of a motion or of a track, which are indices from 0, to the numbers in flags, messages,
/// reports and pages. A number counts even steps at the input's rate from the input's first frame, so a frame
/// that the recorder dropped has one too. What is put before the input has negative numbers.
struct Timeline {
  double first = 0;  ///< The number of frame 0.
  double step = 1;   ///< How much the number grows from one frame to the next.

  /// These two are exact, so neither their argument nor their result need be whole.
  double number_at(double frame) const { return first + frame * step; }
  double frame_at(double number) const { return (number - first) / step; }

  /// The nearest number. Of two that are equally near, it is the earlier.
  int number(int frame) const { return static_cast<int>(std::ceil(number_at(frame) - 0.5 - kRounding)); }
  /// The nearest frame, which may lie outside the motion.
  int frame(double number) const { return static_cast<int>(std::floor(frame_at(number) + 0.5)); }

  Span numbers(Span frames) const { return {number(frames.begin), number(frames.end - 1) + 1}; }
  /// The frames whose number() is among `numbers`. At a lower rate than the input's there may be none.
  Span frames(Span numbers) const { return {first_frame_of(numbers.begin), first_frame_of(numbers.end)}; }

  /// In frames. Places that differ by less are one place, computed in two ways.
  static constexpr double kRounding = 1e-6;

 private:
  int first_frame_of(int number) const {
    return static_cast<int>(std::floor(frame_at(number - 0.5 + kRounding))) + 1;
  }
};

}  // namespace posebake
