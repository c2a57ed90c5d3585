#include "generator/face.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/random.hpp"
#include "posebake/core/mesh.hpp"
#include "posebake/face/gaze.hpp"
#include "posebake/face/names.hpp"
#include "posebake/face/sighting.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::generator {
namespace {

/// 1 within the span, and 0 from `ramp` frames outside it.
float held_during(Span span, int ramp, int frame) {
  const int outside = std::max({0, span.begin - frame, frame - span.end + 1});
  return std::max(0.0F, 1 - static_cast<float>(outside) / static_cast<float>(ramp));
}

}  // namespace

std::map<std::string, float> acted_weights(int frame) {
  const float blink = held_during(kActedBlink, 2, frame);
  const float glance = held_during(kActedGlance, 3, frame) * kActedGlanceAngle / kFullLook;
  return {{"eyeBlinkLeft", blink},
          {"eyeBlinkRight", blink + held_during(kActedWink, 3, frame)},
          {"jawOpen", 0.5F * held_during(kActedGape, 4, frame)},
          {"eyeLookOutLeft", glance},
          {"eyeLookInRight", glance}};
}

std::string mediapipe_scores(int frame, bool is_javascript) {
  Random random(frame + 1);
  std::map<std::string, float> weights = acted_weights(frame);
  std::vector<std::string> items;
  for (std::size_t index = 0; index < kArkitNames.size(); ++index) {
    const std::string name(index == 0 ? "_neutral" : kArkitNames[index - 1]);
    const float score = name.starts_with("eyeBlink") ? mix(0.2F, 0.7F, weights[name]) : weights[name];
    items.push_back(fmt::format(R"({{"index":{},"score":{:.3f},"{}":"{}"}})", index,
                                std::abs(score + 0.01F * random.normal()),
                                is_javascript ? "categoryName" : "category_name", name));
  }
  const std::string list = fmt::format("[{}]", fmt::join(items, ","));
  return is_javascript ? R"({"categories":)" + list + '}' : list;
}

std::string mediapipe_mesh(int frame, float yaw) {
  const std::map<std::string, float> weights = acted_weights(frame);
  // In centimetres, in the order of FaceMark.
  std::vector<Vec3> marks;
  const auto add_pair = [&](const Vec3& left, const Vec3& right) {
    marks.insert(marks.end(), {left, mirrored(right)});
  };
  const auto add_both = [&](const Vec3& left) { add_pair(left, left); };
  const auto lid = [&](const char* name) { return Vec3(3, mix(0.5F, -0.35F, weights.at(name)), 4); };
  const float glance = kFullLook * weights.at("eyeLookOutLeft") * 1.2F;
  add_both({4.4F, 0, 3.5F});
  add_both({1.6F, 0, 4});
  add_pair(lid("eyeBlinkLeft"), lid("eyeBlinkRight"));
  add_both({3, -0.4F, 4});
  add_pair({3 + glance, 0.1F, 4}, {3 - glance, 0.1F, 4});
  add_both({3, 2, 4.5F});
  add_both({2.4F, -6.5F, 4.3F});
  add_both({7.4F, -1.5F, -2});
  const float gape = 4.4F * weights.at("jawOpen");
  marks.insert(
      marks.end(),
      {{0, -6.5F, 5.3F}, {0, -6.5F - gape, 5.3F}, {0, 5.8F, 5}, {0, -4.5F, 5.5F}, {0, -11.5F - gape, 4.3F}});
  std::vector<std::string> points(kFaceMeshPointsWithIrises, "[0.5,0.2,0]");
  for (std::size_t mark = 0; mark < marks.size(); ++mark) {
    const Vec3 at = turn_about(Vec3::UnitY(), yaw) * marks[mark] / 200;
    points[kFaceMarkIndices[mark]] =
        fmt::format("[{:.5f},{:.5f},{:.5f}]", 0.5F + at.x(), 0.2F - at.y(), -at.z());
  }
  return fmt::format("[{}]", fmt::join(points, ","));
}

std::string live_link_csv(int frames) {
  std::string text = "Timecode,BlendShapeCount";
  for (const std::string_view name : kArkitNames)
    text += fmt::format(",{:c}{}", name[0] - 'a' + 'A', name.substr(1));
  text += ",HeadYaw,HeadPitch,HeadRoll\n";
  for (int frame = 0; frame < frames; ++frame) {
    std::map<std::string, float> weights = acted_weights(frame);
    text += fmt::format("13:05:{:02}:{:02}.125,55", frame / 30, 2 * (frame % 30));
    for (const std::string_view name : kArkitNames)
      text += fmt::format(",{:.2f}", weights[std::string(name)] + 0.01F);
    text += ",0,0,0\n";
  }
  return text;
}

Rig with_morphs(Rig figure, const std::vector<std::pair<std::string, int>>& sides) {
  Mesh mesh = *figure.mesh;
  for (const auto& [name, side] : sides) {
    figure.expressions.push_back({name, {{size_of(mesh.morph_targets)}}});
    MorphTarget& target = mesh.morph_targets.emplace_back(MorphTarget{name});
    for (int index = 0; index < size_of(mesh.vertices); ++index) {
      const Vertex& vertex = mesh.vertices[index];
      if (vertex.nodes[0] != figure.node_of[Bone::Head] ||
          (side != 0 && vertex.position.x() * static_cast<float>(side) < 0.01F))
        continue;
      target.vertices.push_back(index);
      target.offsets.emplace_back(0, -0.02F, 0);
    }
  }
  figure.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return figure;
}

}  // namespace posebake::generator
