#include "posebake/formats/bvh/writer.hpp"

#include <fmt/format.h>

#include "posebake/core/parallel.hpp"
#include "posebake/core/progress.hpp"
#include "posebake/core/space.hpp"
#include "posebake/formats/bvh/euler.hpp"
#include "posebake/formats/io/decimal.hpp"
#include "posebake/formats/rigs/output_rig.hpp"
#include "posebake/kinematics/rig_pose.hpp"

namespace posebake {
namespace {

/// The frames that one thread prints at a time.
constexpr int kFramesPerPiece = 128;

/// In the file's own axes and unit. Each joint is followed by all that hang from it.
struct Joint {
  std::string name;
  int depth = 0;
  Vec3 offset;
  std::optional<Vec3> end_site;
  std::vector<std::uint8_t> channels;  ///< As in RigNode.
};

/// A row for each joint and a column for each frame of a block. Only joints with position channels have
/// places.
struct Block {
  Grid<Quat> turns;
  Grid<Vec3> places;
};

std::string hierarchy_text(const std::vector<Joint>& joints) {
  std::string text = "HIERARCHY\n";
  const auto line = [&](int depth, std::string_view words) {
    text.append(depth, '\t').append(words).append("\n");
  };
  const auto offset_line = [&](int depth, const Vec3& offset) {
    std::string words = "OFFSET";
    for (int axis = 0; axis < 3; ++axis) append_decimal<6>(words, offset[axis]);
    line(depth, words);
  };
  for (std::size_t index = 0; index < joints.size(); ++index) {
    const Joint& joint = joints[index];
    line(joint.depth, (joint.depth == 0 ? "ROOT " : "JOINT ") + joint.name);
    line(joint.depth, "{");
    offset_line(joint.depth + 1, joint.offset);
    std::string channels = fmt::format("CHANNELS {}", joint.channels.size());
    for (const int channel : joint.channels)
      channels += fmt::format(" {}{}", "XYZ"[channel % 3], channel < 3 ? "position" : "rotation");
    line(joint.depth + 1, channels);
    if (joint.end_site) {
      line(joint.depth + 1, "End Site");
      line(joint.depth + 1, "{");
      offset_line(joint.depth + 2, *joint.end_site);
      line(joint.depth + 1, "}");
    }
    for (int depth = joint.depth; depth >= (index + 1 < joints.size() ? joints[index + 1].depth : 0); --depth)
      line(depth, "}");
  }
  return text;
}

/// As few digits as give the time exactly, and else 9, which keeps an hour within a millisecond.
std::string frame_time(double fps) {
  std::string text = fmt::format("{:.9f}", 1 / fps);
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  return text;
}

EulerOrder order_of(const Joint& joint) {
  std::vector<int> axes;
  for (const int channel : joint.channels) {
    if (channel >= 3) axes.push_back(channel - 3);
  }
  return axes.size() == 3 ? EulerOrder{axes[0], axes[1], axes[2]} : kZxy;
}

/// The lines of some of a block's frames. They stand in `room`, which grows to hold them.
std::string_view frame_lines(const std::vector<Joint>& joints, const Grid<Vec3>& places,
                             const Grid<EulerAngles>& angles, Span frames, std::string& room) {
  const std::size_t longest_line = 6 * joints.size() * (kDecimalBytes + 1);
  std::size_t used = 0;
  for (int at = frames.begin; at < frames.end; ++at) {
    if (room.size() < used + longest_line) room.resize(2 * used + longest_line);
    char* end = &room[used];
    for (int joint = 0; joint < size_of(joints); ++joint) {
      const double* angle = angles(joint, at).data();
      for (const int channel : joints[joint].channels) {
        end = channel < 3 ? put_decimal<6>(end, places(joint, at)[channel]) : put_decimal<4>(end, *angle++);
        *end++ = ' ';
      }
    }
    end[-1] = '\n';
    used = end - room.data();
  }
  return {room.data(), used};
}

/// `fill(frames, block)` gives the joints' values.
template <class Fill>
void write_joints(const WriteJob& job, const std::vector<Joint>& joints, const Fill& fill) {
  const int frames = job.motion.frames();
  job.out.write(fmt::format("{}MOTION\nFrames: {}\nFrame Time: {}\n", hierarchy_text(joints), frames,
                            frame_time(job.motion.fps)));

  const int count = size_of(joints);
  std::vector<EulerTrack> tracks;
  tracks.reserve(joints.size());
  for (const Joint& joint : joints) tracks.emplace_back(order_of(joint));
  // One thread does best on what stays in its cache; several need enough work to be worth starting.
  const int pieces = ThreadBudget::current() > 1 && frames > 32 * kFramesPerPiece ? 32 : 1;
  const ThreadBudget threads(std::min(pieces, ThreadBudget::current()));
  const int length = pieces * kFramesPerPiece;
  Block block{{count, length, Quat::Identity()}, {count, length, Vec3::Zero()}};
  Grid<EulerAngles> angles(count, length, {});
  std::vector<std::string> rooms(pieces);
  std::vector<std::string_view> texts(pieces);
  const auto write_texts = [&] {
    for (const std::string_view text : texts) job.out.write(text);
  };
  for (int start = 0; start < frames; start += length) {
    const Span span{start, std::min(frames, start + length)};
    report_progress("write", static_cast<double>(start) / frames);
    fill(span, block);
    // The first task writes the block before, while the others turn this one into angles.
    parallel_for(1 + count, [&](int task) {
      if (task == 0) return write_texts();
      const int joint = task - 1;
      tracks[joint].advance(block.turns.row(joint).first(span.length()), angles.row(joint));
    });
    parallel_for(pieces, [&](int piece) {
      const Span own{piece * kFramesPerPiece, std::min(span.length(), (piece + 1) * kFramesPerPiece)};
      texts[piece] = frame_lines(joints, block.places, angles, own, rooms[piece]);
    });
  }
  write_texts();
}

void add_bone(const WriteJob& job, Bone bone, int depth, std::vector<Joint>& joints,
              std::vector<Bone>& bones) {
  const Skeleton& skeleton = job.motion.skeleton;
  const float scale = 1 / *unit_named(job.options.unit);
  Joint joint{job.options.names == "mixamo" ? mixamo_name(bone) : name_of(bone),
              depth,
              skeleton.offset[bone] * scale,
              {},
              {5, 3, 4}};
  if (bone == Bone::Hips) {
    // Programs disagree on whether a root's offset adds to its position channels, so it has none.
    joint.offset.setZero();
    joint.channels = {0, 1, 2, 5, 3, 4};
  }
  joints.push_back(std::move(joint));
  bones.push_back(bone);
  for (const Bone child : skeleton.bones().subspan(1)) {
    if (parent_of(child) == bone) add_bone(job, child, depth + 1, joints, bones);
  }
  if (bones.back() == bone) joints.back().end_site = skeleton.tip[bone] * scale;
}

void write_humanoid(const WriteJob& job) {
  std::vector<Joint> joints;
  std::vector<Bone> bones;
  add_bone(job, Bone::Hips, 0, joints, bones);
  const float scale = 1 / *unit_named(job.options.unit);
  write_joints(job, joints, [&](Span frames, Block& block) {
    for (int at = 0; at < frames.length(); ++at)
      block.places(0, at) = job.motion.hips[frames.begin + at] * scale;
    for (int joint = 0; joint < size_of(bones); ++joint)
      std::copy_n(&job.motion.rotation(frames.begin, bones[joint]), frames.length(), &block.turns(joint, 0));
  });
}

/// The avatar's own channels, unless it has too few for what it must do.
std::vector<std::uint8_t> channels_for(const RigNode& node, bool moves, bool turns) {
  std::vector<std::uint8_t> channels;
  const auto complete = [&](std::vector<std::uint8_t> usual, bool needed) {
    std::vector<std::uint8_t> own = node.channels;
    std::erase_if(own, [&](int channel) { return std::ranges::count(usual, channel) == 0; });
    const bool whole = std::ranges::is_permutation(own, usual);
    if (whole || needed || !own.empty())
      channels.insert(channels.end(), (whole ? own : usual).begin(), (whole ? own : usual).end());
  };
  complete({0, 1, 2}, moves);
  complete({5, 3, 4}, turns);
  return std::ranges::is_permutation(channels, node.channels) ? node.channels : channels;
}

void write_on_avatar(const WriteJob& job) {
  const Rig& rig = *job.rig;
  RigPoser poser(rig, job.motion);
  const auto in_file = [&](int node, Transform local) {
    if (rig.nodes[node].parent == kNoNode) local = Transform{Vec3::Zero(), rig.axes.conjugate()} * local;
    local.position /= rig.metres_per_unit;
    return local;
  };
  const NodePose rest = rest_locals(rig);
  std::vector<Joint> joints;
  for (int index = 0; index < size_of(rig.nodes); ++index) {
    const RigNode& node = rig.nodes[index];
    const bool mapped = std::ranges::count(rig.node_of, index) > 0;
    joints.push_back({node.name,
                      node.parent == kNoNode ? 0 : joints[node.parent].depth + 1,
                      in_file(index, rest[index]).position,
                      {},
                      channels_for(node, index == poser.mover(), mapped)});
    if (node.tip)
      joints.back().end_site = rig.axes.conjugate() * (*node.tip - node.position) / rig.metres_per_unit;
  }
  write_joints(job, joints, [&](Span frames, Block& block) {
    for (int frame = frames.begin; frame < frames.end; ++frame) {
      const NodePose& pose = poser.at(frame);
      for (int node = 0; node < size_of(pose); ++node) {
        const Transform local = in_file(node, pose[node]);
        block.places(node, frame - frames.begin) = local.position;
        block.turns(node, frame - frames.begin) = local.rotation;
      }
    }
  });
}

}  // namespace

void write_bvh(const WriteJob& job) {
  if (job.rig != nullptr && job.rig->kind == RigKind::Bvh) {
    write_on_avatar(job);
  } else {
    write_humanoid(job);
  }
}

}  // namespace posebake
