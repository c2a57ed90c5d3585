#include "generator/kinect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/random.hpp"
#include "generator/tracker.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::generator {
namespace {

using enum Point;

struct Joint {
  std::string name;
  Point point;
  Bone bone;
  Mat3 axes;  ///< Its local X, Y and Z in the T-pose, in posebake's axes.
};

Mat3 axes(const Vec3& x, const Vec3& y) { return (Mat3() << x, y, x.cross(y)).finished(); }

/// The axes are spelt out here, and not taken from the layout that is under test.
std::vector<Joint> azure_joints() {
  const Mat3 trunk = axes(Vec3::UnitY(), Vec3::UnitZ());
  std::vector<Joint> joints{{"PELVIS", Pelvis, Bone::Hips, trunk},
                            {"SPINE_NAVEL", Spine, Bone::Chest, trunk},
                            {"SPINE_CHEST", Chest, Bone::UpperChest, trunk},
                            {"NECK", Neck, Bone::UpperChest, trunk}};
  const auto add = [&](Side side, const char* name, Point point, Bone bone, const Vec3& x,
                       const Vec3& left_y) {
    joints.push_back({fmt::format("{}_{}", name, side == Side::Left ? "LEFT" : "RIGHT"), on(side, point),
                      on(side, bone), axes(x, outwards(side) * left_y)});
  };
  for (const Side side : kSides) {
    add(side, "CLAVICLE", LeftClavicle, Bone::LeftShoulder, Vec3::UnitX(), Vec3::UnitZ());
    add(side, "SHOULDER", LeftShoulder, Bone::LeftUpperArm, Vec3::UnitX(), Vec3::UnitZ());
    add(side, "ELBOW", LeftElbow, Bone::LeftLowerArm, Vec3::UnitX(), Vec3::UnitZ());
    add(side, "WRIST", LeftWrist, Bone::LeftHand, Vec3::UnitX(), Vec3::UnitY());
    add(side, "HAND", LeftHand, Bone::LeftHand, Vec3::UnitX(), Vec3::UnitY());
    add(side, "HANDTIP", LeftHandTip, Bone::LeftHand, Vec3::UnitX(), Vec3::UnitY());
    add(side, "THUMB", LeftThumb, Bone::LeftHand, Vec3::UnitX(), Vec3::UnitZ());
  }
  for (const Side side : kSides) {
    const Vec3 along = outwards(side) * Vec3::UnitY();
    add(side, "HIP", LeftHip, Bone::LeftUpperLeg, along, Vec3::UnitZ());
    add(side, "KNEE", LeftKnee, Bone::LeftLowerLeg, along, Vec3::UnitZ());
    add(side, "ANKLE", LeftAnkle, Bone::LeftFoot, along, Vec3::UnitZ());
    add(side, "FOOT", LeftToe, Bone::LeftFoot, outwards(side) * Vec3::UnitZ(), -Vec3::UnitY());
  }
  for (const auto& [name, point] : {std::pair{"HEAD", Head},
                                    {"NOSE", Nose},
                                    {"EYE_LEFT", LeftEye},
                                    {"EAR_LEFT", LeftEar},
                                    {"EYE_RIGHT", RightEye},
                                    {"EAR_RIGHT", RightEar}}) {
    joints.push_back({name, point, Bone::Head, trunk});
  }
  return joints;
}

KinectTake filmed(PointTracks tracks, const Camera& camera, const Quat& to_camera, float unit) {
  add_shake(tracks, camera.shake, camera.seed);
  KinectTake take(tracks.frames());
  for (int frame = 0; frame < tracks.frames(); ++frame) {
    take[frame].microseconds = 250'000 + std::lround(frame * 1e6 / tracks.fps);
    KinectBody& body = take[frame].bodies.emplace_back();
    for (const std::vector<Vec3>& channel : tracks.position) {
      const Vec3& point = channel[frame];
      body.position.emplace_back(to_camera * (point - Vec3(0, 1, 3)) / unit);
    }
    body.level.assign(body.position.size(), 2);
  }
  return take;
}

}  // namespace

const std::vector<std::string>& azure_joint_names() {
  static const auto names = [] {
    std::vector<std::string> all;
    all.reserve(azure_joints().size());
    for (const Joint& joint : azure_joints()) all.push_back(joint.name);
    return all;
  }();
  return names;
}

const std::vector<std::string>& kinect_v2_joint_names() {
  static const std::vector<std::string> names{
      "SpineBase",     "SpineMid",    "Neck",      "Head",          "ShoulderLeft",
      "ElbowLeft",     "WristLeft",   "HandLeft",  "ShoulderRight", "ElbowRight",
      "WristRight",    "HandRight",   "HipLeft",   "KneeLeft",      "AnkleLeft",
      "FootLeft",      "HipRight",    "KneeRight", "AnkleRight",    "FootRight",
      "SpineShoulder", "HandTipLeft", "ThumbLeft", "HandTipRight",  "ThumbRight"};
  return names;
}

KinectTake azure_take(const Motion& motion, const Camera& camera, float curl_deg) {
  const std::vector<Joint> joints = azure_joints();
  std::vector<Point> points;
  points.reserve(joints.size());
  for (const Joint& joint : joints) points.push_back(joint.point);
  PointTracks tracks = track(motion, points);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (const Side side : kSides) {
      const Vec3 fingers(outwards(side) * std::cos(radians(curl_deg)), -std::sin(radians(curl_deg)), 0);
      tracks.at(frame, on(side, LeftHandTip)) =
          tracks.at(frame, on(side, LeftHand)) +
          world_pose(motion, frame).rotation[on(side, Bone::LeftHand)] * fingers * 0.09F;
    }
  }

  const Quat to_camera = turn_about(Vec3::UnitX(), kPi + radians(camera.pitch_deg));
  KinectTake take = filmed(std::move(tracks), camera, to_camera, 0.001F);
  Random random(camera.seed);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const WorldPose pose = world_pose(motion, frame);
    for (const Joint& joint : joints) {
      const Quat wobble = from_rotation_vector(radians(100 * camera.shake) * random.vector());
      take[frame].bodies[0].orientation.push_back(to_camera * pose.rotation[joint.bone] * wobble *
                                                  Quat(joint.axes));
    }
  }
  return take;
}

KinectTake kinect_v2_take(const Motion& motion, const Camera& camera) {
  const PointTracks tracks =
      track(motion, {Pelvis,      Spine,         Head,         Crown,      LeftShoulder, LeftElbow, LeftWrist,
                     LeftHand,    RightShoulder, RightElbow,   RightWrist, RightHand,    LeftHip,   LeftKnee,
                     LeftAnkle,   LeftToe,       RightHip,     RightKnee,  RightAnkle,   RightToe,  Neck,
                     LeftHandTip, LeftThumb,     RightHandTip, RightThumb});
  return filmed(tracks, camera,
                turn_about(Vec3::UnitY(), kPi) * turn_about(Vec3::UnitX(), radians(camera.pitch_deg)), 1);
}

std::string azure_json(const KinectTake& take, bool with_confidence, const std::string& line_break) {
  const std::string next = "," + line_break;
  std::vector<std::string> frames;
  for (const KinectFrame& frame : take) {
    std::vector<std::string> bodies;
    for (const KinectBody& body : frame.bodies) {
      std::vector<std::string> turns;
      std::vector<std::string> places;
      turns.reserve(body.orientation.size());
      places.reserve(body.position.size());
      for (const Quat& q : body.orientation)
        turns.push_back(fmt::format("[{:.4f},{:.4f},{:.4f},{:.4f}]", q.w(), q.x(), q.y(), q.z()));
      for (const Vec3& p : body.position)
        places.push_back(fmt::format("[{:.1f},{:.1f},{:.1f}]", p.x(), p.y(), p.z()));
      const std::string levels =
          with_confidence ? fmt::format(R"("joint_confidence":[[{}]],)", fmt::join(body.level, "],[")) : "";
      bodies.push_back(fmt::format(R"({{"body_id":{},{}"joint_orientations":[{}]{}"joint_positions":[{}]}})",
                                   body.id, levels, fmt::join(turns, ","), next, fmt::join(places, ",")));
    }
    frames.push_back(fmt::format(R"({{"bodies":[{}],"frame_id":{},"num_bodies":{},"timestamp_usec":{}}})",
                                 fmt::join(bodies, next), frames.size(), bodies.size(), frame.microseconds));
  }
  return fmt::format(
             R"({{"bone_list":[["SPINE_CHEST","SPINE_NAVEL"]]{0}"frames":[{1}]{0}"joint_names":["{2}"]{0}"source_file":"generated by posebake"}})",
             next, fmt::join(frames, next), fmt::join(azure_joint_names(), "\",\"")) +
         "\n";
}

}  // namespace posebake::generator
