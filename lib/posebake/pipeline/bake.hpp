// From an input to finished motion on the performer's own skeleton.
#pragma once

#include <optional>

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/measure/difference.hpp"
#include "posebake/measure/quality.hpp"
#include "posebake/pipeline/views.hpp"

namespace posebake {

/// The cause of the error for a clip that moves nobody.
inline constexpr std::string_view kMovesNoBone = "its animation moves no bone of the body";

class Dump;

/// What to keep beside the motion. Each includes the one before, and costs more time and memory.
enum class Detail : std::uint8_t { Motion, Quality, Stages };

struct StageQuality {
  std::string stage;
  Quality before;
  Quality after;
};

/// One person's motion. Its first and last poses are held while the person is away.
struct Take {
  Take() = default;
  /// The person is seen throughout.
  Take(std::string id, Motion own)
      : person(std::move(id)), motion(std::move(own)), seen(motion.numbers()), whole(seen) {}

  int frames() const { return whole.length(); }

  std::string person;
  Motion motion;
  Span seen;  ///< The numbers of the frames outside which the person only holds a pose.
  /// The numbers of all frames to write. Where there are several takes `motion` lacks the held ones, which
  /// would take memory by people times frames.
  Span whole;
  Notes notes;
  std::optional<PointTracks>
      input;          ///< From Detail::Quality on: the points as tracked, moved onto the motion's hips.
  Contacts standing;  ///< Where the input shows a foot at rest, so that slide counts. Frames count from the
                      ///< first that is seen.
  Quality before;     ///< Of the rotations solved from the points as given.
  Quality after;
  std::vector<StageQuality> stages;
};

/// Extends the take's motion over all frames to write.
void hold_ends(Take& take);
/// Such a motion, leaving the take as it is.
Motion whole_motion(const Take& take);

struct Appearance : Identity {
  std::vector<Span> seen;
};

/// What the input turned out to be.
struct Source {
  std::string name;
  std::string format;
  std::string layout;
  Space space;
  SourceTraits traits;
  int frames = 0;  ///< With those that the recorder dropped.
  double fps = 30;
  double seconds = 0;
  int start_frame = 0;
  std::vector<Appearance> people;
  std::vector<Bone> lacking;     ///< Of a motion file's first chosen person.
  bool takes_distrust = false;   ///< `--distrust` has an effect on it.
  bool lacks_by_format = false;  ///< Its format has no place for the body's bones among `lacking`.
};

/// Notes and appearances give frames by their numbers.
struct Baked {
  Source source;
  Notes notes;  ///< Those that concern everyone.
  std::vector<Take> takes;
  Filming filming;
};

Baked bake(Input& input, const Settings& settings, Detail detail = Detail::Motion);
Baked bake(Dump dump, const Settings& settings, Detail detail = Detail::Motion);
Baked bake(Recording recording, const Settings& settings, Detail detail = Detail::Motion);
/// A finished motion is only cut, mirrored and so on, unless the settings ask to clean it.
/// Of `source`, the name, the format and the space are taken.
Baked bake(Motion motion, Source source, const Settings& settings, Detail detail = Detail::Motion);

/// The same for those people of a motion file whom the settings choose.
Baked bake(std::vector<MotionFile> people, const Settings& settings, Detail detail = Detail::Motion);

/// A take's motion, with what its source could not hold.
Compared comparable(Motion motion, const Source& source);

}  // namespace posebake
