#include "generator/samples.hpp"

#include "generator/kinect.hpp"
#include "generator/performance.hpp"
#include "generator/tracker.hpp"

namespace posebake::generator {

std::map<std::string, std::string> samples() {
  const Motion truth = dance();
  PointTracks video = track(truth);
  add_video_faults(video, 1);
  return {{"dance.txt", pos_txt(video, 1)},
          {"dance-clean.txt", pos_txt(track(truth), 2)},
          {"kinect.json", azure_json(azure_take(dance(6), {.pitch_deg = 8, .shake = 0.003F}, 25))}};
}

}  // namespace posebake::generator
