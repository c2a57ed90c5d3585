// The table of formats that posebake writes.
#pragma once

#include <span>

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/face/options.hpp"
#include "posebake/formats/io/output.hpp"
#include "posebake/formats/options.hpp"

namespace posebake {

struct WriteJob {
  Sink& out;
  const Motion& motion;
  const Rig* rig;  ///< What the motion has been retargeted onto; null for the performer's own skeleton.
  const WriteOptions& options;
  Notes& notes;
  std::string person;  ///< Their id, in a scene.
};

struct OutputFormat {
  std::string_view name;    ///< Also its extension.
  double required_fps = 0;  ///< 0 where any rate will do.
  const Rig& (*default_rig)() =
      nullptr;  ///< Null where any skeleton will do. Else only a rig of its kind does.
  void (*write)(const WriteJob&) = nullptr;
  /// In place of `write`, for a format that holds whole scenes: several people, their meshes and their root
  /// bones.
  void (*write_scene)(std::span<const WriteJob>) = nullptr;
  bool has_clip = false;  ///< Its animation has a name, and ends at its last key and not a frame later.
  bool plays_on_fingers = false;  ///< Whoever plays it has a rig with fingers, whatever the avatar was.
  bool has_unit = false;          ///< The user chooses its unit.
  /// Whether it holds an avatar's own bones. Any other avatar only gives its proportions.
  bool (*keeps_bones_of)(const Rig&) = [](const Rig& /*rig*/) { return true; };
  FaceKind face = FaceKind::Shapes;

  /// Whether the user chooses the names of its joints, given the rig that it is written for.
  bool has_names(const Rig* rig) const {
    return (has_unit || write_scene != nullptr) && (rig == nullptr || !keeps_bones_of(*rig));
  }
};

std::span<const OutputFormat> output_formats();

/// By its name, in any letter case. Throws, listing the formats, if there is none.
const OutputFormat& output_format(std::string_view name);

/// By its extension; null if there is none.
const OutputFormat* output_format_of(const std::filesystem::path& file);

}  // namespace posebake
