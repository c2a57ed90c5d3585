#include "posebake/formats/fbx/reader.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/fbx/face_reader.hpp"
#include "posebake/formats/io/companion.hpp"
#include "posebake/formats/rigs/eyes.hpp"
#include "posebake/formats/rigs/skin.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// Poses one person of a file. It leaves all other nodes at rest.
class FbxPlayer {
 public:
  FbxPlayer(const FbxDocument& file, const FbxRig& skeleton, const RigPerson& person, FbxTake& take)
      : skeleton_(skeleton),
        scene_{file.to_ours()},
        is_own_(body_nodes(skeleton.rig, {&person, 1})),
        tracks_(is_own_.size()),
        places_(is_own_.size()),
        rigid_(is_own_.size()) {
    for (std::size_t node = 0; node < is_own_.size(); ++node) {
      for (std::size_t channel = 0; is_own_[node] && channel < kFbxChannels.size(); ++channel) {
        const FbxNode& own = skeleton.nodes[node];
        tracks_[node][channel] = take.track(own.model, kFbxChannels[channel], own.channels[channel]);
        has_keys_ |= tracks_[node][channel].has_keys();
      }
    }
  }

  bool has_keys() const { return has_keys_; }

  void pose(int frame, double time, NodePose& pose) {
    for (std::size_t node = 0; node < pose.size(); ++node) {
      if (!is_own_[node]) continue;
      const int parent = skeleton_.rig.nodes[node].parent;
      const FbxNode& own = skeleton_.nodes[node];
      const auto& [translation, rotation, scaling] = tracks_[node];
      places_[node] = own.under(
          parent == kNoNode ? scene_ : places_[parent], translation.numbers(time, own.channels[0]),
          rotation.turn(time, own.channels[1], own.order), scaling.numbers(time, own.channels[2], true));
      if (!(places_[node].world.affine().cwiseAbs().sum() < kMaxCoordinate))
        fail("frame {}: the node {} has no valid transform", frame, quote(skeleton_.rig.nodes[node].name));
      const Eigen::Affine3f placed = places_[node].world.cast<float>();
      rigid_[node] = {placed.translation(), look_rotation(placed.linear().col(2).normalized(),
                                                          placed.linear().col(1).normalized())};
      pose[node] = parent == kNoNode ? rigid_[node] : rigid_[parent].inverse() * rigid_[node];
    }
  }

 private:
  const FbxRig& skeleton_;
  FbxPlace scene_;
  std::vector<bool> is_own_;
  std::vector<std::array<FbxTrack, kFbxChannels.size()>> tracks_;
  std::vector<FbxPlace> places_;
  NodePose rigid_;
  bool has_keys_ = false;
};

struct FbxActor {
  const RigPerson* person;
  FbxPlayer body;
  FbxFace face;
};

void note_other_nodes(const FbxRig& skeleton, const FbxTake& take, Notes& notes) {
  const std::vector<bool> is_body = body_nodes(skeleton.rig, skeleton.people);
  std::vector<std::string> unused;
  for (std::size_t node = 0; node < is_body.size(); ++node) {
    const auto is_animated = [&](const char* channel) {
      return take.animates(skeleton.nodes[node].model, channel);
    };
    if (!is_body[node] && std::ranges::any_of(kFbxChannels, is_animated))
      unused.push_back(skeleton.rig.nodes[node].name);
  }
  note_left_out("unknown bone", unused, notes);
}

std::vector<MotionFile> read_fbx_take(const FbxDocument& file, const FbxRig& skeleton,
                                      FbxDocument::Object stack, double file_bytes, Notes& notes) {
  FbxTake take(file, stack);
  note_other_nodes(skeleton, take, notes);
  std::vector<FbxActor> actors;
  for (const RigPerson& person : skeleton.people) {
    FbxActor actor{&person, {file, skeleton, person, take}, {file, skeleton, person, take}};
    if (actor.body.has_keys() || actor.face.has_keys()) actors.push_back(std::move(actor));
  }
  if (actors.empty()) return {};
  const FbxInterval range = take.range(notes);
  const double fps = take.fps();
  const int frames = checked_frame_count(range.length() * fps + 1, file_bytes, size_of(skeleton.people));
  const Mat3 axes = file.to_ours().linear().cast<float>();
  const Space space{nearest_axis(axes.row(1)), nearest_axis(axes.row(2)),
                    axes.determinant() > 0 ? Handedness::Right : Handedness::Left, axes.row(0).norm()};

  std::vector<MotionFile> people;
  for (FbxActor& actor : actors) {
    const Rig rig = rig_of_person(skeleton.rig, *actor.person);
    notes.insert(notes.end(), rig.notes.begin(), rig.notes.end());
    Motion motion = motion_with_gaze(rig, fps, frames, [&](int frame, NodePose& pose) {
      actor.body.pose(frame, range.first + frame / fps, pose);
    });
    actor.face.sample(range.first, motion, notes);
    people.push_back({std::move(motion), space, lacking_bones(rig), actor.person->id});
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
  Rig& rig = skeleton.rig;
  give_mesh(rig, [&] {
    Mesh mesh = fbx_mesh(file, skeleton, rig.notes);
    mesh.file = input.path();
    return mesh;
  });
  for (int target = 0; rig.mesh && target < size_of(rig.mesh->morph_targets); ++target)
    rig.expressions.push_back({rig.mesh->morph_targets[target].name, {{target}}});
  return std::move(rig);
}

}  // namespace posebake
