// Where the fits start: the observations as the findings about them would have them read, with every gap
// bridged.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {

struct GapOptions {
  bool enabled = true;  ///< Off: a missing point stays where it was last seen on the body.
};

/// A frame that shows something new, and when that was filmed, in frames.
struct Exposure {
  int frame;
  double time;
};

/// Left and right that are the wrong way round.
struct Exchange {
  std::vector<Point> left_points;
  std::vector<Span> frames;
  bool is_whole_body = false;
};

/// A point that the tracker put where it cannot have been.
struct Outlier {
  Point point;
  Span frames;
};

/// A copy of the observed points in which each has a position in every frame. A point that is never seen is
/// dropped, unless it is part of a limb, which then hangs straight. Throws if the trunk is never seen.
Performer first_guess(const Observations& seen, const GapOptions& options, Notes& notes);

/// Moves each point with a confidence of 0 to where the frames around suggest. It follows its parent
/// and turns with the trunk, so a bone keeps its length. The confidence stays 0.
void bridge_gaps(PointTracks& points, const GapOptions& options);

/// For each frame, from 0 to 1, how far the bridge over a gap in `point` has lost its worth. It has not while
/// the end of its limb is seen. Empty where it never has.
std::vector<float> forgotten(const PointTracks& points, const Limb& limb, Point point);

/// Lets the parts of limbs that are never seen hang, at a typical length for the trunk. Legs that have long
/// been out of view come to stand, unless they were last seen sitting or lying.
void hang_unseen_limbs(PointTracks& points, const Vec3& up, const GapOptions& options);

// Each of these takes a finding into the guess.
void resample(Performer& performer, const std::vector<Exposure>& exposures);
void relabel(Performer& performer, const std::vector<Exchange>& exchanges, const GapOptions& options);
void discard(Performer& performer, const std::vector<Outlier>& outliers, const GapOptions& options);
void turn(Performer& performer, const Quat& rotation, const Vec3& pivot);

}  // namespace posebake
