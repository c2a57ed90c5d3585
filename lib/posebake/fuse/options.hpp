// What a user can tell the fusion of several views.
#pragma once

#include <string>

namespace posebake {

/// The first is one of them.
inline constexpr int kMostViews = 8;

struct ViewOptions {
  bool enabled = true;
  std::string files;       ///< The other cameras' files, with "|" between.
  float overlap_s = 10;    ///< A view that shares less with the first may fit it by chance.
  float residual_mm = 35;  ///< One performance gives 11 to 31, and two different ones give over 50.
};

}  // namespace posebake
