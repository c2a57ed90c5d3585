// How the expressions of one vocabulary are shown in another.
#pragma once

#include <string>
#include <vector>

#include "posebake/core/side.hpp"

namespace posebake {

/// Expressions by name, each with a weight.
using ExpressionMix = std::vector<std::pair<std::string, float>>;

/// One thing that a face does. Its strength is the sum of `from` less `threshold`, from 0 to 1.
struct FaceRule {
  ExpressionMix from;
  float threshold = 0;
  std::vector<ExpressionMix> to;  ///< The first that a target has whole shows it.
};

/// One way to shut the eyes. What both eyes have in common is shown by `both`, and the rest by a side.
struct LidRule {
  FaceRule both;
  PerSide<FaceRule> sides;
};

struct FaceMap {
  std::vector<std::string> usual_morphs;  ///< What an MMD model is taken to have, where none is given.
  std::vector<LidRule> lids;              ///< The first is a plain blink.
  std::vector<FaceRule> vowels;           ///< From ARKit's shapes, their strengths add up to 1 at most.
  std::vector<FaceRule> others;
};

}  // namespace posebake
