// What a conversion guessed, repaired or left out, for the terminal and for reports.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "posebake/core/point.hpp"
#include "posebake/core/timeline.hpp"

namespace posebake {

/// A joint that a note speaks of, and when.
struct Spot {
  Point joint;
  Span frames;
};

struct Note {
  std::string stage;  ///< A stage of the settings, or "read" or "write".
  std::string kind;   ///< A stable key for scripts, such as "missing_frames".
  std::string text;   ///< A phrase for people.
  int count = 1;      ///< How many things the phrase speaks of.
  std::vector<Span>
      frames;  ///< A stage gives indices, and number_frames() makes them the numbers that users see.
  std::vector<std::pair<std::string, double>> figures;  ///< Each key ends in its unit.
  bool warning = false;                                 ///< The result may not be what the user wants.
  std::vector<Spot> spots;                              ///< Empty where it concerns the whole body.

  void add_spots(Point joint, const std::vector<Span>& spans) {
    for (const Span span : spans) spots.push_back({joint, span});
  }
};

using Notes = std::vector<Note>;

/// Turns the indices in the notes' spans into numbers. A pose that is held before the input counts as its
/// first frame.
void number_frames(Notes& notes, const Timeline& timeline);

inline Note warning(std::string stage, std::string kind, std::string text, int count = 1) {
  return {.stage = std::move(stage),
          .kind = std::move(kind),
          .text = std::move(text),
          .count = count,
          .warning = true};
}

}  // namespace posebake
