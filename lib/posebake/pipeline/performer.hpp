// One person on the way through the stages.
#pragma once

#include "posebake/core/progress.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {

class Performer {
 public:
  /// Fills the capture's gaps, which every other stage needs.
  Performer(Capture& capture, const Settings& settings, Detail detail);

  /// The stages that need no floor.
  void repair();
  /// Turns the input as the level stage has turned the capture, so that the two still compare.
  void follow_level(const Quat& turn);
  /// Call it after a stage that was run on everyone at once.
  void measure(const char* stage, bool enabled);
  /// The stages that need the floor, and the solver. The motion has the capture's frames.
  Take finish();

 private:
  template <class Options>
  void run(const char* name, void (*stage)(Capture&, const Options&, Notes&), const Options& options) {
    report_progress(name);
    stage(capture_, options, take_.notes);
    measure(name, options.enabled);
  }
  void plant();
  void record(const char* stage, const Motion& motion);
  Motion solve_plainly(const Capture& capture) const;

  Capture& capture_;
  const Settings& settings_;
  Detail detail_;
  Take take_;
  /// For each of the take's stages, and first for the input. Slide needs the contacts, which come last.
  std::vector<AnkleTracks> ankles_;
};

}  // namespace posebake
