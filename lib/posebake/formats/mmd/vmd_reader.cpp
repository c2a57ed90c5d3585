#include "posebake/formats/mmd/vmd_reader.hpp"

#include <map>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/face/gaze.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/mmd/vmd_face.hpp"
#include "posebake/formats/mmd/vmd_key.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/two_bone.hpp"

namespace posebake {
namespace {

/// Names stay in CP932, cut to 15 bytes, which is all that MMD compares.
struct VmdFile {
  std::map<std::string, std::vector<VmdKey>> bones;
  std::map<std::string, std::map<int, bool>> ik_switches;
  VmdMorphKeys morphs;
};

std::string key_name(std::string_view bytes) {
  return std::string(bytes.substr(0, std::min(bytes.find('\0'), kVmdNameBytes)));
}

int frame_number(ByteReader& in) {
  return static_cast<int>(std::min<std::uint32_t>(in.get<std::uint32_t>(), 1U << 30U));
}

void read_bone_keys(ByteReader& in, VmdFile& file) {
  const SpaceMap mmd(kMmdSpace);
  for (std::size_t count = in.count(111); count > 0; --count) {
    const std::string name = key_name(in.take(kVmdNameBytes));
    VmdKey key{.frame = frame_number(in)};
    key.move = mmd.to_ours(in.vector());
    key.turn = mmd.to_ours(in.quaternion());
    key.turn = key.turn.squaredNorm() == 0 ? Quat::Identity() : key.turn.normalized();
    key.curves = unpack_curves(in.take(kVmdCurveBytes));
    if (!key.move.allFinite() || !key.turn.coeffs().allFinite())
      fail("frame {}: the key of {} is not a number", key.frame, mmd_text(name));
    file.bones[name].push_back(key);
    if (size_of(file.bones) > kMaxBones) fail("has more bones than the limit of {}", kMaxBones);
  }
  for (auto& bone : file.bones) std::ranges::stable_sort(bone.second, {}, &VmdKey::frame);
}

/// Older files end after any of the sections.
VmdFile parse(std::string_view bytes, Notes& notes) {
  ByteReader in(bytes);
  in.skip(in.take(30).starts_with("Vocaloid Motion Data file") ? 10 : 20);
  VmdFile file;
  read_bone_keys(in, file);
  file.morphs = read_morph_keys(in);
  for (const auto& [kind, size] :
       {std::pair<const char*, std::size_t>{"camera key", 61}, {"light key", 28}, {"shadow key", 9}}) {
    const std::size_t count = in.left() < 4 ? 0 : in.count(size);
    in.skip(count * size);
    if (count > 0)
      notes.push_back({"read", "left_out", counted(static_cast<long>(count), kind) + " left out",
                       static_cast<int>(count)});
  }
  for (std::size_t count = in.left() < 4 ? 0 : in.count(9); count > 0; --count) {
    const int frame = frame_number(in);
    in.skip(1);
    for (std::size_t switches = in.count(21); switches > 0; --switches) {
      const std::string name = key_name(in.take(20));
      file.ik_switches[name][frame] = in.get<std::uint8_t>() != 0;
    }
  }
  return file;
}

Transform value_at(const std::vector<VmdKey>& keys, int frame) {
  const auto next = std::ranges::upper_bound(keys, frame, {}, &VmdKey::frame);
  const VmdKey& before = next == keys.begin() ? *next : *(next - 1);
  if (next == keys.begin() || next == keys.end() || before.frame == frame) return {before.move, before.turn};
  const float time =
      static_cast<float>(frame - before.frame) / static_cast<float>(next->frame - before.frame);
  Transform value{before.move, slerp(before.turn, next->turn, next->curves[3].at(time))};
  for (int axis = 0; axis < 3; ++axis) {
    if (next->move[axis] != before.move[axis])
      value.position[axis] = mix(before.move[axis], next->move[axis], next->curves[axis].at(time));
  }
  return value;
}

class Player {
 public:
  Player(const VmdFile& file, const Rig& rig) : file_(file), rig_(rig), rest_(rest_locals(rig)) {
    for (const RigNode& node : rig.nodes) {
      names_.push_back(vmd_name(node.name));
      const auto found = file.bones.find(names_.back());
      keys_.push_back(found == file.bones.end() ? nullptr : &found->second);
    }
    for (const Side side : kSides) iks_[side] = {leg_ik_of(rig, side), toe_ik_of(rig, side)};
  }

  bool has_bone(const std::string& name) const { return std::ranges::count(names_, name) > 0; }

  /// The keyed IK bones that would turn the body, beside those of the legs and the feet.
  std::vector<std::string> unplayed_iks() const {
    std::vector<std::string> names;
    for (const int node : iks_on_body(rig_)) {
      const auto is_played = [&](const auto& leg) { return std::ranges::count(leg, node) > 0; };
      if (keys_[node] != nullptr && is_switched_on(node, 0) && std::ranges::none_of(iks_, is_played))
        names.push_back(rig_.nodes[node].name);
    }
    return names;
  }

  void pose(int frame, NodePose& local) const {
    NodePose keyed(local.size());
    for (std::size_t node = 0; node < local.size(); ++node) {
      if (keys_[node] != nullptr) keyed[node] = value_at(*keys_[node], frame);
    }
    inherit(keyed, local);
    for (const Side side : kSides) solve_leg(side, frame, keyed, local);
    // Copies of the legs, which carry the skin and the toes, inherit what the IK did.
    inherit(keyed, local);
  }

  /// The mean of both eyes, in a pose that this has given.
  Quat gaze(const NodePose& local) const {
    std::optional<Quat> mean;
    for (const Side side : kSides) {
      const int eye = rig_.eyes.node[side];
      if (eye == kNoNode) continue;
      Quat turn = Quat::Identity();
      for (const int node : rig_.chain(rig_.node_of[Bone::Head], eye)) turn *= local[node].rotation;
      const Quat own = gaze_of_eye(rig_, side, turn);
      mean = blend(mean.value_or(own), own, 0.5F);
    }
    return mean.value_or(Quat::Identity());
  }

 private:
  /// A node's own key, with its share of its source's, which may have a source in turn.
  Transform with_inherited(const NodePose& keyed, int index, int sources_left) const {
    const RigNode& node = rig_.nodes[index];
    Transform own = keyed[index];
    if (node.inherits_from == kNoNode || sources_left == 0) return own;
    const Transform source = with_inherited(keyed, node.inherits_from, sources_left - 1);
    if (node.inherits_turn)
      own.rotation *= from_rotation_vector(node.inherited_share * rotation_vector(source.rotation));
    if (node.inherits_move) own.position += node.inherited_share * source.position;
    return own;
  }

  void inherit(const NodePose& keyed, NodePose& local) const {
    constexpr int kLongestChain = 8;  // It also ends a loop.
    for (int index = 0; index < size_of(keyed); ++index) {
      local[index] = with_inherited(keyed, index, kLongestChain);
      local[index].position += rest_[index].position;
    }
  }

  bool is_switched_on(int node, int frame) const {
    if (node == kNoNode) return false;
    const auto switches = file_.ik_switches.find(names_[node]);
    if (switches == file_.ik_switches.end()) return true;
    const auto after = switches->second.upper_bound(frame);
    return after == switches->second.begin() || std::prev(after)->second;
  }

  /// A file that never keys a leg's IK was made with it off, whether or not it says so.
  void solve_leg(Side side, int frame, NodePose& local, NodePose world) const {
    const int ik = iks_[side][0];
    const int thigh = rig_.node_of[on(side, Bone::LeftUpperLeg)];
    const int knee = rig_.node_of[on(side, Bone::LeftLowerLeg)];
    const int ankle = rig_.node_of[on(side, Bone::LeftFoot)];
    if (!is_switched_on(ik, frame) || (keys_[ik] == nullptr && keys_[thigh] != nullptr)) return;
    to_world(rig_, world);
    const Vec3 upper = world[knee].position - world[thigh].position;
    const Vec3 target = world[ik].position - world[thigh].position;
    const Vec3 lower = world[ankle].position - world[knee].position;
    const TwoBoneTurns turns =
        solve_two_bone(upper, lower, world[thigh].rotation * Vec3::UnitX(), target, target.norm());
    const auto turn_in_world = [&](int node, const Quat& now, const Quat& turn) {
      local[node].rotation = (local[node].rotation * now.conjugate() * turn * now).normalized();
    };
    turn_in_world(thigh, world[thigh].rotation, turns.swing);
    turn_in_world(knee, world[knee].rotation, turns.bend);

    const int toe_ik = iks_[side][1];
    const RigNode& foot = rig_.nodes[ankle];
    if (!is_switched_on(toe_ik, frame) || !foot.tip) return;
    const Quat now = turns.swing * turns.bend * world[ankle].rotation;
    const Vec3 from = world[thigh].position + turns.swing * (upper + turns.bend * lower);
    turn_in_world(
        ankle, now,
        aimed(now, unit_or(*foot.tip - foot.position, Vec3::UnitZ()), world[toe_ik].position - from) *
            now.conjugate());
  }

  const VmdFile& file_;
  const Rig& rig_;
  NodePose rest_;
  PerSide<std::array<int, 2>> iks_{};  ///< The leg's and the toes'.
  std::vector<std::string> names_;
  std::vector<const std::vector<VmdKey>*> keys_;
};

/// The motion on `rig`, up to the last key of a bone or a morph.
Motion played(const VmdFile& file, const Player& player, const Rig& rig, std::size_t bytes) {
  int keyed = frames_keyed(file.morphs);
  for (const auto& [name, keys] : file.bones) keyed = std::max(keyed, keys.back().frame + 1);
  const int frames = checked_frame_count(keyed, static_cast<double>(bytes));
  Face face{.channels = morph_channels(file.morphs, frames, rig), .format = "vmd"};
  Motion motion = motion_from_nodes(rig, kMmdFps, frames, [&](int frame, NodePose& pose) {
    player.pose(frame, pose);
    face.gaze.push_back(player.gaze(pose));
  });
  set_face(motion, std::move(face));
  return motion;
}

}  // namespace

Face read_vmd_face(Input& input) {
  Notes ignored;
  const std::string_view bytes = input.rest();
  const VmdFile file = parse(bytes, ignored);
  const Rig& rig = semi_standard_mmd_rig();
  return face_of(played(file, Player(file, rig), rig, bytes.size()));
}

MotionFile read_vmd(Input& input, const ReadOptions& options, Notes& notes) {
  const std::string_view bytes = input.rest();
  const VmdFile file = parse(bytes, notes);
  if (file.bones.empty())
    fail("holds no bone keys: it is a camera, light or face motion{}",
         file.morphs.empty() ? "" : "; give it as --face");
  const Rig rig = load_avatar(options.avatar, options.bone_map).value_or(semi_standard_mmd_rig());
  if (rig.kind != RigKind::Mmd) fail("is a VMD, so --input-avatar must be an MMD model");
  const Player player(file, rig);

  std::vector<std::string> unknown;
  for (const auto& [name, keys] : file.bones) {
    const auto is_posed = [](const VmdKey& key) { return !key.move.isZero() || angle_of(key.turn) > 1e-4F; };
    if (!player.has_bone(name) && std::ranges::any_of(keys, is_posed)) unknown.push_back(mmd_text(name));
  }
  note_left_out("unknown bone", unknown, notes);
  note_left_out("IK bone", player.unplayed_iks(), notes);
  Motion motion = played(file, player, rig, bytes.size());
  const bool has_fingers = std::ranges::any_of(kAllBones, [&](Bone bone) {
    return is_finger(bone) && file.bones.contains(*to_cp932(mmd_name(bone)));
  });
  if (!has_fingers) drop_fingers(motion);
  std::vector<Bone> lacking = lacking_bones(rig);
  for (const Bone optional : {Bone::Chest, Bone::LeftThumbProximal, Bone::RightThumbProximal}) {
    if (rig.has(optional) && !file.bones.contains(*to_cp932(mmd_name(optional)))) lacking.push_back(optional);
  }
  return {std::move(motion), kMmdSpace, lacking};
}

}  // namespace posebake
