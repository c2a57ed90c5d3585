// From an input to finished motion on the performer's own skeleton.
#pragma once

#include <optional>

#include "posebake/formats/io/input.hpp"
#include "posebake/measure/difference.hpp"
#include "posebake/measure/quality.hpp"
#include "posebake/pipeline/settings.hpp"

namespace posebake {

class Dump;

/// What to keep beside the motion. Each includes the one before, and costs more time and memory.
enum class Detail : std::uint8_t { Motion, Quality, Stages };

struct StageQuality {
  std::string stage;
  Quality before;
  Quality after;
};

/// One person's motion. On the input's timeline its first and last poses are held while the person is away.
struct Take {
  /// The length of the whole timeline.
  int frames() const { return unheld_before + motion.frames() + unheld_after; }

  std::string person;
  Motion motion;
  Notes notes;
  /// From Detail::Quality on: the points as tracked, moved onto the motion's hips. Its first_frame is on
  /// the whole timeline.
  std::optional<PointTracks> input;
  Quality before;  ///< Of the rotations solved from the points as given.
  Quality after;
  std::vector<StageQuality> stages;
  int note_shift = 0;  ///< From a frame in the notes to the timeline's.
  Span seen;           ///< Outside these frames the motion only holds a pose.
  /// Frames of the timeline that `motion` lacks at its ends. They are 0 unless there are several takes, whose
  /// held poses would take memory by people times frames.
  int unheld_before = 0;
  int unheld_after = 0;
};

/// Extends the take's motion over the whole timeline.
void hold_ends(Take& take);
/// Such a motion, leaving the take as it is.
Motion whole_motion(const Take& take);

struct Appearance {
  std::vector<std::string> ids;  ///< The first is the one that names the person.
  std::vector<Span> seen;
  std::string label = "1";  ///< What messages and previews call the person. `--person` takes it too.
};

/// What the input turned out to be.
struct Source {
  std::string name;
  std::string format;
  std::string layout;
  Space space;
  SourceTraits traits;
  int frames = 0;
  double fps = 30;
  double seconds = 0;
  int start_frame = 0;
  std::vector<Appearance> people;
  std::vector<Bone> lacking;     ///< Of a motion file.
  bool is_estimate = false;      ///< That motion comes from a tracker, and is always cleaned.
  bool lacks_by_format = false;  ///< Its format has no place for the body's bones among `lacking`.
};

/// Frames in notes and appearances count from the input's first, at the input's rate.
struct Baked {
  Source source;
  Notes notes;  ///< Those that concern everyone.
  std::vector<Take> takes;
};

Baked bake(Input& input, const Settings& settings, Detail detail = Detail::Motion);
Baked bake(Dump dump, const Settings& settings, Detail detail = Detail::Motion);
Baked bake(Recording recording, const Settings& settings, Detail detail = Detail::Motion);
/// A finished motion is only cut, mirrored and so on, unless the settings ask to clean it.
/// Of `source`, the name, the format and the space are taken.
Baked bake(Motion motion, Source source, const Settings& settings, Detail detail = Detail::Motion);

/// A take's motion, with what its source could not hold.
Compared comparable(Motion motion, const Source& source);

}  // namespace posebake
