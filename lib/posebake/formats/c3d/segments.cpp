#include "posebake/formats/c3d/segments.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/names.hpp"

namespace posebake {
namespace {

/// A segment starts at its joint. In the anatomical pose its X points right, its Y ahead and its Z up.
struct SegmentSite {
  Point point;                    ///< On the left.
  const char* segment;            ///< As name_key gives it, without the side.
  std::array<float, 3> offset{};  ///< In metres.
};

constexpr std::array<SegmentSite, 13> kSegmentSites{{{Point::Neck, "torso"},
                                                     {Point::Head, "head"},
                                                     {Point::Nose, "head", {0, 0.1F, 0}},
                                                     {Point::LeftShoulder, "uarm"},
                                                     {Point::LeftElbow, "larm"},
                                                     {Point::LeftWrist, "hand"},
                                                     {Point::LeftHand, "hand", {0, 0, -0.08F}},
                                                     {Point::LeftThumb, "hand", {-0.035F, 0, 0}},
                                                     {Point::LeftHip, "thigh"},
                                                     {Point::LeftKnee, "shank"},
                                                     {Point::LeftAnkle, "foot"},
                                                     {Point::LeftHeel, "foot", {0, -0.06F, -0.05F}},
                                                     {Point::LeftToe, "toes"}}};

/// A segment and a place in its axes, in the file's unit. The segment is negative where the file lacks it.
using SegmentPoint = std::pair<int, Vec3>;

std::vector<SegmentPoint> points_on_segments(const std::vector<std::string>& labels, float metres_per_unit) {
  std::vector<std::string> keys;
  keys.reserve(labels.size());
  for (const std::string& label : labels) keys.push_back(name_key(label.substr(0, label.rfind("_4X4"))));
  std::vector<SegmentPoint> points;
  for (const LayoutJoint& joint : load_layout("markers").joints) {
    const Point point = joint.point.value_or(Point::Neck);
    const SegmentSite& site = *std::ranges::find(kSegmentSites, on(Side::Left, point), &SegmentSite::point);
    const std::optional<Side> side = side_of(point);
    const auto key = std::ranges::find(keys, std::string(!side                ? ""
                                                         : side == Side::Left ? "<"
                                                                              : ">") +
                                                 site.segment);
    if (key == keys.end() && (site.point == Point::LeftHip || site.point == Point::LeftShoulder))
      fail("holds the rotations of {}, such as {}, but not those of a body as Theia3D names them",
           counted(size_of(labels), "segment"), quote(labels.back()));
    const Vec3 offset(side == Side::Right ? -site.offset[0] : site.offset[0], site.offset[1], site.offset[2]);
    points.emplace_back(key == keys.end() ? -1 : static_cast<int>(key - keys.begin()),
                        offset / metres_per_unit);
  }
  return points;
}

}  // namespace

void read_c3d_segments(C3dNumbers in, double frames, C3dParameters& parameters, Dump& dump, Notes& notes) {
  constexpr std::size_t kSegmentBytes = 17 * sizeof(float);  // A matrix by columns, and a residual.
  const auto number = [&](const char* key, int fallback) {
    return parameters[key].numbers.empty() ? fallback : nearest_int(parameters[key].numbers[0]);
  };
  const std::vector<std::string>& labels = parameters["rotation:labels"].texts;
  const int first_block = number("rotation:data_start", 0);
  if (first_block < 1 || number("rotation:used", size_of(labels)) != size_of(labels))
    fail("holds rotations, but does not say where they are, or does not name each");
  const std::vector<SegmentPoint> points =
      points_on_segments(labels, dump.space.metres_per_unit.value_or(0.001F));
  const int samples_in_frame = std::max(1, number("rotation:ratio", 1));
  dump.fps *= samples_in_frame;
  dump.layout = "markers";
  in.skip((first_block - 1) * kC3dBlockBytes);
  std::vector<Eigen::Matrix4f> segments(labels.size());
  for (int frame = 0; frame < frames * samples_in_frame; ++frame) {
    if (in.left() < segments.size() * kSegmentBytes) {
      notes.push_back(fewer_c3d_frames(frames * samples_in_frame, frame));
      break;
    }
    for (Eigen::Matrix4f& matrix : segments) {
      for (float& cell : matrix.reshaped()) cell = in.real();
      if (in.real() < 0) matrix.setZero();
    }
    Sighting sighting;
    for (const auto& [segment, offset] : points)
      sighting.position.push_back(segment < 0 ? Vec3::Zero()
                                              : Vec3(Eigen::Affine3f(segments[segment]) * offset));
    dump.begin_frame();
    dump.add("1", sighting);
  }
  notes.push_back(
      {"read", "markers", fmt::format("joint centres from {}", counted(size_of(labels), "segment"))});
}

Note fewer_c3d_frames(double stated, int held) {
  return warning("read", "cut_short", fmt::format("it says {} frames, and holds {}", stated, held));
}

}  // namespace posebake
