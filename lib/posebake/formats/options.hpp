// What a user can tell the readers and the writers.
#pragma once

#include <string>

namespace posebake {

/// Each overrides what is detected, unless it is "auto" or 0.
struct ReadOptions {
  std::string format = "auto";
  std::string layout = "auto";  ///< A built-in layout's name, or a JSON file.
  std::string unit = "auto";
  std::string up = "auto";
  std::string handedness = "auto";
  double fps = 0;
};

struct WriteOptions {
  std::string names = "humanoid";  ///< Of a BVH's joints: "humanoid" or "mixamo".
  std::string unit = "cm";         ///< Of a BVH.
};

}  // namespace posebake
