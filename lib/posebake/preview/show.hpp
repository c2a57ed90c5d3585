// What a sheet, a GIF or a page shows: people on one floor, and one timeline.
#pragma once

#include "posebake/core/point_tracks.hpp"
#include "posebake/preview/character.hpp"

namespace posebake {

struct MarkedJoint {
  std::string name;
  Bone bone;  ///< It begins at the joint, or is the nearest one that does.
  Span frames;
};

/// One place that "Next repair" goes to.
struct Repair {
  Span frames;
  Span numbers;  ///< Of the input's frames, which a page may thin or show at another rate.
  std::vector<std::string> joints;
  std::string part;  ///< What to give `--distrust` if the result is still wrong there. Empty where that would
                     ///< not help.
};

/// A kind of repair, or a fault that is left, as a lane on the timeline.
struct Mark {
  std::string label;
  bool is_warning = false;
  std::vector<Span> frames;
  std::vector<MarkedJoint> joints;
  std::vector<Repair> repairs;
};

/// One body. All of its frames are those of its motion.
struct Figure {
  std::string label;  ///< Empty for someone who is alone.
  Colour colour{};
  Motion motion;
  Character character;
  Span seen;
  std::optional<PointTracks> input;  ///< The tracked points, at the body's size.
  std::optional<Motion> expected;    ///< The motion that it was compared with, at the same rate.
  std::vector<Mark> marks;
  /// The option that distrusts a part of this person alone, up to the part's name. Empty where there is none.
  std::string distrust;
};

/// The motions that a view of the figure has to take in: its own, and the one that it was compared with.
std::vector<const Motion*> motions_of(const Figure& figure);

/// A curve on the timeline.
struct Plot {
  std::string label;
  double fps = 30;
  std::vector<float> values;
  double limit = 0;
  int worst_frame = 0;
  Bone worst_bone = Bone::Hips;
};

/// One of the cameras from which a take was fused.
struct ShownCamera {
  std::string label;
  Vec3 place;
  Vec3 ahead;
  Vec3 up;
  float fov;       ///< Radians across the picture.
  bool is_placed;  ///< Otherwise only its direction is known.
};

struct Overlays {
  bool skeleton = false;
  bool input = false;
};

struct Show {
  std::string title;
  std::vector<Figure> figures;  ///< Their motions have one rate and one length.
  /// For each frame, the number that messages and `--frames` give it; -1 for one that was put before the
  /// take.
  std::vector<int> numbers;
  Overlays overlays;
  std::vector<std::string> parts;  ///< Those that `--distrust` takes.
  std::vector<Plot> plots;
  std::vector<ShownCamera> cameras;
  int start_frame = 0;

  int frames() const { return size_of(numbers); }
  double fps() const { return figures.front().motion.fps; }

  /// The place on the floor that a camera follows: the middle of those who are there, averaged over a moment.
  Vec3 centre(int frame) const;
};

/// The colour of the person with that place among `count`.
Colour person_colour(std::size_t index, std::size_t count);

/// Tells whether a stick figure draws a line from this joint to the bone's end, because no joint follows it.
bool has_tip(const Skeleton& skeleton, Bone bone);

}  // namespace posebake
