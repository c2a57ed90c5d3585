// posebake's public interface. Text is UTF-8, and whatever can fail throws posebake::Error.
// Results are in metres, right-handed, with Y up; a figure at rest faces +Z.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "posebake/error.hpp"

namespace posebake {

/// "major.minor.patch".
POSEBAKE_API std::string_view library_version();

/// One person's tracked joints. Layout, unit and axes are found as for a file, or come from the pipeline's
/// `input` settings.
struct TrackedPoints {
  int joint_count = 0;
  /// x, y and z for each joint of each frame. A joint with a NaN, or at the origin, is missing.
  std::vector<float> xyz;
  std::vector<std::string> joint_names;  ///< Empty, or one for each joint.
  std::vector<float> confidence;         ///< Empty, or from 0 to 1 for each joint of each frame.
  std::vector<double> times_s;           ///< Empty, or one for each frame.
  double fps = 30;                       ///< Counts where there are no times.
};

/// A Humanoid bone in the T-pose.
struct ClipBone {
  std::string name;
  int parent = -1;                  ///< An earlier bone's index; -1 for Hips.
  std::array<float, 3> offset_m{};  ///< From the parent's joint.
  std::array<float, 3> tip_m{};     ///< From its joint to the end of a head, hand, toe or finger tip.
};

/// A bone in one frame.
struct BonePose {
  std::array<float, 4> rotation_xyzw{};  ///< Against the parent. Identity is the T-pose.
  std::array<float, 3> position_m{};     ///< Of its joint, in the world.
};

/// A guess or a repair: one of the `notes` of the command line's reports.
struct Remark {
  std::string stage;
  std::string kind;  ///< A stable key.
  std::string text;
  int count = 1;  ///< How many things the text speaks of.
  std::vector<std::array<int, 2>>
      spans;             ///< The first and last frame of each, counted from the input's first.
  bool warning = false;  ///< The result may not be what the user wants.
};

struct ClipState;

/// One person's motion. It never changes, so copies are cheap and threads may share one.
class POSEBAKE_API Clip {
 public:
  int frame_count() const;
  double fps() const;
  /// The body's id in the input.
  std::string person() const;
  /// Parents first.
  std::vector<ClipBone> bones() const;
  /// One for each of bones(). Frames count from 0.
  std::vector<BonePose> pose(int frame) const;
  std::vector<Remark> remarks() const;

 private:
  friend struct ClipState;
  explicit Clip(std::shared_ptr<const ClipState> state) : state_(std::move(state)) {}

  std::shared_ptr<const ClipState> state_;
};

/// The settings of a conversion, and the steps that use them. Threads may share one that none changes.
class POSEBAKE_API Pipeline {
 public:
  /// From the preset "auto", "raw" or "classic".
  explicit Pipeline(std::string_view preset_name = "auto");

  /// As `--set stage.key=value`. After an Error, this and load() have changed nothing.
  Pipeline& set(std::string_view key, std::string_view value);
  /// As `--pipeline FILE.json`.
  Pipeline& load(const std::filesystem::path& file);
  /// 0 is every core. Without this, only the calling thread works. Results do not depend on it.
  Pipeline& use_threads(int count);
  /// The settings in force, as load() takes them.
  std::string json() const;

  /// Reads any input, recognised by its content, and does what `posebake convert` would.
  Clip run(const std::filesystem::path& file) const;
  /// The same for a file's contents; `name` is for messages.
  Clip run_bytes(std::string_view bytes, const std::string& name = "input") const;
  Clip run(const TrackedPoints& points) const;
  /// A clip for each person in the file, all in one space, the longest seen first.
  std::vector<Clip> run_everyone(const std::filesystem::path& file) const;

  /// Reads a BVH, VMD, VMC, VRMA, GLB or FBX as it stands: unlike run(), it does not raise one that has sunk.
  Clip read(const std::filesystem::path& file) const;

  /// In the format of the extension. The file appears whole or not at all, and never replaces the clip's
  /// input. Returns what the writer has to say.
  std::vector<Remark> write(const Clip& clip, const std::filesystem::path& file) const;
  /// The bytes of such a file. `format` is "bvh", "vmd", "vmc", "vrma", "glb" or "fbx".
  std::string encode(const Clip& clip, std::string_view format) const;
  /// Writes the clips of one run_everyone() into one GLB or FBX, as `--one-file` does.
  std::vector<Remark> write_scene(const std::vector<Clip>& clips, const std::filesystem::path& file) const;

  /// Puts two or more clips one after another, as `posebake join` does. The setting is `join.blend_s`.
  Clip join(const std::vector<Clip>& clips) const;
  /// Applies the settings `mirror`, `turn`, `loop` and `in_place` to a clip. run() has already done so.
  Clip edit(const Clip& clip) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Where two clips are furthest apart.
struct Deviation {
  double value = 0;
  std::string bone;
  int frame = 0;  ///< Of the expected clip.
};

struct Comparison {
  bool same = true;
  std::vector<std::string> reasons;  ///< Why not, as phrases for people.
  /// If not, the distance is that of the hips alone, scaled to the expected leg.
  bool same_skeleton = true;
  Deviation angle_deg;
  Deviation distance_mm;
};

/// As `posebake diff`: by each bone's world rotation and position.
POSEBAKE_API Comparison compare(const Clip& expected, const Clip& actual, double max_angle_deg = 0.5,
                                double max_distance_mm = 2);

}  // namespace posebake
