#include "posebake/formats/fbx/curve.hpp"

#include <bit>

#include "posebake/core/error.hpp"
#include "posebake/core/math.hpp"

namespace posebake {
namespace {

// A key's flags. A cubic key whose slopes are neither stored nor given by a tension has automatic ones.
constexpr std::uint32_t kSteppedKey = 0x2;
constexpr std::uint32_t kCubicKey = 0x8;
constexpr std::uint32_t kStepsAtOnce = 0x100;
constexpr std::uint32_t kTensionSlopes = 0x200;
constexpr std::uint32_t kStoredSlopes = 0x400;
constexpr std::uint32_t kFlatBesideEqual = 0x1000;
constexpr std::uint32_t kIgnoresSpacing = 0x2000;
constexpr std::uint32_t kNeverOvershoots = 0x4000;
constexpr std::uint32_t kWeightedOut = 0x1000000;
constexpr std::uint32_t kWeightedNextIn = 0x2000000;

/// Seconds. A frame's time and its key's differ by rounding.
constexpr double kSameTime = 1e-7;

double bezier(const std::array<double, 4>& points, double t) {
  const double rest = 1 - t;
  return rest * rest * (rest * points[0] + 3 * t * points[1]) +
         t * t * (3 * rest * points[2] + t * points[3]);
}

/// The parameter at which a Bezier curve from 0 to 1 with these inner points reaches `wanted`.
double bezier_parameter(double second, double third, double wanted) {
  double t = 0.5;
  for (int halving = 2; halving < 32; ++halving)
    t += std::ldexp(bezier({0, second, third, 1}, t) < wanted ? 1.0 : -1.0, -halving);
  return t;
}

/// Two reaches lie in the halves of a float's bits, in ten thousandths.
float packed_reach(double number, unsigned shift) {
  const std::uint32_t bits =
      std::abs(number) < 1 ? std::bit_cast<std::uint32_t>(static_cast<float>(number)) : 0;
  return std::min(1.0F, static_cast<float>(bits >> shift & 0xFFFFU) / 10'000);
}

float as_slope(double number) { return std::abs(number) < 1e30 ? static_cast<float>(number) : 0; }

}  // namespace

FbxCurve::FbxCurve(const FbxRecord& record, double ticks_per_second)
    : times_(record.child("KeyTime").value().numbers()),
      values_(record.child("KeyValueFloat").value().numbers()),
      keys_(times_.size()) {
  for (double& time : times_) time /= ticks_per_second;
  if (times_.size() != values_.size() || !std::ranges::is_sorted(times_) ||
      !std::ranges::all_of(times_, [](double time) { return std::isfinite(time); }))
    fail("a curve's times do not rise, or do not match its keys");
  read_handles(record);
  for (const auto& [name, end] :
       {std::pair{"Pre-Extrapolation", &before_}, {"Post-Extrapolation", &after_}}) {
    const FbxRecord& stated = record.child(name);
    const FbxValue& kind = stated.child("Type").value();
    if (kind.bytes.find_first_of("KRMA") == 0 && times_.back() > times_.front())
      *end = {kind.bytes[0],
              stated.child("Repetition").values.empty() ? -1 : stated.child("Repetition").value().number()};
  }
}

void FbxCurve::read_handles(const FbxRecord& record) {
  // Runs of keys share their flags and four numbers: the slope out, the next key's slope in, and the reaches.
  const std::vector<double> flags = record.child("KeyAttrFlags").value().numbers();
  const std::vector<double> data = record.child("KeyAttrDataFloat").value().numbers();
  const std::vector<double> runs = record.child("KeyAttrRefCount").value().numbers();
  std::size_t index = 0;
  for (std::size_t run = 0; run < std::min({flags.size(), runs.size(), data.size() / 4}); ++run) {
    const double* stored = &data[4 * run];
    for (int left = nearest_int(runs[run]); left > 0 && index < keys_.size(); --left, ++index) {
      CurveKey& key = keys_[index];
      key.flags = std::abs(flags[run]) < 1e10 ? static_cast<std::uint32_t>(std::llround(flags[run])) : 0;
      Handle next;
      if ((key.flags & kWeightedOut) != 0) key.out.reach = packed_reach(stored[2], 0);
      if ((key.flags & kWeightedNextIn) != 0) next.reach = packed_reach(stored[2], 16);
      if ((key.flags & kSteppedKey) != 0) {
        next = {};
      } else if ((key.flags & kCubicKey) == 0) {
        key.out = next = {as_slope(chord(index))};
      } else if ((key.flags & kTensionSlopes) != 0) {
        set_tension_slopes(index, stored);
      } else if ((key.flags & kStoredSlopes) != 0) {
        key.out.slope = as_slope(stored[0]);
        next.slope = as_slope(stored[1]);
      } else {
        // Here the stored numbers are biases.
        key.in.slope = automatic_slope(index, -key.in.slope);
        key.out.slope = automatic_slope(index, stored[0]);
        next.slope = as_slope(stored[1]);
      }
      if (index + 1 < keys_.size()) keys_[index + 1].in = next;
    }
  }
}

double FbxCurve::chord(std::size_t key) const {
  if (key + 1 >= times_.size() || !(times_[key + 1] > times_[key])) return 0;
  return (values_[key + 1] - values_[key]) / (times_[key + 1] - times_[key]);
}

float FbxCurve::automatic_slope(std::size_t key, double bias_percent) const {
  const CurveKey& own = keys_[key];
  const double wait = key > 0 ? times_[key] - times_[key - 1] : 0;
  const double stay = key + 1 < times_.size() ? times_[key + 1] - times_[key] : 0;
  const double from = wait > 0 ? chord(key - 1) : 0;
  const double to = chord(key);
  const bool is_bounded = (own.flags & kNeverOvershoots) != 0;
  if (wait == 0 || stay == 0) return is_bounded ? 0 : as_slope(from + to);
  if (((own.flags & kFlatBesideEqual) != 0 && from * to == 0) || (is_bounded && from * to <= 0)) return 0;
  double slope = (wait * from + stay * to) / (wait + stay);
  if ((own.flags & kIgnoresSpacing) == 0)
    slope = std::lerp((from + to) / 2, bias_percent > 0 ? to : from, std::abs(bias_percent) / 100);
  if (!is_bounded) return as_slope(slope);
  // Neither handle may pass the value of the key on its side.
  const double steepest =
      std::min(std::abs(from) / (own.in.reach + 1e-9), std::abs(to) / (own.out.reach + 1e-9));
  return slope * to > 0 ? as_slope(std::copysign(std::min(std::abs(slope), steepest), to)) : 0;
}

/// After Kochanek and Bartels, from a tension, a continuity and a bias.
void FbxCurve::set_tension_slopes(std::size_t key, const double* parameters) {
  const double size = (1 - parameters[0]) / (key == 0 || key + 1 == times_.size() ? 1 : 2);
  const double from = key > 0 ? size * (1 + parameters[2]) * chord(key - 1) : 0;
  const double to = size * (1 - parameters[2]) * chord(key);
  keys_[key].in.slope = as_slope(from + to - parameters[1] * (from - to));
  keys_[key].out.slope = as_slope(from + to + parameters[1] * (from - to));
}

double FbxCurve::at(double seconds) const {
  if (seconds < times_.front() - kSameTime) return beyond(seconds, true);
  return seconds > times_.back() + kSameTime ? beyond(seconds, false) : within(seconds);
}

double FbxCurve::within(double seconds) const {
  const auto next =
      static_cast<std::size_t>(std::ranges::upper_bound(times_, seconds + kSameTime) - times_.begin());
  if (next == 0) return values_.front();
  const std::size_t key = next - 1;
  if (next == times_.size() || seconds < times_[key] + kSameTime) return values_[key];
  const std::uint32_t flags = keys_[key].flags;
  if ((flags & kSteppedKey) != 0) return values_[(flags & kStepsAtOnce) != 0 ? next : key];
  const double span = times_[next] - times_[key];
  const double share = (seconds - times_[key]) / span;
  if ((flags & kCubicKey) == 0) return values_[key] + share * (values_[next] - values_[key]);
  const Handle& out = keys_[key].out;
  const Handle& in = keys_[next].in;
  const bool is_weighted = (flags & (kWeightedOut | kWeightedNextIn)) != 0;
  return bezier({values_[key], values_[key] + span * out.reach * out.slope,
                 values_[next] - span * in.reach * in.slope, values_[next]},
                is_weighted ? bezier_parameter(out.reach, 1.0 - in.reach, share) : share);
}

double FbxCurve::beyond(double seconds, bool is_before) const {
  const Continuation& way = is_before ? before_ : after_;
  const double end_value = is_before ? values_.front() : values_.back();
  const double past = seconds - (is_before ? times_.front() : times_.back());
  if (way.kind == 'K') return end_value + past * (is_before ? keys_.front().out : keys_.back().in).slope;
  if (way.kind == 'C' || way.most_rounds == 0) return end_value;
  const double period = times_.back() - times_.front();
  const double gone = std::min(std::abs(past) / period, way.most_rounds > 0 ? way.most_rounds : 1e9);
  const double round = std::ceil(gone - kSameTime / period);
  const double share = gone - round + 1;
  const bool runs_back = is_before != (way.kind == 'M' && std::fmod(round, 2) == 1);
  const double gain = way.kind == 'A' ? (is_before ? -round : round) * (values_.back() - values_.front()) : 0;
  return gain + within(times_.front() + period * (runs_back ? 1 - share : share));
}

std::optional<FbxInterval> FbxCurve::changes() const {
  // Baked curves of a bone that stands still differ by rounding.
  constexpr double kLeastChange = 1e-3;
  std::optional<FbxInterval> found;
  for (std::size_t key = 1; key < values_.size(); ++key) {
    if (std::abs(values_[key] - values_[key - 1]) > kLeastChange)
      found = {found ? found->first : times_[key - 1], times_[key]};
  }
  return found;
}

}  // namespace posebake
