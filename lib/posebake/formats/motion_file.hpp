// What the readers of motion files share.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/space.hpp"
#include "posebake/formats/io/input.hpp"
#include "posebake/formats/options.hpp"
#include "posebake/formats/rigs/humanoid_map.hpp"

namespace posebake {

struct MotionFile {
  Motion motion;
  Space space;                ///< The file's own.
  std::vector<Bone> lacking;  ///< Bones that it does not have, which the motion leaves at rest.
  bool is_estimate = false;   ///< It comes from a tracker and not from an animator, so it is cleaned.
};

/// The index of the clip that `wanted` names or numbers, from 0; the first where `wanted` is empty. The
/// others are noted.
int choose_clip(const std::vector<std::string>& names, const std::string& wanted, Notes& notes);

std::vector<Bone> lacking_bones(const Rig& rig);

/// Says that things of one kind were not converted, and names the first few.
void note_left_out(const std::string& kind, const std::vector<std::string>& names, Notes& notes);

/// The warning for frames that held no numbers.
Note bridged_frames(const std::vector<Span>& frames);

/// Throws if a file of `bytes` asks for more `frames` than justified_frames.
int checked_frame_count(double frames, double bytes);

}  // namespace posebake
