// SMPL's parameters, however a file shapes them.
#pragma once

#include <set>

#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/tree/fields.hpp"

namespace posebake {

/// SMPL-X's order: the body from the pelvis to the wrists, the jaw, the left and the right eye, and the
/// hands.
inline constexpr int kSmplBodyJoints = 22;
inline constexpr int kSmplJaw = 22;
inline constexpr int kSmplFirstFinger = 25;
inline constexpr int kSmplHandJoints = 15;
inline constexpr int kSmplxJoints = kSmplFirstFinger + 2 * kSmplHandJoints;
/// A further column has the pelvis's turn in the camera's axes, where a file gives that beside the world's.
inline constexpr int kSmplCameraColumn = kSmplxJoints;

/// Whether an array of this shape can be the FullPose or the BodyPose.
bool is_smpl_pose(TreeKey key, const ArrayShape& shape);

/// The axes of such an array, of frames and people, that come before one pose's.
std::size_t smpl_lead(TreeKey key, const ArrayShape& shape);

/// Whether the fields' pose is SMPL's. A "poses" of 24 times 3 numbers could be joints too.
bool are_smpl_parameters(const Fields& fields);

/// Reads pose after pose, and gathers what holds for the whole file.
class SmplReader {
 public:
  void read_facts(const Fields& fields);
  /// One person's parameters in one frame, into `sighting`. False if they are not all numbers.
  bool read(const Fields& fields, TreeKey key);

  /// Its orientations are against the parent, and its first position is the translation in metres.
  Sighting sighting;
  std::size_t frames = 1;  ///< Of the arrays that are being read, for errors.

  bool has_pose = false;
  bool is_amass = false;           ///< AMASS holds optical capture, usually with Z up.
  bool has_hands_in_pose = false;  ///< AMASS's poses do. Without them, a tracker only borrows its keys.
  bool has_camera = false;
  bool turns_about_origin = false;  ///< EasyMocap turns the whole model, and not its pelvis.
  bool has_separate_hands = false;
  std::optional<bool> has_flat_hand_mean;
  std::set<std::string> unused;

 private:
  bool load(const Field& field, std::size_t most);
  Quat turn(std::size_t joint, std::size_t width) const;
  void read_part(const Field& field, int first, std::size_t joints);
  void read_pose(const Field& field, TreeKey key);

  std::vector<float> numbers_;
  float scaling_ = 1;
  bool has_root_ = false;  ///< The last pose had the pelvis too.
};

}  // namespace posebake
