#include "posebake/formats/mmd/vmd_face.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/mmd/morphs.hpp"
#include "posebake/formats/mmd/vmd_thinning.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr std::size_t kMorphKeyBytes = 23;
constexpr std::size_t kMorphKeyLimit = 20'000;
/// The most that reducing the keys changes a weight. It doubles up to the second while there are too many.
constexpr float kMorphError = 0.01F;
constexpr float kMostMorphError = 0.04F;
/// It finds the keys of a curve that was made of keys again.
constexpr float kExactKeyError = 1e-4F;
constexpr float kGazeKeyError = radians(0.3F);

/// The frames between which straight lines stay within `error` of the curve, on each of its axes.
template <int Axes, class Value>
std::vector<int> corner_frames(int frames, float error, const Value& value) {
  using Slopes = Eigen::Array<float, Axes, 1>;
  std::vector<int> corners{0};
  Slopes least = Slopes::Constant(-kMaxCoordinate);
  Slopes most = -least;
  for (int frame = 1; frame < frames; ++frame) {
    const auto slope = [&](float shift) -> Slopes {
      return (Slopes(value(frame)) - Slopes(value(corners.back())) + shift) /
             static_cast<float>(frame - corners.back());
    };
    if ((slope(0) < least).any() || (slope(0) > most).any()) {
      corners.push_back(frame - 1);
      std::tie(least, most) = std::pair(slope(-error), slope(error));
    }
    least = least.max(slope(-error));
    most = most.min(slope(error));
  }
  if (frames > 1) corners.push_back(frames - 1);
  return corners;
}

std::vector<int> sparse_gaze_frames(const std::vector<Vec3>& turns, double fps, float per_second) {
  return thin_out(std::vector<bool>(turns.size()), fps, per_second, [&](int from, int to) {
    float error = 0;
    for (int frame = from + 1; frame < to; ++frame) {
      const float share = static_cast<float>(frame - from) / static_cast<float>(to - from);
      error += (mix(turns[from], turns[to], share) - turns[frame]).squaredNorm();
    }
    return error;
  });
}

bool reduces_face(const WriteJob& job) { return job.options.keys.enabled && job.options.keys.error_mm > 0; }

/// A name that ends within a character gets one that starts with that byte, so that it is cut alike again.
std::string completed_name(const std::string& bytes, const Rig& model) {
  for (const Expression& expression : model.expressions) {
    if (vmd_name(expression.name) == bytes) return expression.name;
  }
  for (const char* ending : {"", "\x9F", "@"}) {
    if (auto name = from_cp932(bytes + ending)) return std::move(*name);
  }
  return mmd_text(bytes);
}

}  // namespace

VmdMorphKeys read_morph_keys(ByteReader& in) {
  VmdMorphKeys keys;
  for (std::size_t count = in.left() < 4 ? 0 : in.count(kMorphKeyBytes); count > 0; --count) {
    const std::string_view bytes = in.take(kVmdNameBytes);
    const std::string name(bytes.substr(0, bytes.find('\0')));
    const auto frame = static_cast<int>(std::min(in.get<std::uint32_t>(), 1U << 30U));
    const auto weight = in.get<float>();
    if (!(std::abs(weight) < kMaxCoordinate))
      fail("frame {}: the key of the morph {} is not a number", frame, quote(mmd_text(name)));
    keys[name][frame] = weight;
  }
  std::erase_if(keys, [](const auto& morph) {
    return std::ranges::all_of(morph.second, [](const auto& key) { return key.second == 0; });
  });
  return keys;
}

int frames_keyed(const VmdMorphKeys& keys) {
  int frames = 0;
  for (const auto& [name, own] : keys) frames = std::max(frames, own.rbegin()->first + 1);
  return frames;
}

std::vector<FaceChannel> morph_channels(const VmdMorphKeys& keys, int frames, const Rig& model) {
  check_face_size(keys.size(), frames);
  std::vector<FaceChannel> channels;
  for (const auto& [name, own] : keys) {
    std::vector<float> weights(frames, own.rbegin()->second);
    std::pair<int, float> before{0, own.begin()->second};
    for (const auto& [end, weight] : own) {
      for (int frame = before.first; frame < std::min(end, frames); ++frame) {
        weights[frame] =
            mix(before.second, weight,
                static_cast<float>(frame - before.first) / static_cast<float>(end - before.first));
      }
      before = {end, weight};
    }
    channels.push_back({completed_name(name, model), std::move(weights)});
  }
  return channels;
}

std::vector<std::pair<std::string, VmdKey>> eye_keys(const WriteJob& job) {
  if (job.motion.gaze.empty()) return {};
  const Rig& rig = *job.rig;
  const float share = share_of_both_eyes(rig);
  std::vector<std::string> names;
  for (const int node : share != 0 ? std::vector{rig.find(kMmdBothEyes)}
                                   : std::vector(rig.eyes.node.begin(), rig.eyes.node.end())) {
    if (node != kNoNode) names.push_back(vmd_name(rig.nodes[node].name));
  }
  std::vector<Vec3> turns;
  for (const Quat& gaze : job.motion.gaze) {
    const Vec3 turn =
        rig.to_t_pose[Bone::Head].conjugate() * rotation_vector(gaze) / (share != 0 ? share : 1);
    // Past half a turn the eyes would look the other way.
    turns.emplace_back(turn / std::max(1.0F, turn.norm() / (0.9F * kPi)));
  }
  const float error = reduces_face(job) ? kGazeKeyError / (share != 0 ? std::abs(share) : 1) : kExactKeyError;
  const bool is_keyed = job.motion.face_format == "vmd";
  std::vector<int> frames =
      corner_frames<3>(size_of(turns), is_keyed ? std::min(error, kGazeKeyError) : error,
                       [&](int at) { return turns[at].array(); });
  if (const KeyOptions& options = job.options.keys;
      options.enabled && options.per_second > 0 &&
      size_of(frames) > keys_allowed(size_of(turns), job.motion.fps, options.per_second))
    frames = sparse_gaze_frames(turns, job.motion.fps, options.per_second);
  std::vector<std::pair<std::string, VmdKey>> keys;
  for (const int frame : frames) {
    for (const std::string& name : names)
      keys.emplace_back(name, VmdKey{.turn = from_rotation_vector(turns[frame]), .frame = frame});
  }
  return keys;
}

void put_morph_keys(const WriteJob& job, ByteWriter& out) {
  const Motion& motion = job.motion;
  std::vector<std::vector<int>> frames(motion.expression.count());
  std::size_t count = 0;
  const auto reduce = [&](float error) {
    count = 0;
    for (int channel = 0; channel < size_of(frames); ++channel) {
      const std::vector<float>& weights = motion.expression[channel];
      frames[channel] = corner_frames<1>(motion.frames(), error, [&](int at) { return weights[at]; });
      count += frames[channel].size();
    }
  };
  const bool keeps_keys = !reduces_face(job) || motion.face_format == "vmd";
  reduce(keeps_keys ? kExactKeyError : kMorphError);
  if (keeps_keys && reduces_face(job) && count > kMorphKeyLimit) reduce(kMorphError);
  for (float error = kMorphError; reduces_face(job) && count > kMorphKeyLimit && error < kMostMorphError;)
    reduce(error *= 2);

  out.put(static_cast<std::uint32_t>(count));
  for (int channel = 0; channel < size_of(frames); ++channel) {
    const std::string name = vmd_name(motion.expression_names[channel]);
    for (const int frame : frames[channel]) {
      out.put_padded(name, kVmdNameBytes);
      out.put(static_cast<std::uint32_t>(frame));
      out.put(motion.expression(frame, channel));
    }
  }
  const auto number = static_cast<int>(count);
  if (count > 0) job.notes.push_back({"keys", "morph_keys", counted(number, "morph key"), number});
  if (count <= kMorphKeyLimit) return;
  job.notes.push_back(
      warning("keys", "morph_key_limit",
              fmt::format("the VMD has {} morph keys, and MMD loads about {}; split the take with --frames",
                          count, kMorphKeyLimit)));
}

}  // namespace posebake
