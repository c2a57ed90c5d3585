#include "posebake/api/clip_state.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/pipeline/cast.hpp"
#include "posebake/pipeline/convert.hpp"

namespace posebake {

struct Pipeline::State {
  Settings settings;
  int threads = 1;
};

namespace {

namespace fs = std::filesystem;

std::vector<Clip> clips_of(Baked baked, const fs::path& input = {}) {
  std::vector<Clip> clips;
  const auto scene =
      baked.takes.size() > 1 ? std::make_shared<const std::vector<Take>>(baked.takes) : nullptr;
  for (Take& take : baked.takes) {
    Notes notes = baked.notes;
    notes.insert(notes.end(), take.notes.begin(), take.notes.end());
    clips.push_back(
        ClipState::wrapped({comparable(std::move(take.motion), baked.source), take.person, std::move(notes),
                            input.empty() ? input : fs::absolute(input), scene, clips.size()}));
  }
  return clips;
}

Notes write_clip(const ClipState& clip, const OutputFormat& format, const Settings& settings, Sink& out) {
  const std::optional<Rig> first = avatar_of(settings);
  const std::vector<Take> alone(1);
  const Casting casting(clip.scene ? *clip.scene : alone, settings, first);
  Notes notes;
  write_motion(clip.content.motion, format, settings, casting.avatar(clip.place), out, notes,
               casting.stagings(format)[clip.place]);
  return notes;
}

Clip only_clip(Input& input, const Settings& settings) {
  if (settings.person == "all") fail("input.person is \"all\", which gives several clips; use run_everyone");
  return clips_of(bake(input, settings), input.path()).front();
}

/// Returns the number of frames.
std::size_t check_sizes(const TrackedPoints& points) {
  if (points.joint_count < 1) fail("joint_count is {}", points.joint_count);
  const auto joints = static_cast<std::size_t>(points.joint_count);
  const std::size_t frames = points.xyz.size() / (3 * joints);
  if (frames == 0 || points.xyz.size() != 3 * joints * frames)
    fail("xyz has {} numbers, and each frame needs {}", points.xyz.size(), 3 * joints);
  const auto check = [](const char* name, std::size_t size, std::size_t wanted) {
    if (size != 0 && size != wanted) fail("{} has {} entries, and needs {} or none", name, size, wanted);
  };
  check("joint_names", points.joint_names.size(), joints);
  check("confidence", points.confidence.size(), joints * frames);
  check("times_s", points.times_s.size(), frames);
  if (points.times_s.empty() && !is_rate(points.fps))
    fail("fps must be from {} to {}, not {}", kMinFps, kMaxFps, points.fps);
  return frames;
}

Dump dump_of(const TrackedPoints& points) {
  const std::size_t frames = check_sizes(points);
  Dump dump;
  dump.joint_names = points.joint_names;
  dump.seconds_per_time = 1;
  dump.fps = points.times_s.empty() ? points.fps : 0;
  Sighting sighting;
  for (std::size_t frame = 0, at = 0; frame < frames; ++frame) {
    sighting.clear();
    for (int joint = 0; joint < points.joint_count; ++joint, ++at) {
      sighting.position.emplace_back(&points.xyz[3 * at]);
      if (!points.confidence.empty()) sighting.confidence.push_back(points.confidence[at]);
    }
    dump.begin_frame(points.times_s.empty() ? kNoTime : points.times_s[frame]);
    dump.add("1", sighting);
  }
  return dump;
}

}  // namespace

Pipeline::Pipeline(std::string_view preset_name)
    : state_(std::make_shared<const State>(State{preset(preset_name)})) {}

Pipeline& Pipeline::set(std::string_view key, std::string_view value) {
  auto changed = std::make_shared<State>(*state_);
  apply_setting(changed->settings, key, value);
  state_ = std::move(changed);
  return *this;
}

Pipeline& Pipeline::load(const fs::path& file) {
  auto changed = std::make_shared<State>(*state_);
  apply_pipeline_file(changed->settings, file);
  state_ = std::move(changed);
  return *this;
}

Pipeline& Pipeline::use_threads(int count) {
  if (count < 0 || count > kMaxThreads) fail("threads must be from 0 to {}, not {}", kMaxThreads, count);
  state_ = std::make_shared<const State>(State{state_->settings, count});
  return *this;
}

std::string Pipeline::json() const { return pipeline_json(state_->settings); }

Clip Pipeline::run(const fs::path& file) const {
  const ThreadBudget threads(state_->threads);
  Input input(file);
  return only_clip(input, state_->settings);
}

Clip Pipeline::run_bytes(std::string_view bytes, const std::string& name) const {
  const ThreadBudget threads(state_->threads);
  Input input(name, bytes);
  return only_clip(input, state_->settings);
}

Clip Pipeline::run(const TrackedPoints& points) const {
  const ThreadBudget threads(state_->threads);
  return blaming("the tracked points",
                 [&] { return clips_of(bake(dump_of(points), state_->settings)).front(); });
}

std::vector<Clip> Pipeline::run_everyone(const fs::path& file) const {
  const ThreadBudget threads(state_->threads);
  Settings settings = state_->settings;
  settings.person = "all";
  Input input(file);
  return clips_of(bake(input, settings), input.path());
}

Clip Pipeline::read(const fs::path& file) const {
  const ThreadBudget threads(state_->threads);
  Settings as_it_stands = preset("auto");
  as_it_stands.read = state_->settings.read;
  as_it_stands.floor.enabled = false;
  Input input(file);
  if (input_format(input, as_it_stands.read).read_motion == nullptr)
    fail_at(input.at(), "holds joints, not a motion; use run");
  return only_clip(input, as_it_stands);
}

std::vector<Remark> Pipeline::write(const Clip& clip, const fs::path& file) const {
  const ThreadBudget threads(state_->threads);
  const Settings& settings = state_->settings;
  const OutputFormat& format = format_for_output(file);
  std::vector<fs::path> inputs = files_of(settings);
  if (!ClipState::of(clip).input.empty()) inputs.push_back(ClipState::of(clip).input);
  protect_inputs(file, inputs);

  OutputFile out(file);
  const Notes notes =
      blaming(to_utf8(file), [&] { return write_clip(ClipState::of(clip), format, settings, out); });
  out.commit();
  return remarks_of(notes);
}

std::string Pipeline::encode(const Clip& clip, std::string_view format) const {
  const ThreadBudget threads(state_->threads);
  StringSink out;
  write_clip(ClipState::of(clip), output_format(format), state_->settings, out);
  return std::move(out.bytes);
}

}  // namespace posebake
