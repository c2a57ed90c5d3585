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
  std::string size = "auto";  ///< Of the video, in pixels: "1920x1080".
  double fov_deg = 0;         ///< Across the width of the video.
  std::string clip;           ///< The name or the index of an animation; empty for the first.
  std::string avatar;         ///< The rig that a VMD or a VMC stream was made for; empty for none.
  std::string bone_map;       ///< For that rig, or for the bones of a BVH or a GLB.
};

struct KeyOptions {
  bool enabled = true;
  float error_mm = 5;  ///< The furthest that key reduction moves any joint; 0 keeps every frame.
  bool steady = true;  ///< Where the arms move smoothly the bound is tighter, so that the keys add no shake.
  float per_second = 0;  ///< The most keys for each bone, in place of that bound; 0 sets no limit.
};

struct WriteOptions {
  KeyOptions keys;
  std::string names = "humanoid";  ///< Of the performer's own joints: "humanoid" or "mixamo".
  std::string unit = "cm";         ///< Of a BVH.
  bool with_mesh = false;          ///< The file holds the avatar's skin too.
  bool root_motion = false;        ///< A root bone carries the travel and the heading.
  std::string clip_name;           ///< Empty for the usual one.
};

}  // namespace posebake
