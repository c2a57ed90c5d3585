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
  Dump (*read_joints)(Input&, const ReadOptions&, Notes&);  ///< One of these two is null.
  MotionFile (*read_motion)(Input&, const ReadOptions&, Notes&) = nullptr;
  bool has_clips = false;  ///< A file may hold several animations.
};

/// In the order in which they are tried.
std::span<const InputFormat> input_formats();

/// The format that `options` names, or else the one that the content shows. Throws if there is none.
const InputFormat& input_format(const Input& input, const ReadOptions& options);

}  // namespace posebake
