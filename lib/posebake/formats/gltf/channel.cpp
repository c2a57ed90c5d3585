#include "posebake/formats/gltf/channel.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake {

GltfChannel::GltfChannel(const GltfDocument& file, const Json& animation, const Json& channel, int width)
    : node(gltf_int(gltf_part(channel, "target", "node"))),
      path(gltf_text(gltf_part(channel, "target", "path"))),
      width_(width) {
  const Json& samplers = gltf_list(animation, "samplers");
  const int index = gltf_int(channel, "sampler");
  if (index < 0 || index >= size_of(samplers)) fail("is not valid glTF: there is no sampler {}", index);
  const Json& sampler = samplers[index];
  const std::string interpolation = gltf_text(gltf_part(sampler, "interpolation"));
  is_cubic_ = interpolation == "CUBICSPLINE";
  is_stepped_ = interpolation == "STEP";
  times = file.read(gltf_int(sampler, "input"), 1);
  values_ = file.read(gltf_int(sampler, "output"), path == "weights" ? 1 : width);
  if (numbers() != times.cells().size() * width * (is_cubic_ ? 3 : 1) ||
      !std::ranges::is_sorted(times.cells()))
    fail("the times of the {} of node {} do not rise, or do not match the keys", path, node);
}

GltfChannel::Moment GltfChannel::moment_at(float time) const {
  const int after =
      static_cast<int>(std::ranges::upper_bound(times.cells(), time + 1e-5F) - times.cells().begin());
  if (after == 0 || after == times.rows() || is_stepped_) return {std::max(0, after - 1)};
  return {after - 1, std::max(0.0F, (time - times(after - 1, 0)) / (times(after, 0) - times(after - 1, 0)))};
}

float GltfChannel::value_at(Moment moment, int part) const {
  const auto [before, t] = moment;
  if (t == 0) return key(before, part);
  if (!is_cubic_) return mix(key(before, part), key(before + 1, part), t);
  const float span = times(before + 1, 0) - times(before, 0);
  return mix(key(before, part), key(before + 1, part), ease(0, 1, t)) +
         span * t * (1 - t) * ((1 - t) * key(before, part, 2) - t * key(before + 1, part, 0));
}

Vec3 GltfChannel::vector_at(float time) const {
  const Moment moment = moment_at(time);
  return {value_at(moment, 0), value_at(moment, 1), value_at(moment, 2)};
}

Quat GltfChannel::turn_at(float time) const {
  const auto turn = [&](Moment at) {
    return Quat(value_at(at, 3), value_at(at, 0), value_at(at, 1), value_at(at, 2));
  };
  const Moment moment = moment_at(time);
  if (is_cubic_ || moment.share == 0) return turn(moment).normalized();
  return slerp(turn({moment.before}), turn({moment.before + 1}), moment.share).normalized();
}

std::vector<float> GltfChannel::curve(int part, double fps, int frames) const {
  std::vector<float> values(frames);
  for (int frame = 0; frame < frames; ++frame)
    values[frame] = value_at(moment_at(static_cast<float>(frame / fps)), part);
  return values;
}

std::vector<float> GltfChannel::keys_of(int part) const {
  std::vector<float> values;
  for (std::size_t at = part; at < numbers(); at += width_) values.push_back(values_.cells()[at]);
  return values;
}

}  // namespace posebake
