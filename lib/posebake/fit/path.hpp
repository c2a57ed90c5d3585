// The second fit: the path through the room, as far as the source does not know it. No point moves in it.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"

namespace posebake {

struct TravelOptions {
  bool enabled = true;
  float steadiness = 1;  ///< How strongly the body keeps its speed, against what noisy feet suggest.
};

/// Smooths a path that is less sure than the pose, whose distance is far rougher than its direction.
void smooth_path(Performer& performer);

/// Stands the lowest part of the body on Y = 0, except during `flights`, when the hips fall freely.
void fit_height(Performer& performer, const std::vector<Span>& flights, Notes& notes);

/// Adds the travel over the floor that keeps still what bears weight. Without any such part, the body keeps
/// its speed for a while. `support` has a channel of weights for each of supports_of().
void fit_travel(Performer& performer, const Channels<float>& support, const TravelOptions& options,
                Notes& notes);

}  // namespace posebake
