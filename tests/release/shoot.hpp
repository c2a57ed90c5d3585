// Two phones and a face, which every package must turn into the same motion.
#pragma once

#include "generator/studio.hpp"
#include "support/faces.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {

inline constexpr const char* kConvertShoot =
    "convert left.json --view right.json --face 顔.csv --avatar face.vrm";

inline void save_shoot(const Scratch& scratch) {
  static const std::array kPhones{generator::phone_json({.seconds = 11, .fps = 15}),
                                  generator::phone_json({.angle_deg = 60, .seconds = 11, .fps = 15})};
  scratch.write("left.json", kPhones[0]);
  scratch.write("right.json", kPhones[1]);
  scratch.write("顔.csv", generator::live_link_csv(330));
  scratch.write("face.vrm", vrm_with_face(1));
}

}  // namespace posebake::test
