#include "posebake/formats/bvh/writer.hpp"

#include <fmt/core.h>

#include "posebake/core/space.hpp"
#include "posebake/formats/bvh/euler.hpp"
#include "posebake/formats/io/decimal.hpp"

namespace posebake {
namespace {

std::string mixamo_name(Bone bone) {
  constexpr std::array kBody{"Hips", "Spine",   "Spine1", "Spine2", "Neck", "Head", "Shoulder",
                             "Arm",  "ForeArm", "Hand",   "UpLeg",  "Leg",  "Foot", "ToeBase"};
  constexpr std::array kFingers{"Thumb", "Index", "Middle", "Ring", "Pinky"};
  const char* side = !side_of(bone) ? "" : side_of(bone) == Side::Left ? "Left" : "Right";
  const int left = index_of(on(Side::Left, bone));
  if (!is_finger(bone)) return fmt::format("{}{}", side, kBody[left]);
  const int place = left - kBodyBoneCount;
  return fmt::format("{}Hand{}{}", side, kFingers[place / kFingerJoints], place % kFingerJoints + 1);
}

class Hierarchy {
 public:
  Hierarchy(const Skeleton& skeleton, const WriteOptions& options)
      : scale(1 / *unit_named(options.unit)), skeleton_(skeleton), mixamo_(options.names == "mixamo") {
    add(Bone::Hips, "");
  }

  float scale;
  std::string text = "HIERARCHY\n";
  std::vector<Bone> order;  ///< Of the channels in a frame.

 private:
  void add_offset(const Vec3& offset, const std::string& indent) {
    text += indent + "\tOFFSET";
    for (int axis = 0; axis < 3; ++axis) append_decimal<6>(text, offset[axis] * scale);
    text += '\n';
  }

  void add(Bone bone, const std::string& indent) {
    const bool root = bone == Bone::Hips;
    order.push_back(bone);
    text += fmt::format("{0}{1} {2}\n{0}{{\n", indent, root ? "ROOT" : "JOINT",
                        mixamo_ ? mixamo_name(bone) : name_of(bone));
    // Programs disagree on whether a root's offset adds to its position channels, so it has none.
    add_offset(root ? Vec3::Zero() : skeleton_.offset[bone], indent);
    text += fmt::format("{}\tCHANNELS {}Zrotation Xrotation Yrotation\n", indent,
                        root ? "6 Xposition Yposition Zposition " : "3 ");
    for (const Bone child : skeleton_.bones().subspan(1)) {
      if (parent_of(child) == bone) add(child, indent + '\t');
    }
    if (order.back() == bone) {
      text += fmt::format("{0}\tEnd Site\n{0}\t{{\n", indent);
      add_offset(skeleton_.tip[bone], indent + '\t');
      text += indent + "\t}\n";
    }
    text += indent + "}\n";
  }

  const Skeleton& skeleton_;
  bool mixamo_;
};

/// As few digits as give the time exactly, and else 9, which keeps an hour within a millisecond.
std::string frame_time(double fps) {
  std::string text = fmt::format("{:.9f}", 1 / fps);
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  return text;
}

}  // namespace

void write_bvh(const WriteJob& job) {
  const Motion& motion = job.motion;
  const Hierarchy hierarchy(motion.skeleton, job.options);
  job.out.write(fmt::format("{}MOTION\nFrames: {}\nFrame Time: {}\n", hierarchy.text, motion.frames(),
                            frame_time(motion.fps)));

  constexpr int kBlock = 128;
  const int joints = size_of(hierarchy.order);
  std::vector<EulerTrack> tracks(joints);
  Grid<EulerAngles> angles(joints, kBlock, {});
  std::vector<Quat> turns(kBlock);
  std::string text(std::size_t{kBlock} * 3 * (joints + 1) * (kDecimalBytes + 1), ' ');
  for (int start = 0; start < motion.frames(); start += kBlock) {
    const int count = std::min(kBlock, motion.frames() - start);
    for (int joint = 0; joint < joints; ++joint) {
      for (int at = 0; at < count; ++at) turns[at] = motion.rotation(start + at, hierarchy.order[joint]);
      tracks[joint].advance(std::span(turns).first(count), angles.row(joint));
    }
    char* end = text.data();
    for (int at = 0; at < count; ++at) {
      for (int axis = 0; axis < 3; ++axis) {
        end = put_decimal<6>(end, static_cast<double>(motion.hips[start + at][axis]) * hierarchy.scale);
        *end++ = ' ';
      }
      for (int joint = 0; joint < joints; ++joint) {
        for (const double angle : angles(joint, at)) {
          end = put_decimal<4>(end, angle);
          *end++ = ' ';
        }
      }
      end[-1] = '\n';
    }
    job.out.write({text.data(), end});
  }
}

}  // namespace posebake
