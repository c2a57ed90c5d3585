// Dancers, and several cameras that stand around them and start when they like.
#pragma once

#include "generator/camera.hpp"

namespace posebake::generator {

struct Dancer {
  unsigned choreography = 1;  ///< The seed of the steps and the arm work, which never repeat.
  /// 0 dances exactly. Any other seed is early or late by about 60 ms, and moves the arms a little otherwise.
  unsigned rendition = 0;
  Vec3 place = Vec3::Zero();
};

struct Phone {
  float angle_deg = 0;  ///< Around the origin from the front, anticlockwise from above.
  double start_s = 0;
  double seconds = 12;
  double fps = 30;
  bool is_selfie = false;
  Span lost;  ///< The frames in which its tracker finds nobody.
  VideoCamera camera{.depth_error = 0.05F};
};

/// The dance during the phone's recording and at its rate, turned so that the phone stands in front.
Motion danced_for(const Dancer& dancer, const Phone& phone);

/// What MediaPipe makes of it, with errors in depth and in the picture.
Landmarks filmed_by(const Dancer& dancer, const Phone& phone);

/// The file of those landmarks, with the video's size and rate.
std::string phone_json(const std::vector<Landmarks>& people, const Phone& phone);
std::string phone_json(const Phone& phone, const std::vector<Dancer>& dancers = {{}});

}  // namespace posebake::generator
