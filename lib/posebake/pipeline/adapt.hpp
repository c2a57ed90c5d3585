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
/// only by a step that changes it: `motion` and `avatar` must outlive this.
class Adapted {
 public:
  Adapted(const Motion& motion, const OutputFormat& format, const Settings& settings,
          const std::optional<Rig>& avatar, Notes& notes, const Staging& staging = {});

  const Motion& motion() const { return changed_ ? *changed_ : original_; }
  /// Null for the performer's own skeleton.
  const Rig* rig() const { return rig_; }

 private:
  Motion& changed();
  void fit_to_rig(double fps, const Settings& settings, const Staging& staging, Notes& notes);
  void pose_fingers(const OutputFormat& format, const Settings& settings, Notes& notes);

  const Motion& original_;
  std::optional<Motion> changed_;
  const Rig* rig_;
};

void write_motion(const Motion& motion, const OutputFormat& format, const Settings& settings,
                  const std::optional<Rig>& avatar, Sink& out, Notes& notes, const Staging& staging = {});

/// One of several people who go into one file.
struct SceneMember {
  const Motion& motion;
  std::string person;
  const std::optional<Rig>& avatar;
  Staging staging;
  Notes notes;  ///< What the writer had to say.
};

/// Throws unless the format holds scenes, or there is only one member.
void write_scene(std::span<SceneMember> members, const OutputFormat& format, const Settings& settings,
                 Sink& out);

/// Throws unless the format can hold several people.
void check_holds_scene(const OutputFormat& format);

}  // namespace posebake
