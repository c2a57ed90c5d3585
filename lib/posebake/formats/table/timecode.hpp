// A column of timecodes, which count frames within each second of the day.
#pragma once

#include <string_view>
#include <vector>

namespace posebake {

class Timecodes {
 public:
  /// Takes "HH:MM:SS:FF", whose frames may have a fraction or follow a semicolon. Throws on anything else but
  /// an empty cell.
  void add(std::string_view cell);
  /// The seconds of each; NaN for an empty cell. The frames in a second are the fewest usual ones that fit.
  std::vector<double> seconds() const;

 private:
  std::vector<double> whole_seconds_;
  std::vector<double> frames_;
};

}  // namespace posebake
