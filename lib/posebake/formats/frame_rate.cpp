#include "posebake/formats/frame_rate.hpp"

#include <algorithm>
#include <cmath>

#include "posebake/core/grid.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/names.hpp"

namespace posebake {
namespace {

/// Whether the times are those of an even rate, as closely as a float or six decimals can give them.
bool is_exact_rate(double fps, const std::vector<double>& seconds) {
  const double rounding = 2e-6 + 2e-7 * std::abs(seconds.back());
  for (std::size_t frame = 0; frame < seconds.size(); ++frame) {
    if (!(std::abs(seconds[frame] - seconds.front() - static_cast<double>(frame) / fps) < rounding))
      return false;
  }
  return true;
}

}  // namespace

double usual_step(const std::vector<double>& times) {
  std::vector<double> steps;
  for (int frame = 0, last = -1; frame < size_of(times); ++frame) {
    if (std::isnan(times[frame])) continue;
    if (last >= 0 && times[frame] > times[last])
      steps.push_back((times[frame] - times[last]) / (frame - last));
    last = frame;
  }
  if (steps.empty() || 10 * steps.size() < times.size()) return 0;
  std::ranges::sort(steps);
  const double middle = steps[(steps.size() - 1) / 2];
  std::erase_if(steps, [&](double step) { return step < 0.6 * middle || step > 1.4 * middle; });
  double sum = 0;
  for (const double step : steps) sum += step;
  return sum / static_cast<double>(steps.size());
}

double nominal_rate(double measured) {
  for (const double common :
       {5.0, 10.0, 12.0, 15.0, 20.0, 24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 90.0, 100.0, 120.0}) {
    if (std::abs(measured / common - 1 / 1.001) < 1e-4) return common / 1.001;  // Television's 29.97.
    if (std::abs(measured / common - 1) < 0.015) return common;
  }
  return measured < 2 ? measured : std::round(measured);
}

Note assumed_rate() { return {"read", "assumed_rate", "30 fps assumed (--input-fps)"}; }

Note wrong_rate() {
  return {"read", "wrong_rate", "the header's rate disagrees with the times, which were taken"};
}

double rate_of(const std::vector<double>& seconds) {
  const double step = usual_step(seconds);
  // The last digits of a time may be off, so a rate just past a limit is that limit.
  if (step * kMaxFps < 0.999 || step * kMinFps > 1.001) return kAssumedFps;
  const double mean = std::clamp(static_cast<double>(seconds.size() - 1) / (seconds.back() - seconds.front()),
                                 kMinFps, kMaxFps);
  for (const double rate : {nominal_rate(mean), std::round(1000 * mean) / 1000, mean}) {
    if (is_exact_rate(rate, seconds)) return rate;
  }
  return std::clamp(nominal_rate(1 / step), kMinFps, kMaxFps);
}

}  // namespace posebake
