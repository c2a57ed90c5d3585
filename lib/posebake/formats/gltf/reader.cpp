#include "posebake/formats/gltf/reader.hpp"

#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/gltf/rig.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

class GltfChannel {
 public:
  GltfChannel(const GltfDocument& file, const tinygltf::AnimationSampler& sampler, int target,
              bool is_rotation)
      : node(target),
        turns(is_rotation),
        times(file.read(sampler.input, 1)),
        values_(file.read(sampler.output, turns ? 4 : 3)),
        interpolation_(sampler.interpolation) {
    if (values_.rows() != times.rows() * (is_cubic() ? 3 : 1) || !std::ranges::is_sorted(times.cells()))
      fail("an animation's times do not rise, or do not match its keys");
  }

  /// A rotation's x, y, z and w, or a translation and 0.
  Eigen::Vector4f at(float time) const {
    const int after =
        static_cast<int>(std::ranges::upper_bound(times.cells(), time + 1e-5F) - times.cells().begin());
    const auto key = [&](int index, int part = 1) {
      Eigen::Vector4f value = Eigen::Vector4f::Zero();
      std::ranges::copy(values_.row(is_cubic() ? 3 * index + part : index), value.data());
      return value;
    };
    if (after == 0 || after == times.rows() || interpolation_ == "STEP") return key(std::max(0, after - 1));
    const float span = times(after, 0) - times(after - 1, 0);
    const float t = std::max(0.0F, (time - times(after - 1, 0)) / span);
    if (is_cubic()) {
      return key(after - 1) + ease(0, 1, t) * (key(after) - key(after - 1)) +
             span * t * (1 - t) * ((1 - t) * key(after - 1, 2) - t * key(after, 0));
    }
    return turns ? Eigen::Vector4f(slerp(Quat(key(after - 1)), Quat(key(after)), t).coeffs())
                 : Eigen::Vector4f(key(after - 1) + t * (key(after) - key(after - 1)));
  }

  int node;
  bool turns;
  Grid<float> times;

 private:
  bool is_cubic() const { return interpolation_ == "CUBICSPLINE"; }

  Grid<float> values_;
  std::string interpolation_;
};

/// Those that move a body; the others are noted.
std::vector<GltfChannel> read_channels(const GltfDocument& file, const tinygltf::Animation& animation,
                                       const GltfRig& skeleton, Notes& notes) {
  const Rig& rig = skeleton.rig;
  const std::vector<bool> is_body = body_nodes(rig, skeleton.people);
  std::vector<GltfChannel> channels;
  std::vector<std::string> others;
  std::size_t keys = 0;
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    const std::string& path = channel.target_path;
    const bool has_node = channel.target_node >= 0 && channel.target_node < size_of(skeleton.place);
    const int node = has_node ? skeleton.place[channel.target_node] : kNoNode;
    if (node != kNoNode && is_body[node] && (path == "rotation" || path == "translation")) {
      keys += channels
                  .emplace_back(file, gltf_item(animation.samplers, channel.sampler, "sampler"), node,
                                path == "rotation")
                  .times.rows();
      if (keys > 4 * file.data_bytes)
        fail("its channels use the same data more often than any animation does");
    } else {
      others.push_back(node == kNoNode ? path : rig.nodes[node].name + ' ' + path);
    }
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
  return is_even && (fps >= kSlowestCapture || file.model.asset.generator.starts_with("posebake"))
             ? fps
             : kAssumedFps;
}

void apply_gltf_channels(const Rig& rig, const std::vector<const GltfChannel*>& channels, float time,
                         NodePose& pose) {
  for (const GltfChannel* channel : channels) {
    const int node = channel->node;
    const Eigen::Vector4f value = channel->at(time);
    const Quat above = rig.nodes[node].parent == kNoNode ? rig.axes : Quat::Identity();
    if (channel->turns) pose[node].rotation = above * Quat(value).normalized();
    if (!channel->turns) pose[node].position = above * Vec3(value.head<3>() * rig.parent_scale(node));
  }
}

std::vector<MotionFile> read_gltf_clip(const GltfDocument& file, const GltfRig& skeleton, int clip,
                                       Notes& notes) {
  const std::vector<GltfChannel> channels = read_channels(file, file.model.animations[clip], skeleton, notes);
  if (channels.empty()) return {};
  double end = 0;
  for (const GltfChannel& channel : channels) end = std::max<double>(end, channel.times.cells().back());
  const double fps = rate_of_keys(file, channels);
  const int frames =
      checked_frame_count(end * fps + 1, static_cast<double>(file.data_bytes), size_of(skeleton.people));

  std::vector<MotionFile> people;
  for (const RigPerson& person : skeleton.people) {
    const Rig rig = rig_of_person(skeleton.rig, person);
    const std::vector<bool> is_own = body_nodes(rig, {&person, 1});
    std::vector<const GltfChannel*> own;
    for (const GltfChannel& channel : channels) {
      if (is_own[channel.node]) own.push_back(&channel);
    }
    if (own.empty()) continue;
    notes.insert(notes.end(), rig.notes.begin(), rig.notes.end());
    const auto pose_at = [&](int frame, NodePose& pose) {
      apply_gltf_channels(rig, own, static_cast<float>(frame / fps), pose);
    };
    people.push_back({.motion = motion_from_nodes(rig, fps, frames, pose_at),
                      .lacking = lacking_bones(rig),
                      .person = person.id});
  }
  return people;
}

}  // namespace

ClipReader read_gltf(Input& input, const ReadOptions& options) {
  const std::shared_ptr<const GltfDocument> file = load_gltf(input);
  if (file->model.animations.empty()) fail("holds no animation; if it is a character, give it as --avatar");
  return [file, skeleton = gltf_rig(*file, load_bone_map(options.bone_map))](const std::string& clip,
                                                                             Notes& notes) {
    return read_gltf_clip(*file, skeleton, choose_clip(skeleton.rig.clips, clip, notes), notes);
  };
}

}  // namespace posebake
