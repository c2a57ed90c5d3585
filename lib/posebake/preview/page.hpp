// One self-contained HTML page: a table, and a player for the rows that have a clip.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/point_tracks.hpp"

namespace posebake {

/// A curve on the timeline.
struct Plot {
  std::string label;
  double fps = 30;
  std::vector<float> values;
  double limit = 0;
};

/// Everything in it is copied by clip_data, so it need only live that long.
struct PageClip {
  const Motion* motion = nullptr;
  const PointTracks* input = nullptr;  ///< Drawn over the motion, from its first_frame on.
  const Motion* other = nullptr;       ///< The same for the motion that it was compared with.
  Notes marks;                         ///< A lane on the timeline for each that has frames.
  int mark_shift = 0;                  ///< From their frames to the motion's.
  std::vector<Plot> plots;
  int start_frame = 0;
};

/// What the player needs of a clip. A very long one is thinned to about 20,000 frames.
std::string clip_data(const PageClip& clip);

struct PageRow {
  std::vector<std::string> cells;
  bool is_bad = false;
  std::vector<std::string> remarks;  ///< Shown when the row is chosen.
  std::string clip;                  ///< From clip_data; empty for none.
};

struct Page {
  std::string title;
  std::string summary;
  std::vector<std::string> columns;
  std::vector<PageRow> rows;
};

/// Any text is safe: it reaches the page as data, never as markup.
std::string page_html(const Page& page);

}  // namespace posebake
