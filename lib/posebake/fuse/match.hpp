// Whether a view belongs to the first, and how it lies against it.
#pragma once

#include "posebake/fuse/agreement.hpp"
#include "posebake/fuse/options.hpp"

namespace posebake::fuse {

enum class Verdict : std::uint8_t {
  Fused,
  ShortOverlap,
  OtherTake,         ///< At no offset is the movement the same.
  OtherPerformance,  ///< The movement is alike, but its timing is not.
  Unsteady,          ///< The timing is the same, but no fixed camera explains the view.
  SamePlace,
};

/// For each person of the first view, those of another view who are the same. Their witnesses have camera 1.
using Partners = std::vector<std::vector<Witness>>;

struct Match {
  Verdict verdict = Verdict::OtherTake;
  Camera camera;
  float first_zoom = 1;  ///< The first view's own, as this pair has it.
  Agreement agreement;
  float timing = 0;  ///< Seconds, as timing_spread gives them.
  Partners partners;
};

/// Each view's people come in the order of how long they are seen.
Match match_view(const std::vector<Observations>& first, const std::vector<Observations>& view,
                 const ViewOptions& options);

}  // namespace posebake::fuse
