#include "posebake/formats/table/timecode.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

void Timecodes::add(std::string_view cell) {
  std::string plain(cell);
  std::ranges::replace(plain, ';', ':');
  std::ranges::replace(plain, ',', '.');
  const std::vector<std::string_view> parts = split(plain, ':');
  std::array<double, 4> numbers{kNoTime, kNoTime, kNoTime, kNoTime};
  for (std::size_t at = 0; at < numbers.size() && !cell.empty(); ++at) {
    if (parts.size() == numbers.size()) numbers[at] = parse_number(parts[at]).value_or(kNoTime);
    if (const bool is_count = numbers[at] >= 0 && numbers[at] < kMaxFps; !is_count)
      fail("{} is not a timecode (HH:MM:SS:FF)", quote(cell));
  }
  whole_seconds_.push_back((numbers[0] * 60 + numbers[1]) * 60 + numbers[2]);
  frames_.push_back(numbers[3]);
}

std::vector<double> Timecodes::seconds() const {
  constexpr double kDay = 24 * 3600;
  double highest = 0;
  for (const double frame : frames_) highest = std::fmax(highest, std::floor(frame));
  double rate = highest + 1;
  for (const double usual : {120, 60, 50, 30, 25, 24}) rate = usual > highest ? usual : rate;
  // Within one second nothing shows the rate, and Live Link Face has 60.
  if (!frames_.empty() && whole_seconds_.front() == whole_seconds_.back()) rate = std::max(rate, 60.0);
  std::vector<double> seconds;
  for (std::size_t at = 0; at < frames_.size(); ++at) {
    const bool is_past_midnight = whole_seconds_[at] < whole_seconds_.front() - kDay / 2;
    seconds.push_back(whole_seconds_[at] + (is_past_midnight ? kDay : 0) + frames_[at] / rate);
  }
  return seconds;
}

}  // namespace posebake
