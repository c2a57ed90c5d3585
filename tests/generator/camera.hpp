// A motion as one perspective camera and MediaPipe would see it.
#pragma once

#include <string>

#include "posebake/core/motion.hpp"

namespace posebake::generator {

struct VideoCamera {
  Vec3 place{0, 1.4F, 4.5F};  ///< It looks along -Z.
  float pitch_deg = 8;        ///< Downwards.
  float pan_deg_per_s = 0;
  float fov_deg = 64;  ///< Across the width.
  int width = 1920;
  int height = 1080;
  float depth_overstated = 3;  ///< Of the image landmarks.
  float depth_error = 0;       ///< Metres of slow error in depth for each bone, which adds up along a limb.
  unsigned seed = 1;
};

/// MediaPipe's 33 landmarks for each frame, with Y down.
struct Landmarks {
  Grid<Vec3> image;  ///< x and y as shares of the picture, and z from the hips in widths.
  Grid<Vec3> world;  ///< Metres from the hips, seen along the ray to them.
  Grid<float> visibility;
};

Landmarks filmed(const Motion& motion, const VideoCamera& camera = {});

/// As a script saves PoseLandmarker's results. An empty grid is left out, and `header` goes before the
/// frames.
std::string mediapipe_json(const Landmarks& landmarks, const std::string& header = "");
/// The same for several people, who all have the same grids.
std::string mediapipe_json(const std::vector<Landmarks>& people, const std::string& header);

}  // namespace posebake::generator
