// The other cameras' files of a performance: reading them, fusing them into the first, and saying what came
// of it.
#pragma once

#include "posebake/fuse/fuse.hpp"
#include "posebake/pipeline/settings.hpp"

namespace posebake {

/// One camera's file.
struct View {
  bool is_fused() const { return found.verdict == fuse::Verdict::Fused; }
  /// The seconds of the first view at which this one starts.
  double start_s() const { return -found.camera.offset / found.camera.rate; }

  std::string name;  ///< Empty for the first.
  Notes notes;       ///< Of reading it. Those of the first are the conversion's.
  fuse::ViewFinding found;
};

/// A few fused poses of one person, by which the cameras are found again around the finished motion.
struct Keyposes {
  std::string person;
  std::vector<std::pair<int, fuse::Joints>> by_number;
};

struct Filming {
  std::vector<View> views;  ///< The first is the input. Empty if no other was given.
  std::vector<Keyposes> poses;
};

/// The people of `recording` in the frames with these numbers, each fused with the settings' other views of
/// them.
Cast find_people_in_views(Recording recording, Span numbers, const Settings& settings, Filming& filming,
                          Notes& notes);

/// The joints in a view's file, which may also hold a motion.
Dump dump_of_view(const std::filesystem::path& file, const ReadOptions& options, Notes& notes);

/// A stable key for reports, such as "other_take".
std::string name_of(fuse::Verdict verdict);

/// Radians across the picture, for a view with rays. `notes` are those of reading it.
std::optional<float> field_of_view(const View& view, const Notes& notes);

}  // namespace posebake
