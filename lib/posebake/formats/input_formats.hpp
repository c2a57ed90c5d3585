// The table of formats that posebake reads.
#pragma once

#include <span>

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/motion_file.hpp"

namespace posebake {

struct InputFormat {
  std::string_view name;
  bool (*recognises)(std::string_view head);
  Dump (*read_joints)(Input&, const ReadOptions&, Notes&) = nullptr;  ///< One of these two is null.
  /// The input must outlive the result.
  ClipReader (*read_motion)(Input&, const ReadOptions&) = nullptr;
  bool has_clips = false;  ///< A file may hold several animations.
  // What a motion file leaves to the user. A file of joints leaves all of it.
  bool has_open_up = false;
  bool has_open_unit = false;
  bool lacks_rig = false;
  bool holds_rotations =
      false;  ///< Its joints come from a skeleton, so it has no layout, unit or handedness.
  bool has_fixed_bones = false;  ///< Some of the body's bones have no place in it.
  /// Whether a file of this format holds a take, where that can be told without reading it as one. It
  /// throws if the file is damaged.
  bool (*holds_take)(Input&) = nullptr;
  /// For a format that holds other things too: whether the file lacks its end.
  bool (*is_cut_short)(Input&) = nullptr;
  bool may_start_empty = false;  ///< Any number of frames may pass before the first with a body.
  bool reads_folders = false;    ///< A take may be a folder with a numbered file for each frame.
};

/// In the order in which they are tried.
std::span<const InputFormat> input_formats();

/// The format that the content shows; null if there is none. A folder has one only if its files hold one
/// frame each.
const InputFormat* recognised_format(Input& input);

/// Any container may hold SMPL's parameters, so only its dump shows that format.
const InputFormat& format_of(const InputFormat& container, const Dump& dump);

/// Whether a path leads to a folder that is one take, and not to a file or to a folder of takes.
bool is_folder_of_frames(const std::filesystem::path& path);

/// The format that `options` names, or else the one that the content shows. Throws if there is none.
const InputFormat& input_format(Input& input, const ReadOptions& options);

}  // namespace posebake
