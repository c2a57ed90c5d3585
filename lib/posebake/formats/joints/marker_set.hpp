// The names that optical capture gives its skin markers. Each set is a file in data/markers.
#pragma once

#include <string>
#include <vector>

#include "posebake/core/side.hpp"

namespace posebake {

// clang-format off
/// Asis and Psis are the front and back tips of the pelvis, and Acromion the top of the shoulder. A centre is one
/// that the capture's own software has worked out.
enum class Landmark : std::uint8_t {
  Asis, Psis, Sacrum, HipCentre, KneeOuter, KneeInner, KneeCentre, AnkleOuter, AnkleInner, AnkleCentre, Heel, Toe,
  Acromion, ShoulderCentre, ElbowOuter, ElbowInner, ElbowCentre, WristRadial, WristUlnar, WristCentre, Knuckle,
  NeckBack, NeckFront, HeadFront, HeadBack,
};
// clang-format on

inline constexpr int kLandmarkCount = index_of(Landmark::HeadBack) + 1;

struct MarkerMatch {
  std::string set;
  std::string subject;  ///< The prefix of their names, without its punctuation.
  /// The index among the names; -1 for none. A landmark of the middle is the same on both sides.
  PerSide<EnumArray<Landmark, int, kLandmarkCount>> columns;
  int count = 0;
};

/// One match for each subject who has markers on the front of the pelvis, with the set that knows most of
/// their names. Letter case and punctuation do not count.
std::vector<MarkerMatch> match_markers(const std::vector<std::string>& names);

}  // namespace posebake
