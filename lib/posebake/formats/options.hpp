// What a user can tell the readers and the writers.
#pragma once

#include <string>

namespace posebake {

/// Each overrides what is detected, unless it is "auto" or 0.
struct ReadOptions {
  std::string format = "auto";
  double fps = 0;
};

struct WriteOptions {
  std::string names = "humanoid";  ///< Of a BVH's joints: "humanoid" or "mixamo".
  std::string unit = "cm";         ///< Of a BVH.
};

}  // namespace posebake
