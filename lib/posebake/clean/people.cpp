#include "posebake/clean/people.hpp"

#include "posebake/core/error.hpp"

namespace posebake {

void crop(Recording& recording, Span range) {
  for (Body& body : recording.bodies) {
    const auto first = std::ranges::lower_bound(body.frames, range.begin);
    const auto last = std::ranges::lower_bound(body.frames, range.end);
    body.crop(static_cast<int>(first - body.frames.begin()), static_cast<int>(last - body.frames.begin()));
    body.frames = {first, last};
    for (int& frame : body.frames) frame -= range.begin;
  }
  if (!recording.times.empty()) {
    recording.times = {recording.times.begin() + range.begin, recording.times.begin() + range.end};
  }
  recording.frame_count = range.length();
}

Cast find_people(Recording recording, Notes& /*notes*/) {
  Cast cast{.frames = recording.frame_count};
  for (Body& body : recording.bodies) {
    if (std::ranges::none_of(body.confidence.cells(), [](float c) { return c > 0; })) continue;
    const std::string id = body.id;
    Capture& capture = cast.people.emplace_back(recording.points, std::move(body));
    capture.person = id;
    capture.fps = recording.fps;
    capture.traits = recording.traits;
  }
  if (cast.people.empty())
    fail("holds no body: every point of its {} frames is zero or not a number", cast.frames);
  return cast;
}

}  // namespace posebake
