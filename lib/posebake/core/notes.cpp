#include "posebake/core/notes.hpp"

namespace posebake {

void number_frames(Notes& notes, const Timeline& timeline) {
  const auto renumber = [&](Span& span) {
    span = timeline.numbers(span);
    span = {std::max(0, span.begin), std::max(1, span.end)};
  };
  for (Note& note : notes) {
    std::ranges::for_each(note.frames, renumber);
    for (Spot& spot : note.spots) renumber(spot.frames);
    // At a higher rate than the input's, two spans can fall on one number.
    if (timeline.step < 1) note.frames = merged(std::move(note.frames));
  }
}

}  // namespace posebake
