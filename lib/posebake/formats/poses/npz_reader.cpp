#include <fmt/ranges.h>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/numpy/array.hpp"
#include "posebake/formats/poses/arrays.hpp"
#include "posebake/formats/poses/npz.hpp"

namespace posebake {
namespace {

Value pose_member(Value archive, std::string_view name) {
  const Value member = archive.member(name);
  if (member.is_null()) fail("lacks the array {}", name);
  return member;
}

std::vector<float> pose_numbers(Value archive, std::string_view name, const ArrayShape& shape) {
  const Value array = pose_member(archive, name);
  std::vector<float> numbers;
  if (array.shape() != shape || !append_numbers(array, shape, numbers))
    fail("its array {} must hold numbers in the shape ({})", name, fmt::join(shape, ", "));
  return numbers;
}

std::vector<std::string> pose_texts(Value archive, std::string_view name) {
  const Value list = pose_member(archive, name);
  if (list.size() > kMaxBones) fail("its array {} is longer than the limit of {}", name, kMaxBones);
  std::vector<std::string> texts;
  while (texts.size() < list.size() && list[texts.size()].is_text())
    texts.emplace_back(list[texts.size()].text());
  if (!list.is_list() || texts.size() != list.size()) fail("its array {} must be a list of texts", name);
  return texts;
}

Skeleton pose_skeleton(Value archive, const std::vector<Bone>& bones) {
  const std::vector<float> offsets = pose_numbers(archive, "offsets", {bones.size(), 3});
  const std::vector<float> tips = pose_numbers(archive, "tips", {bones.size(), 3});
  Skeleton skeleton{.has_fingers = size_of(bones) == kBoneCount};
  for (std::size_t column = 0; column < bones.size(); ++column) {
    skeleton.offset[bones[column]] = Vec3(&offsets[3 * column]);
    skeleton.tip[bones[column]] = Vec3(&tips[3 * column]);
  }
  return skeleton;
}

void note_other_arrays(Value archive, Notes& notes) {
  constexpr std::array<std::string_view, 11> kKnown{
      kPoseNpzMark,       "fps",         "names", "parents", "offsets", "tips", "positions", "rotations",
      "expression_names", "expressions", "gaze"};
  std::vector<std::string> others;
  for (const ValueMember& member : archive.members()) {
    if (std::ranges::count(kKnown, member.name) == 0) others.emplace_back(member.name);
  }
  note_left_out("other array", others, notes);
}

}  // namespace

bool is_pose_npz(std::string_view head) {
  return is_npz(head) && head.find(fmt::format("{}.npy", kPoseNpzMark)) != std::string_view::npos;
}

MotionFile read_pose_npz(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  ValueTree tree;
  const Value archive = open_npz(input, tree);
  if (const double version = pose_member(archive, kPoseNpzMark).number(); version != kPoseNpzVersion)
    fail("has {} {}, and this posebake reads {}", kPoseNpzMark, version, kPoseNpzVersion);
  PoseArrays arrays{bones_of_poses(pose_texts(archive, "names"))};
  MotionHeader header{pose_skeleton(archive, arrays.bones), pose_member(archive, "fps").number()};
  const std::size_t frames = pose_member(archive, "positions").size();
  if (frames == 0) fail("has no frames");
  if (frames > kMaxFrames) fail("there are more frames than the limit of {}", kMaxFrames);
  arrays.positions = pose_numbers(archive, "positions", {frames, arrays.bones.size(), 3});
  arrays.rotations = pose_numbers(archive, "rotations", {frames, arrays.bones.size(), 4});
  if (!archive.member("expressions").is_null() && pose_member(archive, "expression_names").size() > 0) {
    header.expression_names = pose_texts(archive, "expression_names");
    arrays.expressions = pose_numbers(archive, "expressions", {frames, header.expression_names.size()});
  }
  if (!archive.member("gaze").is_null()) arrays.gaze = pose_numbers(archive, "gaze", {frames, 4});
  note_other_arrays(archive, notes);
  return motion_of_poses(header, arrays, notes);
}

}  // namespace posebake
