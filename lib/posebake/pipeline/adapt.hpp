// A motion, made ready for one output format.
#pragma once

#include <optional>

#include "posebake/formats/output_formats.hpp"
#include "posebake/pipeline/settings.hpp"

namespace posebake {

/// The avatar that the settings name, if any. Of several it is the first.
std::optional<Rig> avatar_of(const Settings& settings);

/// The rig that `format` puts a motion on, given this avatar. Null for the performer's own skeleton.
const Rig* rig_for(const OutputFormat& format, const std::optional<Rig>& avatar);

/// Resampled and retargeted as the format and the settings ask. A take can be large, so it is copied
/// only by a step that changes it: `motion` and `avatar` must outlive this. The frames of its notes are those
/// of `motion`.
class Adapted {
 public:
  Adapted(const Motion& motion, const OutputFormat& format, const Settings& settings,
          const std::optional<Rig>& avatar, Notes& notes, const Staging& staging = {});

  const Motion& motion() const { return changed_ ? *changed_ : original_; }
  /// Null for the performer's own skeleton.
  const Rig* rig() const { return rig_; }

 private:
  Motion& changed();
  void pose_fingers(const OutputFormat& format, const Settings& settings);

  const Motion& original_;
  std::optional<Motion> changed_;
  const Rig* rig_;
};

void write_motion(const Motion& motion, const OutputFormat& format, const Settings& settings,
                  const std::optional<Rig>& avatar, Sink& out, Notes& notes, const Staging& staging = {});

}  // namespace posebake
