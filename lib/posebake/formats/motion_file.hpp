// What the readers of motion files share.
#pragma once

#include <functional>

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/space.hpp"
#include "posebake/formats/io/input.hpp"
#include "posebake/formats/options.hpp"
#include "posebake/formats/rigs/humanoid_map.hpp"

namespace posebake {

/// One person's motion.
struct MotionFile {
  Motion motion;
  Space space;                ///< The file's own.
  std::vector<Bone> lacking;  ///< Bones that it does not have, which the motion leaves at rest.
  std::string person = "1";
};

/// Gives everyone whom a clip moves, which may be nobody. Their motions have one rate and one length. `clip`
/// is as for choose_clip.
using ClipReader = std::function<std::vector<MotionFile>(const std::string& clip, Notes& notes)>;

/// The index of the clip that `wanted` names or numbers, from 0; the first where `wanted` is empty. The
/// others are noted. "#2" is a number whatever the clips are named.
int choose_clip(const std::vector<std::string>& names, const std::string& wanted, Notes& notes);

/// How many clips a file has, by the notes of a reader that was not told which one to take.
int clip_count(const Notes& notes);

std::vector<Bone> lacking_bones(const Rig& rig);

/// Says that things of one kind were not converted, and names the first few.
void note_left_out(const std::string& kind, const std::vector<std::string>& names, Notes& notes);

/// The warning for frames that held no numbers.
Note bridged_frames(const std::vector<Span>& frames);

/// Throws if a file of `bytes` asks for more `frames` than justified_frames, for all of its `people`
/// together.
int checked_frame_count(double frames, double bytes, int people = 1);

}  // namespace posebake
