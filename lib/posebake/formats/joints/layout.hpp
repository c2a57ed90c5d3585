// A tracker's joints, in its own order, mapped onto posebake's points. Layouts are data: see docs/layouts.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "posebake/core/bone.hpp"
#include "posebake/core/recording.hpp"

namespace posebake {

struct LayoutJoint {
  std::vector<std::string> keys;  ///< The name_key of its name and of each alias.
  std::optional<Point> point;     ///< Empty for a joint whose position is of no use.
  std::optional<Bone> bone;       ///< What its orientation turns.
  Quat rest = Quat::Identity();   ///< Its orientation in the T-pose, in the layout's axes.
};

/// What is known of a file's axes and unit.
struct SpaceHints {
  std::optional<Axis> up;
  std::optional<Axis> facing;
  std::optional<Handedness> handedness;
  std::optional<float> metres_per_unit;
};

/// Which of a file's joints are the points of the left hand and then of the right; -1 for one that it lacks.
using HandColumns = std::array<int, 2 * std::size_t{kHandPoints}>;

struct LayoutHands {
  int joint_count = 0;  ///< Of the files that have them there; 0 for any that is long enough.
  HandColumns columns{};
};

struct Layout {
  std::string name;
  std::vector<LayoutJoint> joints;
  std::vector<int> padded_counts;  ///< Joint counts of files that start with these joints and hold more.
  /// A built-in layout's axes are only the usual ones. Those in a user's file are binding.
  SpaceHints space;
  bool built_in = false;
  bool by_name_only = false;  ///< Its order means nothing.
  bool depth_camera = false;
  TrackerModel tracker;
  bool is_guessed = true;  ///< False for one that only a flag or a format chooses.
  /// What the columns of a table hold, where the file says: those before the joints, and each joint's.
  std::vector<std::string> first_columns;
  std::vector<std::string> joint_columns;
  std::vector<LayoutHands> hands;  ///< Where they may be.
};

/// Throws, naming the key, on anything that is not a layout.
Layout parse_layout(std::string_view json, const std::string& file);

const std::vector<Layout>& built_in_layouts();

/// A built-in layout by its name, or else a JSON file.
Layout load_layout(const std::string& name_or_path);

/// The hands among joints with these name_keys.
HandColumns hands_by_name(const std::vector<std::string>& keys);

/// Whether a built-in layout has a joint with that name_key.
bool is_joint_key(const std::string& key);

}  // namespace posebake
