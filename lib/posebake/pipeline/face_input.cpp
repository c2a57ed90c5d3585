#include "posebake/pipeline/face_input.hpp"

#include "posebake/core/text.hpp"
#include "posebake/face/landmarks.hpp"
#include "posebake/face/tracked.hpp"
#include "posebake/formats/face/mesh_joints.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/mmd/vmd_reader.hpp"
#include "posebake/formats/vmc/reader.hpp"
#include "posebake/interpret/clock.hpp"
#include "posebake/interpret/picture.hpp"
#include "posebake/interpret/time_grid.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// A face that differs in length from the take by more than both is likely that of another take.
constexpr double kNotableFaceSeconds = 1;
constexpr double kNotableFaceShare = 0.1;
/// Seconds in which a tracked face that ends early comes to rest.
constexpr double kFaceEndSeconds = 0.4;

float picture_aspect(const Dump& dump, const ReadOptions& options) {
  const Eigen::Array2f size = options.size != "auto"
                                  ? parse_picture_size(options.size)
                                  : Eigen::Array2f(dump.picture_width, dump.picture_height);
  return is_picture_size(size.x(), size.y()) ? size.x() / size.y() : 0;
}

Face face_in_motion(Input& input, const InputFormat& format, Notes& notes) {
  if (format.name == "vmd") return read_vmd_face(input);
  if (format.name == "vmc") return read_vmc_face(input, notes);
  const ReadOptions usual;
  for (const MotionFile& person : format.read_motion(input, usual)("", notes)) {
    Face face = face_of(person.motion);
    face.format = format.name;
    if (!face.empty()) return face;
  }
  return {};
}

/// A keyed face holds its last keys, as it does in its own players.
void relax_after_end(Face& face) {
  if (!face.format.empty()) return;
  const int frames = std::max(1, nearest_int(kFaceEndSeconds * face.fps));
  for (int left = frames - 1; left >= 0; --left) {
    const float kept = static_cast<float>(left) / static_cast<float>(left + 1);
    for (FaceChannel& channel : face.channels) channel.weights.push_back(kept * channel.weights.back());
    if (!face.gaze.empty()) face.gaze.push_back(blend(Quat::Identity(), face.gaze.back(), kept));
  }
}

}  // namespace

TrackedFaces::TrackedFaces(Dump& dump, const Settings& settings) : cleans_(settings.face.clean) {
  take_face_meshes(dump);
  if (settings.face.enabled) sightings_ = std::move(dump.faces);
  dump.faces.clear();
  for (auto& [id, own] : sightings_) square_up_meshes(own, picture_aspect(dump, settings.read));
}

void TrackedFaces::meet(Recording& recording, Notes& notes) {
  if (sightings_.empty()) return;
  clock_ = {.frame_count = recording.frame_count, .fps = recording.fps, .times = recording.times};
  bool is_steadied = false;
  for (Body& body : recording.bodies) {
    if (cleans_ && sightings_.contains(body.id))
      is_steadied |= steady_head(body, recording, sightings_[body.id]);
  }
  if (is_steadied) notes.push_back({"face", "head_from_mesh", "head turned by the face mesh"});
}

Face TrackedFaces::of(const std::vector<std::string>& ids) const {
  std::vector<FaceSighting> own;
  for (const std::string& id : ids) {
    if (const auto found = sightings_.find(id); found != sightings_.end())
      own.insert(own.end(), found->second.begin(), found->second.end());
  }
  if (own.empty()) return {};
  std::ranges::stable_sort(own, {}, &FaceSighting::frame);
  score_meshes(own);
  const auto place_of = [&](int frame) { return seconds_at(clock_, frame) * clock_.fps; };
  return tracked_face(own, {clock_.fps, grid_frames(clock_), place_of}, cleans_);
}

Face TrackedFaces::longest() const {
  const auto most =
      std::ranges::max_element(sightings_, {}, [](const auto& one) { return one.second.size(); });
  return most == sightings_.end() ? Face() : of({most->first});
}

Face read_face(Input& input, const Settings& settings, Notes& notes) {
  return blaming(input.name(), [&] {
    const Settings own{.face = {.clean = settings.face.clean}};
    const InputFormat& format = input_format(input, own.read);
    Face face;
    if (format.read_motion != nullptr) {
      face = face_in_motion(input, format, notes);
    } else {
      Dump dump = format.read_joints(input, own.read, notes);
      TrackedFaces faces(dump, own);
      Recording clock{.frame_count = size_of(dump.times)};
      // A file without a clock of its own comes from the same video as the input.
      if (!is_rate(dump.fps) && usual_step(dump.times) <= 0) dump.fps = settings.read.fps;
      read_clock(dump, 0, clock, notes);
      faces.meet(clock, notes);
      face = faces.longest();
    }
    if (face.empty()) fail("holds no face: it has no expressions, scores, face mesh or gaze");
    return face;
  });
}

void give_face(Take& take, const Face& face) {
  attach_face(take.motion, face);
  std::vector<Span> lost;
  for (const Span span : face.lost) {
    const Span numbers = Timeline{0, take.motion.fps / face.fps}.numbers(span).within(take.seen);
    if (numbers.length() > 0) lost.push_back(numbers);
  }
  if (const int count = total_length(lost); count > 0)
    take.notes.push_back(
        {"face", "lost_face", counted(count, "frame") + " without the face bridged", count, lost});
}

void take_face_from_file(Baked& baked, const Settings& settings) {
  if (settings.face.file.empty() || !settings.face.enabled) return;
  Input input(to_path(settings.face.file));
  Settings at_rate = settings;
  at_rate.read.fps = baked.source.fps;
  Notes said;
  Face face = read_face(input, at_rate, said);
  for (Note& note : said) {
    if (!note.warning) continue;
    note.frames.clear();
    note.text = fmt::format("{}: {}", printable(input.name()), note.text);
    baked.notes.push_back(std::move(note));
  }
  const Motion& motion = baked.takes.front().motion;
  const double seconds = face.frames() / face.fps;
  const double needed = motion.numbers().end / motion.fps;
  const double allowed = std::max(kNotableFaceSeconds, kNotableFaceShare * needed);
  if (seconds < needed - allowed || seconds > baked.source.seconds + allowed) {
    baked.notes.push_back(warning("face", "face_length",
                                  fmt::format("the face in {} lasts {:.1f} s, and the take {:.1f} s",
                                              printable(input.name()), seconds, baked.source.seconds)));
  }
  relax_after_end(face);
  give_face(baked.takes.front(), face);
}

}  // namespace posebake
