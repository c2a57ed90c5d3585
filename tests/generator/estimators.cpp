#include "generator/estimators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <map>

#include "generator/tracker.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"

namespace posebake::generator {
namespace {

constexpr std::string_view kOpenPose25 =
    "Nose Neck RShoulder RElbow RWrist LShoulder LElbow LWrist Pelvis RHip RKnee RAnkle LHip LKnee LAnkle "
    "REye LEye REar LEar LToe LToe LHeel RToe RToe RHeel";

/// L and R stand for the sides, and "-" for a joint that the estimator leaves at zero.
std::string joints_of(const std::string& layout) {
  const std::string coco =
      "Nose LEye REye LEar REar LShoulder RShoulder LElbow RElbow LWrist RWrist LHip RHip LKnee RKnee LAnkle "
      "RAnkle";
  const std::string smpl =
      "Pelvis LHip RHip Spine LKnee RKnee Spine LAnkle RAnkle Chest LToe RToe Neck LClavicle RClavicle Head "
      "LShoulder RShoulder LElbow RElbow LWrist RWrist";
  const auto unused = [](int count) {
    std::string words;
    for (; count > 0; --count) words += " -";
    return words;
  };
  const std::string added = " Nose REye LEye REar LEar LToe LToe LHeel RToe RToe RHeel" + unused(10);
  return std::map<std::string, std::string>{
      {"h36m-16",
       "Pelvis RHip RKnee RAnkle LHip LKnee LAnkle Spine Neck Crown LShoulder LElbow LWrist RShoulder RElbow "
       "RWrist"},
      {"limbs-12", coco.substr(coco.find("LShoulder"))},
      {"coco-133", coco + " LToe LToe LHeel RToe RToe RHeel" + unused(110)},
      {"kinect-v1",
       "Pelvis Spine Neck Head LShoulder LElbow LWrist LHand RShoulder RElbow RWrist RHand LHip LKnee LAnkle "
       "LToe RHip RKnee RAnkle RToe"},
      {"zed-34",
       "Pelvis Spine Chest Neck LClavicle LShoulder LElbow LWrist LHand LHandTip LThumb RClavicle RShoulder "
       "RElbow RWrist RHand RHandTip RThumb LHip LKnee LAnkle LToe RHip RKnee RAnkle RToe Head Nose LEye "
       "LEar REye REar LHeel RHeel"},
      {"zed-38",
       "Pelvis - Spine Chest Neck Nose LEye REye LEar REar LClavicle RClavicle LShoulder RShoulder LElbow "
       "RElbow LWrist RWrist LHip RHip LKnee RKnee LAnkle RAnkle LToe RToe - - LHeel RHeel - - LIndex RIndex "
       "- - LPinky RPinky"},
      {"smpl-45", smpl + " LHand RHand" + added},
      {"smplh-52", smpl + unused(30)},
      {"smplh-73", smpl + unused(30) + added},
      {"smplx-55", smpl + unused(33)},
      {"smplx-76", smpl + unused(33) + added},
      {"spin-49", std::string(kOpenPose25) + unused(24)},
      {"h36m-17",
       "Pelvis RHip RKnee RAnkle LHip LKnee LAnkle Spine Neck Nose Crown LShoulder LElbow LWrist RShoulder "
       "RElbow RWrist"},
      {"h36m-32",
       "Pelvis RHip RKnee RAnkle - - LHip LKnee LAnkle - - - Spine Neck Nose Crown - LShoulder LElbow LWrist "
       "- - - - - RShoulder RElbow RWrist - - - -"},
      {"coco-17", coco},
      {"halpe-26", coco + " Crown Neck Pelvis LToe RToe LToe RToe LHeel RHeel"},
      {"openpose-18",
       "Nose Neck RShoulder RElbow RWrist LShoulder LElbow LWrist RHip RKnee RAnkle LHip LKnee LAnkle REye "
       "LEye REar LEar"},
      {"openpose-25", std::string(kOpenPose25)},
      {"mediapipe-33",
       "Nose LEye LEye LEye REye REye REye LEar REar Nose Nose LShoulder RShoulder LElbow RElbow LWrist "
       "RWrist LPinky RPinky LIndex RIndex "
       "LThumb RThumb LHip RHip LKnee RKnee LAnkle RAnkle LHeel RHeel LToe RToe"},
      {"smpl-22", smpl},
      {"smpl-24", smpl + " LHand RHand"}}
      .at(layout);
}

}  // namespace

Grid<Vec3> estimated(const Motion& motion, const std::string& layout, const Space& space) {
  const std::string names = joints_of(layout);
  const auto words = split(names, ' ');
  Grid<Vec3> joints(motion.frames(), size_of(words), Vec3::Zero());
  for (int joint = 0; joint < size_of(words); ++joint) {
    const std::string word(words[joint]);
    if (word == "-") continue;
    const PointTracks one = track(motion, {point_named(word[0] == 'L'   ? "Left" + word.substr(1)
                                                       : word[0] == 'R' ? "Right" + word.substr(1)
                                                                        : word)
                                               .value()});
    for (int frame = 0; frame < motion.frames(); ++frame)
      joints(frame, joint) = SpaceMap(space).from_ours(one.position(frame, 0));
  }
  return joints;
}

std::string npy(const std::vector<int>& shape, const std::function<double(const std::vector<int>&)>& value,
                const NumpyStyle& style) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}\n",
                                         style.type, style.fortran_order ? "True" : "False",
                                         fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  ByteWriter out{std::string("\x93NUMPY\x01\0", 8)};
  out.put(static_cast<std::uint16_t>(header.size()));
  out.bytes += header;
  std::vector<int> index(shape.size());
  for (bool more = true; more;) {
    const int bytes = style.type[2] - '0';
    if (bytes == 1) out.put(static_cast<std::uint8_t>(value(index)));
    if (bytes == 2) out.put(Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(value(index))));
    if (bytes == 4) out.put(static_cast<float>(value(index)));
    if (bytes == 8) out.put(value(index));
    if (style.type[0] == '>') std::reverse(out.bytes.end() - bytes, out.bytes.end());
    more = false;
    for (int step = 0; step < size_of(shape) && !more; ++step) {
      const int axis = style.fortran_order ? step : size_of(shape) - 1 - step;
      more = (index[axis] = (index[axis] + 1) % shape[axis]) != 0;
    }
  }
  return out.bytes;
}

std::string npy(const Grid<Vec3>& joints, const NumpyStyle& style) {
  return npy(
      {joints.rows(), joints.columns(), 3},
      [&](const std::vector<int>& at) { return joints(at[0], at[1])[at[2]]; }, style);
}

std::string npz(const std::vector<std::pair<std::string, std::string>>& members, bool deflated) {
  ByteWriter body;
  ByteWriter directory;
  for (const auto& [name, bytes] : members) {
    const auto* source = reinterpret_cast<const Bytef*>(bytes.data());
    uLongf size = compressBound(bytes.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, source, bytes.size());
    packed = deflated ? packed.substr(2, size - 6) : bytes;  // Without zlib's own header and checksum.

    ByteWriter shared;
    for (const int word : {20, 0, deflated ? 8 : 0, 0, 0}) shared.put(static_cast<std::uint16_t>(word));
    for (const std::size_t word :
         {std::size_t{crc32_z(0, source, bytes.size())}, packed.size(), bytes.size(), name.size()})
      shared.put(static_cast<std::uint32_t>(word));
    directory.put_padded("PK\x01\x02\x14", 6);
    directory.put_padded(shared.bytes, shared.bytes.size() + 10);
    directory.put(size_of(body.bytes));
    directory.bytes += name;
    body.bytes.append("PK\x03\x04").append(shared.bytes).append(name).append(packed);
  }
  const int start = size_of(body.bytes);
  body.bytes += directory.bytes;
  body.put_padded("PK\x05\x06", 8);
  for (const int word : {size_of(members) * 0x10001, size_of(directory.bytes), start}) body.put(word);
  body.put_padded("", 2);
  return body.bytes;
}

std::string trc(const Motion& motion) {
  const Grid<Vec3> joints = estimated(motion, "openpose-25", {.metres_per_unit = 0.001F});
  std::string text = fmt::format(
      "PathFileType\t4\t(X/Y/"
      "Z)\ttake.trc\nDataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\n{0}\t{0}\t{1}\t25\tmm\nFrame#"
      "\tTime\t{2}\t\t\n\t\tX1\tY1\tZ1\n\n",
      motion.fps, motion.frames(), fmt::join(split(kOpenPose25, ' '), "\t\t\t"));
  for (int frame = 0; frame < motion.frames(); ++frame) {
    text += fmt::format("{}\t{:.3f}", frame + 1, frame / motion.fps);
    for (const Vec3& p : joints.row(frame))
      text += fmt::format("\t{:.2f}\t{:.2f}\t{:.2f}", p.x(), p.y(), p.z());
    text += '\n';
  }
  return text;
}

std::string mmpose_json(const std::vector<Motion>& people) {
  std::vector<Grid<Vec3>> joints;
  joints.reserve(people.size());
  for (const Motion& motion : people)
    joints.push_back(estimated(motion, "h36m-17", {Axis::PosZ, Axis::NegY, Handedness::Left}));
  std::vector<std::string> frames;
  for (int frame = 0; frame < people.front().frames(); ++frame) {
    std::vector<std::string> instances;
    for (int slot = 0; slot < size_of(people); ++slot) {
      std::vector<std::string> points;
      for (const Vec3& p : joints[(slot + frame) % people.size()].row(frame))
        points.push_back(fmt::format("[{:.5f}, {:.5f}, {:.5f}]", p.x(), p.y(), p.z()));
      instances.push_back(fmt::format(R"({{"keypoints": [{}], "keypoint_scores": [{}]}})",
                                      fmt::join(points, ", "), fmt::join(std::vector(17, 1), ", ")));
    }
    frames.push_back(
        fmt::format(R"({{"frame_id": {}, "instances": [{}]}})", frame, fmt::join(instances, ", ")));
  }
  return fmt::format("[{}]\n", fmt::join(frames, ",\n"));
}

}  // namespace posebake::generator
