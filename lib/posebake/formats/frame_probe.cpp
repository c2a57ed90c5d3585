#include "posebake/formats/frame_probe.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/formats/frame_folder.hpp"

namespace posebake {
namespace {

/// So many files are tried, spread over the folder.
constexpr int kProbedFiles = 9;
/// From one frame to the next a body moves by less than this share of its size, and two people differ by
/// more.
constexpr float kSameBodyShare = 0.1F;

/// A short take may be a bare list of bodies, just as a frame's people are, but its bodies coincide.
bool is_one_body_moving(const std::vector<Body>& bodies) {
  int close = 0;
  for (std::size_t index = 1; index < bodies.size(); ++index) {
    Eigen::AlignedBox3f box;
    std::vector<float> steps;
    for (int joint = 0; joint < bodies[index].position.columns(); ++joint) {
      const Vec3& now = bodies[index].position(0, joint);
      const Vec3& before = bodies[index - 1].position(0, joint);
      if (!is_present(now) || !is_present(before)) continue;
      box.extend(now);
      steps.push_back((now - before).norm());
    }
    close += !steps.empty() && median(std::move(steps)) < kSameBodyShare * box.sizes().maxCoeff() ? 1 : 0;
  }
  return close >= 2 && 2 * close > size_of(bodies);
}

enum class Probed : std::uint8_t { Unknown, NoFrame, EmptyFrame, Frame };

/// Also gives the file's format, unless the result is Unknown or NoFrame.
std::pair<Probed, const InputFormat*> probe_file(const Input& folder, const FrameFile& frame) try {
  std::optional<Input> file = Input::of_frame(frame.path);
  if (!file) return {Probed::Unknown, nullptr};
  file->limit_size(kMaxFrameFileBytes);
  const InputFormat* format = recognised_format(*file);
  if (format == nullptr || !format->reads_folders) return {Probed::NoFrame, nullptr};
  Input alone(folder.path(), {{frame}});
  Notes notes;
  const Dump dump = format->read_joints(alone, {}, notes);
  if (dump.times.size() != 1 || is_one_body_moving(dump.bodies)) return {Probed::NoFrame, nullptr};
  return {dump.bodies.empty() ? Probed::EmptyFrame : Probed::Frame, format};
} catch (const Error&) {
  return {Probed::NoFrame, nullptr};
}

}  // namespace

const InputFormat* format_of_frames(const Input& folder) {
  const std::vector<FrameFile>& frames = folder.files().frames;
  const int count = std::min(kProbedFiles, size_of(frames));
  const InputFormat* found = nullptr;
  int lead = 0;  // Of the frames over the other files, since a frame may be damaged.
  for (int probe = 0; probe < count; ++probe) {
    const auto [kind, format] =
        probe_file(folder, frames[probe * (frames.size() - 1) / std::max(1, count - 1)]);
    if (kind != Probed::Unknown) lead += kind == Probed::NoFrame ? -1 : 1;
    // A frame without anybody looks the same in several formats.
    if (kind == Probed::Frame || found == nullptr) found = format;
  }
  return lead > 0 ? found : nullptr;
}

}  // namespace posebake
