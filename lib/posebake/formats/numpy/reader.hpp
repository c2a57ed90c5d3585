// NumPy's .npy and .npz, of floating-point joints. A pickle is never read.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

inline bool is_npy(std::string_view head) { return head.starts_with("\x93NUMPY"); }
inline bool is_npz(std::string_view head) {
  return head.starts_with("PK\x03\x04") && head.substr(0, 512).find(".npy") != std::string_view::npos;
}

bool npy_is_cut_short(Input& input);

/// The shape is (frames, joints, 3), with 4 for a score; it may have an axis of people, the last two axes as
/// one, or its axes in another order.
Dump read_npy(Input& input, const ReadOptions& options, Notes& notes);

/// Takes the array that is named or shaped most like joints, and the frame rate if there is one.
Dump read_npz(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
