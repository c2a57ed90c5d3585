#include "generator/markers.hpp"

#include "posebake/formats/io/binary.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::generator {
namespace {

/// On the left, in metres from the bone's joint.
struct Site {
  const char* label;
  Bone bone;
  std::array<float, 3> offset;
};

constexpr std::array<Site, 13> kSites{{{"ASI", Bone::LeftUpperLeg, {0.035F, 0.09F, 0.05F}},
                                       {"PSI", Bone::LeftUpperLeg, {-0.055F, 0.09F, -0.12F}},
                                       {"KNE", Bone::LeftLowerLeg, {0.06F, 0, 0}},
                                       {"ANK", Bone::LeftFoot, {0.045F, 0, 0}},
                                       {"HEE", Bone::LeftFoot, {0, -0.04F, -0.06F}},
                                       {"TOE", Bone::LeftFoot, {0, -0.04F, 0.13F}},
                                       {"SHO", Bone::LeftUpperArm, {0, 0.06F, 0}},
                                       {"ELB", Bone::LeftLowerArm, {0, 0.04F, 0}},
                                       {"WRA", Bone::LeftHand, {0, 0, 0.035F}},
                                       {"WRB", Bone::LeftHand, {0, 0, -0.035F}},
                                       {"FIN", Bone::LeftHand, {0.08F, 0, 0}},
                                       {"FHD", Bone::Head, {0.06F, 0.09F, 0.08F}},
                                       {"BHD", Bone::Head, {0.06F, 0.09F, -0.08F}}}};

class C3dWriter : public ByteWriter {
 public:
  explicit C3dWriter(int processor) : processor_(processor) {}

  void word(int value) {
    put(static_cast<std::uint16_t>(value));
    if (processor_ == 86) std::reverse(bytes.end() - 2, bytes.end());
  }
  void real(float value) {
    put(processor_ == 85 ? 4 * value : value);
    if (processor_ == 85) std::rotate(bytes.end() - 4, bytes.end() - 2, bytes.end());
    if (processor_ == 86) std::reverse(bytes.end() - 4, bytes.end());
  }
  void record(int group, std::string_view name, const std::string& body) {
    bytes.append({static_cast<char>(name.size()), static_cast<char>(group)}).append(name);
    word(size_of(body) + 3);
    bytes.append(body) += '\0';
  }
  void texts(std::string_view name, const std::vector<std::string>& values) {
    constexpr char kWidth = 16;
    std::string body{'\xFF', 2, kWidth, static_cast<char>(values.size())};
    for (const std::string& value : values) body += value + std::string(kWidth - value.size(), ' ');
    record(1, name, body);
  }

 private:
  int processor_;
};

}  // namespace

Markers plug_in_gait(const Motion& motion, const std::string& prefix) {
  Markers markers{{}, {motion.frames(), 2 * size_of(kSites), Vec3::Zero()}};
  for (const Side side : kSides) {
    for (const Site& site : kSites) {
      const Bone bone = on(side, site.bone);
      // The pelvis's and the shoulder's markers do not turn with the limb.
      const bool is_on_trunk = site.bone == Bone::LeftUpperLeg || site.bone == Bone::LeftUpperArm;
      const Vec3 offset = side == Side::Left ? Vec3(site.offset.data()) : mirrored(Vec3(site.offset.data()));
      for (int frame = 0; frame < motion.frames(); ++frame) {
        const WorldPose pose = body_pose(motion, frame);
        const Vec3 place = pose.position[bone] + pose.rotation[is_on_trunk ? parent_of(bone) : bone] * offset;
        markers.places(frame, size_of(markers.labels)) = 1000 * Vec3(place.x(), -place.z(), place.y());
      }
      markers.labels.push_back(prefix + (side == Side::Left ? "L" : "R") + site.label);
    }
  }
  return markers;
}

std::string c3d(const Markers& markers, double fps, const C3dStyle& style) {
  constexpr int kBlock = 512;
  constexpr int kDataBlock = 6;
  constexpr float kScale = 0.25F;
  std::vector<std::string> labels = markers.labels;
  labels.emplace_back("LKneeAngles");
  C3dWriter out(style.processor);
  out.bytes = {2, 0x50};
  for (const int value : {size_of(labels), 2, 1, markers.places.rows(), 0}) out.word(value);
  out.real(style.has_floats ? -kScale : kScale);
  for (const int value : {kDataBlock, 1}) out.word(value);
  out.real(static_cast<float>(fps));
  out.bytes.resize(kBlock);
  out.bytes += {1, 0x50, kDataBlock - 2, static_cast<char>(style.processor)};
  out.record(-1, "POINT", "");
  out.texts("LABELS", labels);
  out.texts("ANGLES", {labels.back()});
  out.texts("UNITS", {"mm"});
  out.bytes.resize(std::size_t{kDataBlock - 1} * kBlock);
  const auto number = [&](float value) {
    style.has_floats ? out.real(value) : out.word(nearest_int(value / kScale));
  };
  for (int frame = 0; frame < markers.places.rows(); ++frame) {
    for (const Vec3& place : markers.places.row(frame)) {
      for (const float part : place) number(place.allFinite() ? part : 77);
      number(place.allFinite() ? 0 : -1);
    }
    for (const float value : {40.0F, 2.0F, 3.0F, 0.0F, 5.0F, 6.0F}) number(value);
  }
  return out.bytes;
}

}  // namespace posebake::generator
