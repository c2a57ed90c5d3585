#include "posebake/formats/fbx/reader.hpp"

#include <set>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/fbx/rig.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/io/companion.hpp"
#include "posebake/formats/rigs/skin.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

using Object = FbxDocument::Object;

/// Of a key's flags.
constexpr int kConstantKey = 2;
constexpr int kCubicKey = 8;

class Curve {
 public:
  explicit Curve(const FbxRecord& record)
      : times(record.child("KeyTime").value().numbers()),
        values_(record.child("KeyValueFloat").value().numbers()) {
    for (double& time : times) time /= kFbxTicksPerSecond;
    if (times.size() != values_.size() || !std::ranges::is_sorted(times) ||
        !std::ranges::all_of(times, [](double time) { return std::isfinite(time); }))
      fail("a curve's times do not rise, or do not match its keys");
    // Runs of keys share their flags and their slopes.
    const std::vector<double> flags = record.child("KeyAttrFlags").value().numbers();
    const std::vector<double> data = record.child("KeyAttrDataFloat").value().numbers();
    const std::vector<double> runs = record.child("KeyAttrRefCount").value().numbers();
    for (std::size_t run = 0; run < std::min({flags.size(), runs.size(), data.size() / 4}); ++run) {
      const auto count = static_cast<std::size_t>(std::max(0, nearest_int(runs[run])));
      // The lowest four bits tell the kind of curve.
      const int kind = nearest_int(std::fmod(flags[run], 16) + 16) % 16;
      shapes_.resize(std::min(times.size(), shapes_.size() + count),
                     {kind, data[4 * run], data[4 * run + 1]});
    }
    shapes_.resize(times.size());
  }

  double at(double time) const {
    constexpr double kSameTime = 1e-7;
    const auto after =
        static_cast<std::size_t>(std::ranges::upper_bound(times, time + kSameTime) - times.begin());
    if (after == 0) return values_.front();
    const Shape& shape = shapes_[after - 1];
    if (after == times.size() || (shape.flags & kConstantKey) != 0) return values_[after - 1];
    const double span = times[after] - times[after - 1];
    const double t = std::max(0.0, time - times[after - 1]) / span;
    const double rise = values_[after] - values_[after - 1];
    if ((shape.flags & kCubicKey) == 0) return values_[after - 1] + t * rise;
    return values_[after - 1] + t * t * (3 - 2 * t) * rise +
           span * t * (1 - t) * ((1 - t) * shape.start_slope - t * shape.end_slope);
  }

  std::vector<double> times;  ///< Seconds.

 private:
  /// From a key to the next.
  struct Shape {
    int flags = 0;
    double start_slope = 0;
    double end_slope = 0;
  };

  std::vector<double> values_;
  std::vector<Shape> shapes_;
};

struct FbxChannel {
  int node;
  std::size_t property;
  int axis;
  Curve curve;
};

/// Those of the take's first layer that move a body.
std::vector<FbxChannel> channels_of(const FbxDocument& file, const FbxRig& skeleton, Object take,
                                    Notes& notes) {
  const Rig& rig = skeleton.rig;
  const std::vector<Object> layers = file.children(take, "AnimationLayer");
  std::set<Object> groups;
  std::vector<std::string> unused;
  for (const Object layer : layers) {
    const std::vector<Object> own = file.children(layer, "AnimationCurveNode");
    if (!groups.empty() && !own.empty()) unused.push_back(fbx_name(*layer));
    if (groups.empty()) groups.insert(own.begin(), own.end());
  }
  if (!unused.empty())
    notes.push_back(warning(
        "read", "left_out",
        fmt::format("only the first animation layer is read, and not {}; merge the layers before exporting",
                    joined(unused))));
  unused.clear();
  std::vector<FbxChannel> channels;
  std::set<Object> taken;
  const std::vector<bool> is_body = body_nodes(rig, skeleton.people);
  for (int node = 0; node < size_of(rig.nodes); ++node) {
    const bool counts = is_body[node];
    for (std::size_t property = 0; property < kFbxChannels.size(); ++property) {
      for (const Object group :
           file.children(skeleton.nodes[node].model, "AnimationCurveNode", kFbxChannels[property])) {
        if (groups.erase(group) == 0) continue;
        if (!counts && (unused.empty() || unused.back() != rig.nodes[node].name))
          unused.push_back(rig.nodes[node].name);
        for (int axis = 0; counts && axis < 3; ++axis) {
          for (const Object curve :
               file.children(group, "AnimationCurve", std::array{"d|X", "d|Y", "d|Z"}[axis])) {
            if (curve->child("KeyTime").value().count > 0 && taken.insert(curve).second)
              channels.push_back({node, property, axis, Curve(*curve)});
          }
        }
      }
    }
  }
  note_left_out("unknown bone", unused, notes);
  return channels;
}

/// The first and the last second: the take's own if it has a length within its keys, and else the keys'.
std::pair<double, double> range_of(const FbxDocument& file, Object take,
                                   const std::vector<FbxChannel>& channels) {
  double first = channels.front().curve.times.front();
  double last = first;
  for (const FbxChannel& channel : channels) {
    first = std::min(first, channel.curve.times.front());
    last = std::max(last, channel.curve.times.back());
  }
  const double start = std::max(first, file.number(*take, "LocalStart") / kFbxTicksPerSecond);
  const double stop = std::min(last, file.number(*take, "LocalStop") / kFbxTicksPerSecond);
  return stop > start ? std::pair(start, stop) : std::pair(first, last);
}

/// Poses one person of a file. It leaves all other nodes at rest.
class FbxPlayer {
 public:
  FbxPlayer(const FbxDocument& file, const FbxRig& skeleton, const RigPerson& person,
            const std::vector<FbxChannel>& channels)
      : skeleton_(skeleton),
        to_ours_(file.to_ours()),
        is_own_(body_nodes(skeleton.rig, {&person, 1})),
        values_(is_own_.size()),
        world_(is_own_.size()),
        rigid_(is_own_.size()) {
    std::ranges::transform(skeleton.nodes, values_.begin(), &FbxNode::channels);
    for (const FbxChannel& channel : channels) {
      if (is_own_[channel.node]) channels_.push_back(&channel);
    }
  }

  bool moves() const { return !channels_.empty(); }

  void pose(int frame, double time, NodePose& pose) {
    for (const FbxChannel* channel : channels_)
      values_[channel->node][channel->property][channel->axis] = channel->curve.at(time);
    for (std::size_t node = 0; node < pose.size(); ++node) {
      if (!is_own_[node]) continue;
      const int parent = skeleton_.rig.nodes[node].parent;
      const FbxNode& own = skeleton_.nodes[node];
      world_[node] = parent == kNoNode ? to_ours_ * own.local(values_[node], Eigen::Vector3d::Ones())
                                       : world_[parent] * own.local(values_[node], values_[parent][2]);
      if (!(world_[node].affine().cwiseAbs().sum() < kMaxCoordinate))
        fail("frame {}: the node {} has no valid transform", frame, quote(skeleton_.rig.nodes[node].name));
      const Eigen::Affine3f placed = world_[node].cast<float>();
      rigid_[node] = {placed.translation(), look_rotation(placed.linear().col(2).normalized(),
                                                          placed.linear().col(1).normalized())};
      pose[node] = parent == kNoNode ? rigid_[node] : rigid_[parent].inverse() * rigid_[node];
    }
  }

 private:
  const FbxRig& skeleton_;
  Affine to_ours_;
  std::vector<bool> is_own_;
  std::vector<const FbxChannel*> channels_;
  std::vector<FbxChannels> values_;
  std::vector<Affine> world_;
  NodePose rigid_;
};

std::vector<MotionFile> read_fbx_take(const FbxDocument& file, const FbxRig& skeleton, Object take,
                                      double file_bytes, Notes& notes) {
  const std::vector<FbxChannel> channels = channels_of(file, skeleton, take, notes);
  if (channels.empty()) return {};
  const std::pair<double, double> range = range_of(file, take, channels);
  const double fps = file.fps() > 0
                         ? file.fps()
                         : rate_of(std::ranges::max_element(channels, {}, [](const FbxChannel& channel) {
                                     return channel.curve.times.size();
                                   })->curve.times);
  const int frames =
      checked_frame_count((range.second - range.first) * fps + 1, file_bytes, size_of(skeleton.people));
  const Mat3 axes = file.to_ours().linear().cast<float>();
  const Space space{nearest_axis(axes.row(1)), nearest_axis(axes.row(2)),
                    axes.determinant() > 0 ? Handedness::Right : Handedness::Left, axes.row(0).norm()};

  std::vector<MotionFile> people;
  for (const RigPerson& person : skeleton.people) {
    FbxPlayer player(file, skeleton, person, channels);
    if (!player.moves()) continue;
    const Rig rig = rig_of_person(skeleton.rig, person);
    notes.insert(notes.end(), rig.notes.begin(), rig.notes.end());
    const auto pose_at = [&](int frame, NodePose& pose) {
      player.pose(frame, range.first + frame / fps, pose);
    };
    people.push_back({.motion = motion_from_nodes(rig, fps, frames, pose_at),
                      .space = space,
                      .lacking = lacking_bones(rig),
                      .person = person.id});
  }
  return people;
}

}  // namespace

bool is_fbx(std::string_view head) {
  return head.starts_with(kFbxMagic.substr(0, 18)) || head.starts_with("; FBX") ||
         (!is_binary(head) && head.substr(0, 1024).find("FBXHeaderExtension:") != std::string_view::npos);
}

bool fbx_holds_take(Input& input) {
  input.limit_size(kMaxModelBytes);
  return !FbxDocument(input.rest()).objects("AnimationCurve").empty();
}

ClipReader read_fbx(Input& input, const ReadOptions& options) {
  input.limit_size(kMaxModelBytes);
  const auto file = std::make_shared<const FbxDocument>(input.rest());
  FbxRig rig = fbx_rig(*file, load_bone_map(options.bone_map));
  if (rig.takes.empty()) fail("holds no animation; if it is a character, give it as --avatar");
  const auto bytes = static_cast<double>(input.window().size());
  return [file, bytes, skeleton = std::move(rig)](const std::string& clip, Notes& notes) {
    return read_fbx_take(*file, skeleton, skeleton.takes[choose_clip(skeleton.rig.clips, clip, notes)], bytes,
                         notes);
  };
}

Rig read_fbx_rig(Input& input, const BoneMap& chosen) {
  const FbxDocument file(input.rest());
  FbxRig skeleton = fbx_rig(file, chosen);
  give_mesh(skeleton.rig, [&] {
    Mesh mesh = fbx_mesh(file, skeleton);
    mesh.folder = folder_of(input.path());
    return mesh;
  });
  return std::move(skeleton.rig);
}

}  // namespace posebake
