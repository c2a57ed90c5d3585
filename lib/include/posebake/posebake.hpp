// This is posebake's public interface. All text is UTF-8, and a function that fails throws posebake::Error.
// Results are in metres, in right-handed axes with Y up. At rest, a figure faces +Z and stands in the T-pose,
// with its arms straight out to the sides.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "posebake/error.hpp"

namespace posebake {

/// Returns the library's version as "major.minor.patch".
POSEBAKE_API std::string_view library_version();

/// The joint positions that a tracker gave for one person. The order of the joints, the unit and the axes are
/// detected as they are for a file, unless the pipeline's `input` settings give them.
struct TrackedPoints {
  int joint_count = 0;
  /// This holds x, y and z for each joint of the first frame, then of the second, and so on. A joint counts
  /// as missing if it has a NaN or lies exactly at the origin.
  std::vector<float> xyz;
  /// This is either empty, or has a name for each joint.
  std::vector<std::string> joint_names;
  /// This is either empty, or has a value from 0 to 1 for each joint of each frame.
  std::vector<float> confidence;
  /// This is either empty, or has the time of each frame.
  std::vector<double> times_s;
  /// The frame rate is used only if `times_s` is empty.
  double fps = 30;
};

/// An array of any number of axes, of which the last runs fastest.
template <class Number>
struct TrackedArray {
  std::vector<std::size_t> shape;
  std::vector<Number> numbers;
};

/// Whatever a tracker returns: an array, or dictionaries and lists of arrays, numbers and texts. Joints, SMPL
/// parameters, times and people are found in it as in a JSON or NumPy file with the same contents.
struct TrackedData {
  struct Member;
  using List = std::vector<TrackedData>;
  using Dictionary = std::vector<Member>;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, TrackedArray<float>,
               TrackedArray<double>, TrackedArray<std::int64_t>, List, Dictionary>
      value;
};

/// One entry of a dictionary.
struct TrackedData::Member {
  std::string key;
  TrackedData data;
};

/// What one camera saw, in a file or in memory.
using Footage = std::variant<std::filesystem::path, TrackedPoints, TrackedData>;

/// A bone of the skeleton at rest. The bones and their names are those of Unity's Humanoid set.
struct ClipBone {
  std::string name;
  /// The parent's index is always lower than the bone's own. It is -1 for Hips, which has no parent.
  int parent = -1;
  /// The offset leads from the parent's joint to this bone's joint.
  std::array<float, 3> offset_m{};
  /// For a head, a hand, a toe or the last bone of a finger, this leads from its joint to its far end.
  std::array<float, 3> tip_m{};
};

/// The pose of one bone in one frame.
struct BonePose {
  /// The rotation is a quaternion, relative to the parent. In the T-pose it is the identity.
  std::array<float, 4> rotation_xyzw{};
  /// The position is that of the bone's joint, in world space.
  std::array<float, 3> position_m{};
};

/// A stretch of frames in which a part of the body rests on something.
struct ClipContact {
  /// This is the bone whose joint stays in one place. A foot's joint is the ankle.
  std::string bone;
  /// These are frames of the clip, and both are included.
  int first_frame = 0;
  int last_frame = 0;
  std::array<float, 3> position_m{};
  /// This is the height of what it rests on: 0 for the floor, and more for a stair or a chair.
  float ground_m = 0;
};

/// Something that posebake guessed or repaired. The command line's reports list these as `notes`.
struct Remark {
  /// This names the stage of the conversion that made the remark, such as "gaps".
  std::string stage;
  /// The kind stays the same between releases, so programs should test it rather than the text.
  std::string kind;
  std::string text;
  /// This is the number of things that the text speaks of, such as missing frames.
  int count = 1;
  /// Each span has the first and the last frame of a stretch. The input's first frame is 0.
  std::vector<std::array<int, 2>> spans;
  /// A warning means that the result may not be what the user wants.
  bool warning = false;
};

struct ClipState;

/// One person's motion. A clip never changes, so copying it is cheap and several threads may share it.
class POSEBAKE_API Clip {
 public:
  int frame_count() const;
  double fps() const;
  /// Returns the id that the input gives this person.
  std::string person() const;
  /// Returns the skeleton, with each bone after its parent.
  std::vector<ClipBone> bones() const;
  /// Returns a pose for each of bones(), in the same order. Frames count from 0.
  std::vector<BonePose> pose(int frame) const;
  /// Returns what was guessed and repaired while the clip was made.
  std::vector<Remark> remarks() const;

  /// Returns x, y and z for each of bones() in the first frame, then in the second, and so on.
  std::vector<float> positions() const;
  /// Returns x, y, z and w in the same order. Of q and -q, each frame has the one nearer to the frame before.
  std::vector<float> rotations() const;
  /// Returns the input's names for the face's expressions. There are none if it had no face.
  std::vector<std::string> expression_names() const;
  /// Returns a weight for each of those names in each frame, where 0 is at rest and 1 is full.
  std::vector<float> expressions() const;
  /// Returns the turn of the eyes against the head as x, y, z and w for each frame, or nothing.
  std::vector<float> gaze() const;
  std::vector<ClipContact> contacts() const;

  /// Returns all that the clip holds, to hand it to another process. These bytes are no format for storage.
  std::string to_bytes() const;
  /// Takes what to_bytes() gave in the same version of the library. It refuses bytes that were damaged by
  /// accident, but they must come from a source that you trust.
  static Clip from_bytes(std::string_view bytes);

 private:
  friend struct ClipState;
  explicit Clip(std::shared_ptr<const ClipState> state) : state_(std::move(state)) {}

  std::shared_ptr<const ClipState> state_;
};

/// The settings of a conversion, and the steps that use them. Several threads may share a pipeline as long as
/// none of them changes it.
class POSEBAKE_API Pipeline {
 public:
  /// Starts with the settings of the preset "auto", "raw" or "classic".
  explicit Pipeline(std::string_view preset_name = "auto");

  /// Changes one setting, as `--set stage.key=value` does. If it throws, the pipeline is unchanged.
  Pipeline& set(std::string_view key, std::string_view value);
  /// Applies a JSON file of settings, as `--pipeline` does. If it throws, the pipeline is unchanged.
  Pipeline& load(const std::filesystem::path& file);
  /// Does the same for the text of such a file, as json() gives it.
  Pipeline& load_json(std::string_view text);
  /// Sets the number of threads, where 0 means one for each core. By default only the calling thread works.
  /// The results do not depend on the number.
  Pipeline& use_threads(int count);
  /// Returns the settings that are in force, in the form that load() reads.
  std::string json() const;

  /// Reads a file of any input format and cleans up its motion, as `posebake convert` does.
  Clip run(const std::filesystem::path& file) const;
  /// Does the same for the contents of a file. Error messages call the file `name`.
  Clip run_bytes(std::string_view bytes, const std::string& name = "input") const;
  /// Does the same for joint positions in memory.
  Clip run(const TrackedPoints& points) const;
  /// Returns a clip for each person in the file. They share one floor and origin, and the person who is seen
  /// longest comes first.
  std::vector<Clip> run_everyone(const std::filesystem::path& file) const;
  /// These two take a file or what is in memory, and fuse it with what other cameras saw, as `--view` does.
  /// `views` may be empty.
  Clip run(const Footage& footage, const std::vector<Footage>& views) const;
  std::vector<Clip> run_everyone(const Footage& footage, const std::vector<Footage>& views) const;

  /// Reads a file of any format that write() gives, without changing its motion. Unlike run(), it does not
  /// move a motion that lies below the floor up to Y = 0.
  Clip read(const std::filesystem::path& file) const;

  /// Writes a clip in the format that the file's extension names, and returns the writer's remarks. The file
  /// appears whole or not at all, and never replaces the file that the clip was read from.
  std::vector<Remark> write(const Clip& clip, const std::filesystem::path& file) const;
  /// Returns the bytes that write() would save. `format` is an extension without its dot, such as "bvh".
  std::string encode(const Clip& clip, std::string_view format) const;
  /// Does the same, and puts the writer's remarks into `remarks`.
  std::string encode(const Clip& clip, std::string_view format, std::vector<Remark>& remarks) const;
  /// Writes the clips from one call of run_everyone() into one GLB or FBX, as `--one-file` does.
  std::vector<Remark> write_scene(const std::vector<Clip>& clips, const std::filesystem::path& file) const;

  /// Puts two or more clips one after another, as `posebake join` does. The setting `join.blend_s` says how
  /// long each transition lasts.
  Clip join(const std::vector<Clip>& clips) const;
  /// Applies the settings `mirror`, `turn`, `loop` and `in_place` to a clip. A clip from run() has had them
  /// applied already.
  Clip edit(const Clip& clip) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// The largest difference between two clips, with the bone and the frame where it occurs.
struct Deviation {
  double value = 0;
  std::string bone;
  int frame = 0;  ///< This is a frame of the expected clip.
};

/// The result of compare().
struct Comparison {
  bool same = true;
  /// If the clips are not the same, these phrases tell a person why.
  std::vector<std::string> reasons;
  /// If the skeletons differ, `distance_mm` is measured only on the hips, scaled to the expected clip's leg.
  bool same_skeleton = true;
  Deviation angle_deg;
  Deviation distance_mm;
};

/// Compares each bone's rotation and position in world space, as `posebake diff` does.
POSEBAKE_API Comparison compare(const Clip& expected, const Clip& actual, double max_angle_deg = 0.5,
                                double max_distance_mm = 2);

}  // namespace posebake
