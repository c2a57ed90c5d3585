// Chooses the frames that keep a key, where only so many may.
#pragma once

#include <functional>
#include <vector>

namespace posebake {

/// The squared error, in square metres and summed over the frames, of playing from one key straight to
/// another. It is infinite where that cannot be played.
using SegmentError = std::function<float(int from, int to)>;

inline int keys_allowed(int frames, double fps, float per_second) {
  return static_cast<int>(frames * double{per_second} / fps);
}

/// The rising frames of the keys, with the first, the last and each that `is_pinned`. They are at most
/// keys_allowed(), unless fewer cannot be played or more are pinned.
std::vector<int> thin_out(std::vector<bool> is_pinned, double fps, float per_second,
                          const SegmentError& error);

}  // namespace posebake
