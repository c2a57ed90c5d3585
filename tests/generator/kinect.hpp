// A motion as a Kinect and its recorders would save it.
#pragma once

#include <string>
#include <vector>

#include "posebake/core/motion.hpp"

namespace posebake::generator {

/// One body in one frame, in the camera's own axes, unit and joint order.
struct KinectBody {
  std::string id = "1";
  std::vector<Vec3> position;
  std::vector<Quat> orientation;
  std::vector<int> level;  ///< 0 not seen, 1 inferred, 2 tracked.
};

struct KinectFrame {
  long microseconds = 0;
  std::vector<KinectBody> bodies;
};

using KinectTake = std::vector<KinectFrame>;

/// The camera stands 3 m in front of the origin and 1 m up, and looks down by `pitch_deg`.
struct Camera {
  float pitch_deg = 0;
  float shake = 0;  ///< Metres; the orientations get a hundred times as many degrees.
  unsigned seed = 1;
};

/// 32 joints in millimetres, with Y down. The fingers bend by `curl_deg` at the palm.
KinectTake azure_take(const Motion& motion, const Camera& camera = {}, float curl_deg = 0);
/// 25 joints in metres, with Y up, and no orientations.
KinectTake kinect_v2_take(const Motion& motion, const Camera& camera = {});

const std::vector<std::string>& azure_joint_names();
const std::vector<std::string>& kinect_v2_joint_names();

/// As Microsoft's offline_processor writes it. Levels are written only `with_confidence`.
std::string azure_json(const KinectTake& take, bool with_confidence = false,
                       const std::string& line_break = "\n");

}  // namespace posebake::generator
