// A motion, made ready for one output format.
#pragma once

#include <optional>

#include "posebake/formats/output_formats.hpp"
#include "posebake/pipeline/settings.hpp"

namespace posebake {

/// The avatar that the settings name, if any.
std::optional<Rig> avatar_of(const Settings& settings);

/// Resampled and retargeted as the format and the settings ask. A take can be large, so it is copied
/// only by a step that changes it: `motion` and `avatar` must outlive this.
class Adapted {
 public:
  Adapted(const Motion& motion, const OutputFormat& format, const Settings& settings,
          const std::optional<Rig>& avatar, Notes& notes);

  const Motion& motion() const { return changed_ ? *changed_ : original_; }
  /// Null for the performer's own skeleton.
  const Rig* rig() const { return rig_; }

 private:
  const Motion& original_;
  std::optional<Motion> changed_;
  const Rig* rig_;
};

void write_motion(const Motion& motion, const OutputFormat& format, const Settings& settings,
                  const std::optional<Rig>& avatar, Sink& out, Notes& notes);

}  // namespace posebake
