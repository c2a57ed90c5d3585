// Motions that are not a dance on a flat floor. Each rests on a floor at Y = 0.
#pragma once

#include <string>

#include "generator/performance.hpp"

namespace posebake::generator {

/// "seated", "kneeling", "bent over", "stairs", "box", "push-ups", "crawl", "lying", "handstand", "backflip",
/// "spin" or "bike".
Motion posture(const std::string& name);

/// A front kick that goes out and back within a quarter of a second, once a second.
Motion kicks(double fps);

}  // namespace posebake::generator
