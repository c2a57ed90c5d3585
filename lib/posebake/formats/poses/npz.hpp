// A finished motion as NumPy's arrays.
#pragma once

#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/output_formats.hpp"

namespace posebake {

/// The member that marks such a file, and holds the version of its layout.
inline constexpr std::string_view kPoseNpzMark = "posebake_version";
inline constexpr int kPoseNpzVersion = 1;

void write_pose_npz(const WriteJob& job);

bool is_pose_npz(std::string_view head);
MotionFile read_pose_npz(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
