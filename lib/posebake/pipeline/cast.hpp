// Which avatar each person of a take gets, and what the people ask of each other.
#pragma once

#include "posebake/pipeline/adapt.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {

class Casting {
 public:
  /// `first` is the settings' first avatar, and must outlive this, as `takes` must. Throws unless the
  /// settings name one avatar at most, or one for each take.
  Casting(const std::vector<Take>& takes, const Settings& settings, const std::optional<Rig>& first);

  const std::optional<Rig>& avatar(std::size_t take) const {
    return take == 0 || others_.empty() ? first_ : others_[take - 1];
  }
  /// One for each take.
  std::vector<Staging> stagings(const OutputFormat& format) const;

 private:
  const std::vector<Take>& takes_;
  const std::optional<Rig>& first_;
  std::vector<std::optional<Rig>> others_;
  bool together_;
};

/// Adds what a writer said to a take's notes. What two writers say alike is kept once.
void add_output_notes(Notes said, Take& take);

}  // namespace posebake
