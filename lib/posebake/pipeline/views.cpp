#include "posebake/pipeline/views.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/joints/posed.hpp"
#include "posebake/interpret/interpret.hpp"
#include "posebake/interpret/time_grid.hpp"
#include "posebake/pipeline/summary.hpp"

namespace posebake {
namespace {

using fuse::Verdict;

/// The search for the offset takes memory by the second, however few frames a file has.
constexpr double kLongestViewHours = 2;
/// A view that is astray for a smaller share of the overlap had a bad moment, as every tracker has.
constexpr double kNotableAstrayShare = 0.1;
constexpr int kKeyposes = 60;

void check_length(const Recording& recording) {
  if (const double hours = grid_frames(recording) / recording.fps / 3600; hours > kLongestViewHours)
    fail("lasts {:.1f} hours, and the limit for a view is {}", hours, kLongestViewHours);
}

std::vector<GivenView> further_views(const Settings& settings) {
  std::vector<GivenView> views;
  if (!settings.views.enabled) return views;
  for (const std::string& name : view_paths(settings))
    views.push_back({name, [name, &settings](Notes& notes) {
                       return dump_of_view(to_path(name), settings.read, notes);
                     }});
  views.insert(views.end(), settings.given_views.begin(), settings.given_views.end());
  return views;
}

std::vector<Observations> read_view(const GivenView& given, View& view, const Settings& settings) {
  return blaming(view.name, [&] {
    Recording recording = interpret(given.read(view.notes), settings.read, view.notes);
    check_length(recording);
    return find_people(std::move(recording), settings.people, view.notes).people;
  });
}

std::string reason_for(const fuse::ViewFinding& found, const ViewOptions& options) {
  switch (found.verdict) {
    case Verdict::ShortOverlap:
      return fmt::format(
          "it shares at most {:.1f} s with the first view, and {:.3g} s are needed to be sure of its clock "
          "(views.overlap_s)",
          found.agreement.seconds, options.overlap_s);
    case Verdict::OtherPerformance:
      return fmt::format(
          "its timing is over {:.0f} ms off from move to move, so it shows another performance, or a "
          "tracker left the performer",
          1000 * found.timing);
    case Verdict::Unsteady:
      return fmt::format(
          "no two fixed cameras explain it and the first view (residual {:.0f} mm), so one of them "
          "moves or zooms, or a tracker left the performer",
          1000 * found.agreement.residual);
    case Verdict::SamePlace:
      return fmt::format("it stands only {:.0f} degrees from the first camera, and so sees nothing new",
                         degrees(found.agreement.angle));
    default:
      return "its movement is nowhere that of the first view, so it shows another take or too little of this "
             "one, or a tracker left the "
             "performer";
  }
}

Note note_on_fused(const View& view) {
  const fuse::Agreement& agreement = view.found.agreement;
  return {.stage = "views",
          .kind = "view_fused",
          .text = fmt::format("view {} fused ({:.0f} degrees away, starts {:.2f} s {}, residual {:.0f} mm)",
                              view.name, degrees(agreement.angle), std::abs(view.start_s()),
                              view.start_s() < 0 ? "earlier" : "later", 1000 * agreement.residual),
          .figures = {{"offset_s", view.start_s()},
                      {"angle_deg", degrees(agreement.angle)},
                      {"residual_mm", 1000 * agreement.residual}}};
}

void note_astray(const View& view, Span numbers, double fps, Notes& notes) {
  std::vector<Span> frames;
  for (const Span span : view.found.astray) {
    if (span.within(numbers).length() > 0) frames.push_back(span.within(numbers));
  }
  if (frames.empty()) return;
  const int count = total_length(frames);
  notes.push_back({.stage = "views",
                   .kind = "view_astray",
                   .text = fmt::format("{} is left out of {} in which the views disagree ({})",
                                       view.name.empty() ? "the first view" : "view " + view.name,
                                       counted(count, "frame"), spans_text(frames)),
                   .count = count,
                   .frames = frames,
                   .warning = count > kNotableAstrayShare * view.found.agreement.seconds * fps});
}

void note_view(const View& view, int people, const ViewOptions& options, Notes& notes) {
  const fuse::ViewFinding& found = view.found;
  for (const Note& note : view.notes) {
    if (note.warning)
      notes.push_back(
          warning("views", note.kind, fmt::format("view {}: {}", view.name, note.text), note.count));
  }
  if (!view.is_fused()) {
    notes.push_back(warning("views", "view_left_out",
                            fmt::format("view {} is left out: {}", view.name, reason_for(found, options))));
    return;
  }
  notes.push_back(note_on_fused(view));
  if (found.camera.is_mirrored) {
    notes.push_back(
        {"views", "view_mirrored",
         fmt::format("view {} is a mirror image of the first; if the first is the selfie, add --mirror",
                     view.name)});
  }
  if (found.people < people || found.strangers > 0) {
    notes.push_back(
        {"views", "view_people",
         fmt::format("view {} shows {} of the first view's {}, and {} more", view.name, found.people,
                     people == 1 ? "1 person" : fmt::format("{} people", people), found.strangers),
         found.people});
  }
}

Keyposes keyposes_of(const Observations& fused) {
  Keyposes poses{fused.person};
  const PointTracks& points = fused.points;
  for (int frame = 0; frame < points.frames(); frame += 1 + points.frames() / kKeyposes) {
    const auto is_seen = [&](Point point) { return points.has(point) && points.is_seen(frame, point); };
    if (!std::ranges::all_of(kTrunkCorners, is_seen)) continue;
    fuse::Joints joints;
    std::ranges::transform(fuse::kJointPoints, joints.begin(), [&](Point point) {
      return is_seen(point) ? fused.in_room(frame, point) : Vec3::Constant(kNoNumber);
    });
    poses.by_number.emplace_back(points.timeline.number(frame), joints);
  }
  return poses;
}

}  // namespace

Dump dump_of_view(const std::filesystem::path& file, const ReadOptions& options, Notes& notes) {
  Input input(file);
  const InputFormat& format = input_format(input, options);
  return format.read_joints != nullptr ? format.read_joints(input, options, notes)
                                       : dump_of(format.read_motion(input, options)(options.clip, notes));
}

Cast find_people_in_views(Recording recording, Span numbers, const Settings& settings, Filming& filming,
                          Notes& notes) {
  const std::vector<GivenView> others = further_views(settings);
  // The clocks and the cameras come from the whole take, however little of it is converted.
  std::optional<Recording> uncropped = others.empty() ? std::nullopt : std::optional(recording);
  crop(recording, numbers);
  Cast cast = find_people(std::move(recording), settings.people, notes);
  if (!uncropped) return cast;

  check_length(*uncropped);
  const double fps = uncropped->fps;
  Notes repeated;
  Cast whole = find_people(*std::exchange(uncropped, std::nullopt), settings.people, repeated);
  std::vector<std::vector<Observations>> people;
  people.push_back(std::move(whole.people));
  filming.views.resize(1);
  for (const GivenView& other : others)
    people.push_back(read_view(other, filming.views.emplace_back(View{other.name}), settings));

  const fuse::Fusion fusion(people, settings.views);
  for (std::size_t index = 0; index < people.size(); ++index) {
    View& view = filming.views[index];
    view.found = fusion.findings()[index];
    if (index > 0) note_view(view, size_of(people.front()), settings.views, notes);
    note_astray(view, numbers, fps, notes);
  }
  for (Observations& person : cast.people) {
    const auto same = std::ranges::find_if(whole.identities, [&](const Identity& identity) {
      return std::ranges::count(identity.ids, person.person) > 0;
    });
    if (same == whole.identities.end()) continue;
    std::optional<Observations> fused =
        fusion.fused(static_cast<int>(same - whole.identities.begin()), numbers);
    same->ids.clear();
    if (!fused) continue;
    fused->person = person.person;
    filming.poses.push_back(keyposes_of(person = std::move(*fused)));
  }
  return cast;
}

std::string name_of(Verdict verdict) {
  constexpr std::array kVerdicts{"fused",    "short_overlap", "other_take", "other_performance",
                                 "unsteady", "same_place"};
  return kVerdicts[index_of(verdict)];
}

std::optional<float> field_of_view(const View& view, const Notes& notes) {
  for (const Note& note : notes) {
    const auto assumed = std::ranges::find(note.figures, "fov_deg", &std::pair<std::string, double>::first);
    if (assumed == note.figures.end()) continue;
    const auto [sine, cosine] = sine_and_cosine(radians(static_cast<float>(assumed->second)) / 2);
    return 2 * arctangent(sine, cosine * view.found.camera.zoom);
  }
  return std::nullopt;
}

}  // namespace posebake
