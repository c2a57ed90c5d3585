// What stands behind a public Clip.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/measure/difference.hpp"
#include "posebake/pipeline/bake.hpp"
#include "posebake/posebake.hpp"

namespace posebake {

struct ClipState {
  static const ClipState& of(const Clip& clip) { return *clip.state_; }
  static Clip wrapped(ClipState state) { return Clip(std::make_shared<const ClipState>(std::move(state))); }

  Compared content;
  std::string person;
  Notes notes;
  std::vector<std::filesystem::path> inputs;  ///< The files of its views. They are absolute.
  /// Everyone of the scene that it came from, and its place among them; null for someone alone.
  std::shared_ptr<const std::vector<Take>> scene;
  std::size_t place = 0;
  Span seen;  ///< As a Take's.
};

std::vector<Remark> remarks_of(const Notes& notes);

}  // namespace posebake
