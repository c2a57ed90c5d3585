// What a user can set about faces, and what a format can hold of one.
#pragma once

#include <cstdint>
#include <string>

namespace posebake {

struct FaceOptions {
  bool enabled = true;  ///< Off, the source's face is left out.
  bool clean = true;    ///< A tracker's face is calibrated and smoothed, and its mesh steadies the head.
  bool blinks = true;   ///< An avatar blinks where the source has no face.
  std::string file;     ///< Another file to take the face from; empty for the input.
  std::string map;      ///< A file in place of data/faces/map.json.
};

enum class FaceKind : std::uint8_t {
  Shapes,  ///< The morph targets of the avatar's mesh. Without an avatar, the source's own names.
  None,
  Mmd,
  Vrma,
  Vmc,
};

}  // namespace posebake
