// The table of formats that posebake writes.
#pragma once

#include <span>

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/formats/io/output.hpp"
#include "posebake/formats/options.hpp"

namespace posebake {

struct WriteJob {
  Sink& out;
  const Motion& motion;
  const Rig* rig;  ///< What the motion has been retargeted onto; null for the performer's own skeleton.
  const WriteOptions& options;
  Notes& notes;
};

struct OutputFormat {
  std::string_view name;        ///< Also its extension.
  double required_fps;          ///< 0 where any rate will do.
  const Rig& (*default_rig)();  ///< Null where any skeleton will do. Else only a rig of its kind does.
  void (*write)(const WriteJob&);
  bool holds_mesh = false;
  bool plays_on_fingers = false;  ///< Whoever plays it has a rig with fingers, whatever the avatar was.
};

std::span<const OutputFormat> output_formats();

/// By its name, in any letter case. Throws, listing the formats, if there is none.
const OutputFormat& output_format(std::string_view name);

/// By its extension; null if there is none.
const OutputFormat* output_format_of(const std::filesystem::path& file);

}  // namespace posebake
