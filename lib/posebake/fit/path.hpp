// The second fit: the path through the room that a source does not know.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"

namespace posebake {

struct TravelOptions {
  bool enabled = true;
  float steadiness = 1;  ///< How strongly the body keeps its speed, against what noisy feet suggest.
};

/// A part that bears the body's weight from the frame before into `frame`, and so cannot slide.
struct Foothold {
  int frame;
  Point point;
  float weight;  ///< From 0 to 1: how sure that is.
};

/// Stands the lowest part of the body on Y = 0, except during `flights`, when the hips fall freely.
void fit_height(Performer& performer, const std::vector<Span>& flights, Notes& notes);

/// Adds the travel over the floor that keeps the footholds still. Without any, the body keeps its speed for a
/// while. The footholds must be in the order of their frames.
void fit_travel(Performer& performer, const std::vector<Foothold>& footholds, const TravelOptions& options,
                Notes& notes);

}  // namespace posebake
