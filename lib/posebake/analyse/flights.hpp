// Jumps, in a source that keeps the body at one height.
#pragma once

#include "posebake/core/performer.hpp"

namespace posebake {

/// From each take-off to its landing. In a jump the legs straighten fast, stop at once as the feet leave the
/// floor, and give way as fast after the landing, whereas a squat slows down gradually.
std::vector<Span> find_flights(const Performer& performer);

}  // namespace posebake
