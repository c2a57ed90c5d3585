#include "posebake/formats/gltf/reader.hpp"

#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/gltf/face_reader.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/typical.hpp"

namespace posebake {
namespace {

using GltfChannels = std::vector<const GltfChannel*>;

/// A file that turns fewer nodes than this does not move a body, whatever their names.
constexpr int kFewestTurnedNodes = 8;

/// Those that move a body or a face; the others are noted. `is_posed` is for each of the rig's nodes.
std::vector<GltfChannel> read_channels(const GltfDocument& file, const Json& animation,
                                       const GltfRig& skeleton, const std::vector<bool>& is_posed,
                                       const GltfFaceReader& face, Notes& notes) {
  std::vector<GltfChannel> channels;
  std::vector<std::string> others;
  std::size_t numbers = 0;
  for (const Json& channel : gltf_list(animation, "channels")) {
    const std::string path = gltf_text(gltf_part(channel, "target", "path"));
    const int in_file = gltf_int(gltf_part(channel, "target", "node"));
    const int node = skeleton.node_at(in_file);
    int width = face.width_of(in_file, path);
    if (node != kNoNode && is_posed[node] && (path == "rotation" || path == "translation"))
      width = path == "rotation" ? 4 : 3;
    if (width == 0) {
      others.push_back(node == kNoNode ? path : skeleton.rig.nodes[node].name + ' ' + path);
      continue;
    }
    numbers += channels.emplace_back(file, animation, channel, width).numbers();
    if (numbers > 16 * file.data_bytes)
      fail("its channels use the same data more often than any animation does");
  }
  note_left_out("channel", others, notes);
  return channels;
}

/// Keys that are far apart, or uneven, were set by hand and say nothing of a rate, unless posebake wrote
/// them.
double rate_of_keys(const GltfDocument& file, const std::vector<GltfChannel>& channels) {
  constexpr double kSlowestCapture = 5;  // Frames a second.
  const auto densest = std::ranges::max_element(channels, {}, [](const GltfChannel& channel) {
                         return channel.times.rows();
                       })->times.cells();
  const double fps = rate_of({densest.begin(), densest.end()});
  const bool is_even =
      std::abs((densest.back() - densest.front()) * fps + 1 - static_cast<double>(densest.size())) <= 0.5;
  const bool is_own = gltf_text(gltf_part(file.json, "asset", "generator")).starts_with("posebake");
  return is_even && (fps >= kSlowestCapture || is_own) ? fps : kAssumedFps;
}

void apply_gltf_channels(const GltfRig& skeleton, const GltfChannels& channels, float time, NodePose& pose) {
  const Rig& rig = skeleton.rig;
  for (const GltfChannel* channel : channels) {
    const int node = skeleton.place[channel->node];
    const Quat above = rig.nodes[node].parent == kNoNode ? rig.axes : Quat::Identity();
    if (channel->path == "rotation") pose[node].rotation = above * channel->turn_at(time);
    if (channel->path == "translation")
      pose[node].position = above * Vec3(channel->vector_at(time) * rig.parent_scale(node));
  }
}

/// The mean of how the keyed eye bones turn against the head. Empty where they never do.
std::vector<Quat> gaze_of_eyes(const GltfRig& skeleton, const Rig& rig, const GltfChannels& channels,
                               const Motion& motion) {
  constexpr float kLeastGaze = radians(0.05F);
  std::vector<Quat> gaze;
  for (const GltfChannel* channel : channels) {
    const int node = skeleton.place[channel->node];
    if (channel->path != "rotation" || std::ranges::count(rig.eyes.node, node) == 0 || rig.eyes.share < 1e-3F)
      continue;
    const Quat& upright = rig.to_t_pose[Bone::Head];
    const Quat above = upright * rig.nodes[rig.nodes[node].parent].rotation;
    const Quat rest = upright * rig.nodes[node].rotation;
    for (int frame = 0; frame < motion.frames(); ++frame) {
      const Quat own = channel->turn_at(static_cast<float>(frame / motion.fps));
      if (!(own.squaredNorm() > 0.5F))
        fail("frame {}: the rotation of {} is not a number", frame, rig.nodes[node].name);
      const Quat turn =
          from_rotation_vector(rotation_vector(above * own * rest.conjugate()) / rig.eyes.share);
      if (frame == size_of(gaze)) gaze.push_back(turn);
      gaze[frame] = blend(gaze[frame], turn, 0.5F);
    }
  }
  if (std::ranges::none_of(gaze, [](const Quat& turn) { return angle_of(turn) > kLeastGaze; })) gaze.clear();
  return gaze;
}

/// The person from whose bones a node hangs most closely. A skinned mesh goes with its skin.
const RigPerson& owner_of(const GltfDocument& file, const GltfRig& skeleton, int in_file) {
  if (const int skin = gltf_int(file.item("nodes", in_file), "skin"); skin >= 0) {
    const Json& joints = gltf_list(file.item("skins", skin), "joints");
    if (!joints.empty()) in_file = gltf_int(joints.front());
  }
  const Rig& rig = skeleton.rig;
  return *std::ranges::max_element(skeleton.people, {}, [&](const RigPerson& person) {
    return rig.common_ancestor(skeleton.place[in_file], person.node_of[Bone::Hips]);
  });
}

/// A document's animations. One that has only a face has no people, and its body stands still.
class GltfClips {
 public:
  GltfClips(std::shared_ptr<const GltfDocument> file, const BoneMap& chosen)
      : file_(std::move(file)), face_(*file_) {
    for (const Json& animation : gltf_list(file_->json, "animations"))
      names_.push_back(gltf_text(gltf_part(animation, "name")));
    if (names_.empty()) fail("holds no animation; if it is a character, give it as --avatar");
    try {
      skeleton_ = gltf_rig(*file_, chosen);
    } catch (const Error&) {
      if (!chosen.empty() || !moves_only_a_face()) throw;
    }
  }

  std::vector<MotionFile> operator()(const std::string& clip, Notes& notes) const {
    const Json& animation = file_->item("animations", choose_clip(names_, clip, notes));
    std::vector<Rig> rigs;
    std::vector<bool> is_posed = body_nodes(skeleton_.rig, skeleton_.people);
    for (const RigPerson& person : skeleton_.people) {
      Rig& rig = rigs.emplace_back(rig_of_person(skeleton_.rig, person));
      rig.eyes = gltf_eyes(*file_, skeleton_, rig);
      for (const int eye : rig.eyes.node) {
        if (eye >= 0) is_posed[eye] = true;
      }
    }
    const std::vector<GltfChannel> channels =
        read_channels(*file_, animation, skeleton_, is_posed, face_, notes);
    if (channels.empty()) return {};
    double end = 0;
    for (const GltfChannel& channel : channels) end = std::max<double>(end, channel.times.cells().back());
    const double fps = rate_of_keys(*file_, channels);
    const int frames = checked_frame_count(end * fps + 1, static_cast<double>(file_->data_bytes),
                                           std::max(1, size_of(rigs)));

    std::vector<MotionFile> people;
    if (rigs.empty()) add_face_alone(channels, Motion(typical_skeleton(), fps, frames), people, notes);
    for (std::size_t index = 0; index < rigs.size(); ++index)
      add_person(channels, skeleton_.people[index], rigs[index], fps, frames, people, notes);
    return people;
  }

 private:
  bool moves_only_a_face() const {
    std::set<int> turned;
    bool has_face = false;
    for (const Json& animation : gltf_list(file_->json, "animations")) {
      for (const Json& channel : gltf_list(animation, "channels")) {
        const int node = gltf_int(gltf_part(channel, "target", "node"));
        const std::string path = gltf_text(gltf_part(channel, "target", "path"));
        has_face |= face_.width_of(node, path) > 0;
        if (path == "rotation") turned.insert(node);
      }
    }
    return has_face && size_of(turned) < kFewestTurnedNodes;
  }

  void add_face_alone(const std::vector<GltfChannel>& channels, Motion still, std::vector<MotionFile>& people,
                      Notes& notes) const {
    GltfChannels all(channels.size());
    std::ranges::transform(channels, all.begin(), [](const GltfChannel& channel) { return &channel; });
    face_.read(all, still);
    notes.push_back(
        warning("read", "no_body", "it has expressions but no human skeleton, so the body stands still"));
    people.push_back({.motion = std::move(still)});
  }

  void add_person(const std::vector<GltfChannel>& channels, const RigPerson& person, const Rig& rig,
                  double fps, int frames, std::vector<MotionFile>& people, Notes& notes) const {
    const std::vector<bool> is_body = body_nodes(rig, {&person, 1});
    GltfChannels body;
    GltfChannels face;
    for (const GltfChannel& channel : channels) {
      if (is_body[skeleton_.place[channel.node]] && channel.path != "weights") {
        body.push_back(&channel);
      } else if (&owner_of(*file_, skeleton_, channel.node) == &person) {
        face.push_back(&channel);
      }
    }
    if (body.empty() && face.empty()) return;
    Motion motion = motion_from_nodes(rig, fps, frames, [&](int frame, NodePose& pose) {
      pose = skeleton_.saved;
      apply_gltf_channels(skeleton_, body, static_cast<float>(frame / fps), pose);
    });
    face_.read(face, motion);
    if (motion.gaze.empty()) motion.gaze = gaze_of_eyes(skeleton_, rig, face, motion);
    if (body.empty() && motion.expression.empty() && motion.gaze.empty()) return;
    notes.insert(notes.end(), rig.notes.begin(), rig.notes.end());
    people.push_back({.motion = std::move(motion), .lacking = lacking_bones(rig), .person = person.id});
  }

  std::shared_ptr<const GltfDocument> file_;
  GltfFaceReader face_;
  GltfRig skeleton_;
  std::vector<std::string> names_;
};

}  // namespace

ClipReader read_gltf(Input& input, const ReadOptions& options) {
  return GltfClips(load_gltf(input), load_bone_map(options.bone_map));
}

}  // namespace posebake
