#include "posebake/api/clip_state.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/io/read_log.hpp"
#include "posebake/pipeline/cast.hpp"
#include "posebake/pipeline/convert.hpp"
#include "posebake/pipeline/edits.hpp"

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
    hold_ends(take);
    Notes notes = baked.notes;
    notes.insert(notes.end(), take.notes.begin(), take.notes.end());
    clips.push_back(
        ClipState::wrapped({comparable(std::move(take.motion), baked.source), take.person, std::move(notes),
                            input.empty() ? input : fs::absolute(input), scene, clips.size(), take.seen}));
  }
  return clips;
}

Notes write_clips(const std::vector<Clip>& clips, const OutputFormat& format, const Settings& settings,
                  Sink& out) {
  if (clips.empty()) fail("there is no clip to write");
  const std::shared_ptr<const std::vector<Take>>& scene = ClipState::of(clips.front()).scene;
  const std::optional<Rig> first = avatar_of(settings);
  const std::vector<Take> alone(1);
  const Casting casting(scene ? *scene : alone, settings, first);
  const std::vector<Staging> stagings = casting.stagings(format);
  std::vector<SceneMember> members;
  for (const Clip& clip : clips) {
    const ClipState& state = ClipState::of(clip);
    if (clips.size() > 1 && (!scene || state.scene != scene))
      fail("the clips of a scene must come from one run_everyone");
    members.push_back(
        {state.content.motion, state.person, casting.avatar(state.place), stagings[state.place]});
  }
  posebake::write_scene(members, format, settings, out);
  Notes notes;
  for (const SceneMember& member : members)
    notes.insert(notes.end(), member.notes.begin(), member.notes.end());
  return notes;
}

Baked baked_of(const Clip& clip) {
  const ClipState& state = ClipState::of(clip);
  Baked baked{{.lacking = state.content.lacking}, state.notes};
  Take& take = baked.takes.emplace_back(state.person, state.content.motion);
  take.seen = state.seen;
  return baked;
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

Clip Pipeline::join(const std::vector<Clip>& clips) const {
  const ThreadBudget threads(state_->threads);
  std::vector<Baked> pieces(clips.size());
  std::ranges::transform(clips, pieces.begin(), baked_of);
  return clips_of(joined_takes(std::move(pieces), state_->settings)).front();
}

Clip Pipeline::edit(const Clip& clip) const {
  const ThreadBudget threads(state_->threads);
  Baked baked = baked_of(clip);
  apply_edits(baked, state_->settings);
  return clips_of(std::move(baked), ClipState::of(clip).input).front();
}

std::vector<Remark> Pipeline::write(const Clip& clip, const fs::path& file) const {
  return write_scene({clip}, file);
}

std::vector<Remark> Pipeline::write_scene(const std::vector<Clip>& clips, const fs::path& file) const {
  const ThreadBudget threads(state_->threads);
  const Settings& settings = state_->settings;
  const OutputFormat& format = format_for_output(file);
  std::vector<fs::path> inputs = files_of(settings);
  for (const Clip& clip : clips) {
    if (!ClipState::of(clip).input.empty()) inputs.push_back(ClipState::of(clip).input);
  }
  protect_inputs(file, inputs);

  const ReadLog avatar_files;
  OutputFile out(file);
  const Notes notes = blaming(to_utf8(file), [&] { return write_clips(clips, format, settings, out); });
  out.commit();
  return remarks_of(notes);
}

std::string Pipeline::encode(const Clip& clip, std::string_view format) const {
  const ThreadBudget threads(state_->threads);
  StringSink out;
  write_clips({clip}, output_format(format), state_->settings, out);
  return std::move(out.bytes);
}

}  // namespace posebake
