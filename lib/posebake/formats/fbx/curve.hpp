// One animated number of an FBX.
#pragma once

#include <optional>

#include "posebake/formats/fbx/record.hpp"

namespace posebake {

struct FbxInterval {
  double first = 0;  ///< In seconds.
  double last = 0;

  double length() const { return last - first; }
};

class FbxCurve {
 public:
  /// The record is an AnimationCurve with at least one key. Throws if it is damaged.
  FbxCurve(const FbxRecord& record, double ticks_per_second);

  double at(double seconds) const;
  /// Of its keys, in seconds.
  const std::vector<double>& times() const { return times_; }
  /// From the last key before its first change to the key that ends its last one. Nothing if it is flat.
  std::optional<FbxInterval> changes() const;
  /// Whether it repeats or keeps its slope beyond its keys.
  bool goes_on() const { return before_.kind != 'C' || after_.kind != 'C'; }

 private:
  struct Handle {
    float slope = 0;         ///< For each second.
    float reach = 1.0F / 3;  ///< As a share of the time to the key on its side.
  };
  struct CurveKey {
    std::uint32_t flags = 0;  ///< They hold from this key to the next.
    Handle in;
    Handle out;
  };
  /// What lies beyond an end: a Constant, a Kept slope, or Repeats that may be Mirrored or Added up.
  struct Continuation {
    char kind = 'C';
    double most_rounds = -1;  ///< Negative for no end.
  };

  void read_handles(const FbxRecord& record);
  /// The slope of the straight line from a key to the next.
  double chord(std::size_t key) const;
  float automatic_slope(std::size_t key, double bias_percent) const;
  void set_tension_slopes(std::size_t key, const double* parameters);
  double within(double seconds) const;
  double beyond(double seconds, bool is_before) const;

  std::vector<double> times_;
  std::vector<double> values_;
  std::vector<CurveKey> keys_;
  Continuation before_;
  Continuation after_;
};

}  // namespace posebake
