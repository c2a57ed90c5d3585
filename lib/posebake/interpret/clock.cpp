#include "posebake/interpret/clock.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/frame_rate.hpp"

namespace posebake {
namespace {

/// An estimator may be run on every nth frame of a video. Milliseconds at 60 fps take steps of 16.
constexpr double kLongestStride = 12;

/// Seconds, milliseconds, microseconds, .NET's ticks or nanoseconds: whichever gives the likeliest rate.
double guess_seconds_per_time(double step) {
  double best = 1;
  const auto strangeness = [&](double unit) { return std::abs(std::log(step * unit * 15)); };
  for (const double unit : {1e-3, 1e-6, 1e-7, 1e-9}) {
    if (strangeness(unit) < strangeness(best)) best = unit;
  }
  return best;
}

/// No video has so many frames as the years since 2001 have seconds.
bool are_unix_seconds(const std::vector<double>& times) {
  const auto first = std::ranges::find_if(times, [](double time) { return !std::isnan(time); });
  return first != times.end() && *first > 1e9 && *first < 1e10;
}

/// A clock of whole seconds stamps many frames alike. They are spread evenly over their second, and those of
/// the first and the last second, which may be incomplete, get the step of the others.
std::vector<double> spread_within_seconds(std::vector<double> times) {
  if (!are_unix_seconds(times) ||
      !std::ranges::all_of(times, [](double time) { return time == std::floor(time); }))
    return times;
  std::vector<Span> seconds;
  for (int frame = 0; frame < size_of(times); ++frame) {
    if (frame == 0 || times[frame] != times[frame - 1]) seconds.push_back({frame, frame});
    ++seconds.back().end;
  }
  if (seconds.size() < 3) return times;
  const int usual = nearest_int((seconds.back().begin - seconds[1].begin) / (size_of(seconds) - 2.0));
  for (const Span second : seconds) {
    const bool is_end = second.begin == 0 || second.end == size_of(times);
    const int frames = is_end ? std::max(usual, second.length()) : second.length();
    const int first = second.begin == 0 ? second.end - frames : second.begin;
    for (int frame = second.begin; frame < second.end; ++frame)
      times[frame] += static_cast<double>(frame - first) / frames;
  }
  return times;
}

std::vector<double> seconds_of(const std::vector<double>& times, double unit, double step, double fps,
                               Notes& notes) {
  std::vector<double> seconds(times.size(), 0);
  std::vector<Span> mended;
  int anchor = std::isnan(times[0]) ? -1 : 0;  // The last frame with a timestamp.
  for (int frame = 1; frame < size_of(times); ++frame) {
    const double elapsed = anchor < 0 ? kNoTime : (times[frame] - times[anchor]) * unit;
    if (elapsed >= 0) {
      seconds[frame] = seconds[anchor] + elapsed;
      for (int between = anchor + 1; between < frame; ++between)
        seconds[between] = seconds[anchor] + elapsed * (between - anchor) / (frame - anchor);
    } else {
      seconds[frame] = seconds[frame - 1] + step;
      const int number = nearest_int(seconds[frame] * fps);
      mended.push_back({number, number + 1});
    }
    if (!std::isnan(times[frame])) anchor = frame;
  }
  if (const int count = size_of(mended); count > 0) {
    notes.push_back({"read", "mended_times", counted(count, "missing or backward timestamp") + " filled in",
                     count, merged(mended)});
  }
  return seconds;
}

/// A few bytes of a timestamp must not be able to ask for gigabytes of bridged frames.
bool is_justified(const std::vector<double>& seconds, double fps) {
  return seconds.back() * fps <
         std::min<double>(kMaxFrames, 10'000 + 20.0 * static_cast<double>(seconds.size()));
}

void check_length(const std::vector<double>& seconds, double fps) {
  if (is_justified(seconds, fps)) return;
  std::size_t jump = 1;
  for (std::size_t frame = 1; frame < seconds.size(); ++frame) {
    if (seconds[frame] - seconds[frame - 1] > seconds[jump] - seconds[jump - 1]) jump = frame;
  }
  fail(
      "frame {}: the time jumps by {:.6g} s, too much to bridge in a take of {} frames; use --input-fps to "
      "ignore the timestamps",
      nearest_int(seconds[jump - 1] * fps) + 1, seconds[jump] - seconds[jump - 1], seconds.size());
}

/// False, with nothing set, where they give no rate in any unit.
bool follow_timestamps(const Dump& dump, const std::vector<double>& times, double step, Recording& recording,
                       Notes& notes) {
  const bool is_guessed = dump.seconds_per_time == 0 || !is_rate(1 / (step * dump.seconds_per_time));
  const double unit = is_guessed ? guess_seconds_per_time(step) : dump.seconds_per_time;
  const double measured = 1 / (step * unit);
  if (!is_rate(measured)) return false;
  const bool agrees = is_rate(dump.fps) && std::abs(measured / dump.fps - 1) < 0.05;
  recording.fps = agrees ? dump.fps : nominal_rate(measured);
  recording.times = seconds_of(times, unit, step * unit, recording.fps, notes);
  if (is_rate(dump.fps) && !agrees) notes.push_back(wrong_rate());
  if (is_guessed && !agrees && (measured < 2 || measured > 250)) {
    notes.push_back(
        warning("read", "unsure_rate",
                fmt::format("the timestamps seem to give {:.3g} fps; if not, use --input-fps", measured)));
  }
  return true;
}

}  // namespace

void read_clock(const Dump& dump, double given_fps, Recording& recording, Notes& notes) {
  const std::vector<double> times = spread_within_seconds(dump.times);
  const double step = usual_step(times);
  const double stated = given_fps > 0 ? given_fps : is_rate(dump.fps) ? dump.fps : 0;
  // Frame numbers show gaps but no rate. Times that count in ones are such, and "frames" that take large
  // steps are not.
  const bool counts_frames = dump.seconds_per_time == 0 && step > 0 && !are_unix_seconds(times) &&
                             (step == 1 || (dump.times_are_frames && step <= kLongestStride));
  if (step > 0 && !counts_frames && given_fps == 0 &&
      follow_timestamps(dump, times, step, recording, notes)) {
    check_length(recording.times, recording.fps);
    return;
  }
  recording.fps = stated > 0 ? stated : kAssumedFps;
  if (stated == 0) notes.push_back(assumed_rate());
  if (!counts_frames) return;

  const double grid_fps = std::clamp(recording.fps / std::max(1.0, std::round(step)), kMinFps, kMaxFps);
  std::vector<double> seconds = seconds_of(times, 1 / recording.fps, step / recording.fps, grid_fps, notes);
  if (given_fps > 0 && !is_justified(seconds, recording.fps)) return;
  check_length(seconds, recording.fps);
  recording.times = std::move(seconds);
  recording.fps = grid_fps;
}

}  // namespace posebake
