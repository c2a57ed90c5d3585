#include "posebake/api/clip_state.hpp"
#include "posebake/api/footage.hpp"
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

std::vector<Clip> clips_of(Baked baked, const std::vector<fs::path>& inputs = {}) {
  std::vector<Clip> clips;
  const auto scene =
      baked.takes.size() > 1 ? std::make_shared<const std::vector<Take>>(baked.takes) : nullptr;
  for (Take& take : baked.takes) {
    hold_ends(take);
    Notes notes = baked.notes;
    notes.insert(notes.end(), take.notes.begin(), take.notes.end());
    clips.push_back(ClipState::wrapped({comparable(std::move(take.motion), baked.source), take.person,
                                        std::move(notes), inputs, scene, clips.size(), take.seen}));
  }
  return clips;
}

std::vector<fs::path> inputs_of(const std::vector<Clip>& clips) {
  std::vector<fs::path> inputs;
  for (const Clip& clip : clips) std::ranges::copy(ClipState::of(clip).inputs, std::back_inserter(inputs));
  return inputs;
}

/// Clips that came through from_bytes each have a copy of their scene.
bool is_one_scene(const std::vector<Take>* a, const std::vector<Take>* b) {
  const auto is_same = [](const Take& one, const Take& other) {
    return one.person == other.person && one.motion.hips == other.motion.hips;
  };
  return a != nullptr && b != nullptr && (a == b || std::ranges::equal(*a, *b, is_same));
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
    if (clips.size() > 1 && !is_one_scene(scene.get(), state.scene.get()))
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

void check_one_person(const Settings& settings) {
  if (settings.person == "all") fail("input.person is \"all\", which gives several clips; use run_everyone");
}

std::vector<Clip> clips_of(const Footage& footage, const std::vector<Footage>& views, Settings settings) {
  std::vector<fs::path> inputs;
  const auto remember = [&](const Footage& one) {
    if (const auto* file = std::get_if<fs::path>(&one); file != nullptr && !file->empty())
      inputs.push_back(fs::absolute(*file));
  };
  remember(footage);
  if (size_of(views) + size_of(view_paths(settings)) >= kMostViews)
    fail("there are more views than the limit of {}, the input included", kMostViews);
  for (const Footage& view : views) {
    remember(view);
    settings.given_views.push_back({name_of(view, size_of(settings.given_views) + 1),
                                    [&](Notes& notes) { return dump_of(view, settings.read, notes); }});
  }
  Baked baked = bake(footage, settings);
  if (!views.empty() && settings.views.enabled && baked.filming.views.empty())
    baked.notes.push_back(warning("input", "unused_settings", "no effect on a finished motion: the views"));
  return clips_of(std::move(baked), inputs);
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

Pipeline& Pipeline::load_json(std::string_view text) {
  auto changed = std::make_shared<State>(*state_);
  apply_pipeline_json(changed->settings, text, "the settings");
  state_ = std::move(changed);
  return *this;
}

Pipeline& Pipeline::use_threads(int count) {
  if (count < 0 || count > kMaxThreads) fail("threads must be from 0 to {}, not {}", kMaxThreads, count);
  state_ = std::make_shared<const State>(State{state_->settings, count});
  return *this;
}

std::string Pipeline::json() const { return pipeline_json(state_->settings); }

Clip Pipeline::run(const fs::path& file) const { return run(file, {}); }

Clip Pipeline::run(const TrackedPoints& points) const { return run(points, {}); }

Clip Pipeline::run(const Footage& footage, const std::vector<Footage>& views) const {
  const ThreadBudget threads(state_->threads);
  check_one_person(state_->settings);
  return clips_of(footage, views, state_->settings).front();
}

Clip Pipeline::run_bytes(std::string_view bytes, const std::string& name) const {
  const ThreadBudget threads(state_->threads);
  check_one_person(state_->settings);
  Input input(name, bytes);
  return clips_of(bake(input, state_->settings)).front();
}

std::vector<Clip> Pipeline::run_everyone(const fs::path& file) const { return run_everyone(file, {}); }

std::vector<Clip> Pipeline::run_everyone(const Footage& footage, const std::vector<Footage>& views) const {
  const ThreadBudget threads(state_->threads);
  Settings settings = state_->settings;
  settings.person = "all";
  return clips_of(footage, views, settings);
}

Clip Pipeline::read(const fs::path& file) const {
  const ThreadBudget threads(state_->threads);
  Settings as_it_stands = preset("auto");
  as_it_stands.read = state_->settings.read;
  as_it_stands.floor.enabled = false;
  Input input(file);
  if (input_format(input, as_it_stands.read).read_motion == nullptr)
    fail_at(input.at(), "holds joints, not a motion; use run");
  return clips_of(bake(input, as_it_stands), {fs::absolute(file)}).front();
}

Clip Pipeline::join(const std::vector<Clip>& clips) const {
  const ThreadBudget threads(state_->threads);
  std::vector<Baked> pieces(clips.size());
  std::ranges::transform(clips, pieces.begin(), baked_of);
  return clips_of(joined_takes(std::move(pieces), state_->settings), inputs_of(clips)).front();
}

Clip Pipeline::edit(const Clip& clip) const {
  const ThreadBudget threads(state_->threads);
  Baked baked = baked_of(clip);
  apply_edits(baked, state_->settings);
  return clips_of(std::move(baked), ClipState::of(clip).inputs).front();
}

std::vector<Remark> Pipeline::write(const Clip& clip, const fs::path& file) const {
  return write_scene({clip}, file);
}

std::vector<Remark> Pipeline::write_scene(const std::vector<Clip>& clips, const fs::path& file) const {
  const ThreadBudget threads(state_->threads);
  const Settings& settings = state_->settings;
  const OutputFormat& format = format_for_output(file);
  protect_inputs(file, files_of(settings));
  protect_inputs(file, inputs_of(clips));

  const ReadLog avatar_files;
  OutputFile out(file);
  const Notes notes = blaming(to_utf8(file), [&] { return write_clips(clips, format, settings, out); });
  out.commit();
  return remarks_of(notes);
}

std::string Pipeline::encode(const Clip& clip, std::string_view format) const {
  std::vector<Remark> unwanted;
  return encode(clip, format, unwanted);
}

std::string Pipeline::encode(const Clip& clip, std::string_view format, std::vector<Remark>& remarks) const {
  const ThreadBudget threads(state_->threads);
  StringSink out;
  remarks = remarks_of(write_clips({clip}, output_format(format), state_->settings, out));
  return std::move(out.bytes);
}

}  // namespace posebake
