#include <numeric>

#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/kinematics/retime.hpp"
#include "posebake/pipeline/diff/diff.hpp"
#include "posebake/pipeline/diff/sides.hpp"
#include "posebake/preview/page.hpp"

namespace posebake {
namespace {

constexpr int kDiffVersion = 1;
constexpr int kMostDiffPlayers = 8;

long count_of(const std::vector<DiffCase>& cases, DiffStatus status) {
  return std::ranges::count(cases, status, &DiffCase::status);
}

/// For an attribute or an element. XML cannot hold control characters at all.
std::string xml_text(std::string_view text) {
  std::string allowed = printable(text);
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {  // U+FFFE and U+FFFF.
    for (std::size_t at = 0; (at = allowed.find(forbidden, at)) != std::string::npos;)
      allowed.replace(at, forbidden.size(), "?");
  }
  std::string escaped;
  for (const char c : allowed) {
    escaped += c == '<'   ? "&lt;"
               : c == '>' ? "&gt;"
               : c == '&' ? "&amp;"
               : c == '"' ? "&quot;"
                          : std::string(1, c);
  }
  return escaped;
}

/// The largest of one kind of error in any part.
Json worst_json(const DiffCase& item, WorstError Difference::*kind) {
  const DiffPart& part = *std::ranges::max_element(
      item.parts, {}, [&](const DiffPart& one) { return (one.difference.*kind).value; });
  const WorstError& worst = part.difference.*kind;
  return {{"value", rounded(worst.value)},
          {"bone", name_of(worst.bone)},
          {"frame", worst.frame},
          {"clip", part.clip},
          {"person", part.person}};
}

/// The largest differences of the face in any part, where there are some.
void add_face_json(const DiffCase& item, Json& file) {
  const auto worst = [&](double FaceDifference::*kind) -> const DiffPart& {
    return *std::ranges::max_element(item.parts, {},
                                     [&](const DiffPart& one) { return one.difference.face.*kind; });
  };
  if (const auto& [clip, person, found] = worst(&FaceDifference::weight); found.face.weight > 0) {
    file["expression"] = {{"value", rounded(found.face.weight)},
                          {"channel", found.face.channel},
                          {"frame", found.face.weight_frame},
                          {"clip", clip},
                          {"person", person}};
  }
  if (const auto& [clip, person, found] = worst(&FaceDifference::gaze_deg); found.face.gaze_deg > 0) {
    file["gaze_deg"] = {{"value", rounded(found.face.gaze_deg)},
                        {"frame", found.face.gaze_frame},
                        {"clip", clip},
                        {"person", person}};
  }
}

/// Of the part that is furthest over its tolerance. It runs on the frames of the expected motion, as the
/// report's numbers do.
Show show_of(const DiffRequest& request, const DiffCase& item) {
  const ReadLog apart;
  const DiffPart& part = item.parts.front();
  const std::array<DiffSide, 2> sides =
      DiffFiles(item.expected, item.actual, request.settings).read(part.clip);
  const std::vector<PersonPair> pairs = pair_people(sides);
  const auto pair = std::ranges::find(pairs, part.person, &PersonPair::person);
  if (pair == pairs.end() || pair->expected == nullptr || pair->actual == nullptr)
    fail_at({to_utf8(item.actual)}, "has changed while it was compared");
  const Compared& expected = *pair->expected;
  const Compared& actual = *pair->actual;
  const Difference found = compare(expected, actual, request.tolerance);
  Figure figure{.label = pairs.size() > 1 ? printable(part.person) : "",
                .colour = person_colour(0, 1),
                .motion = actual.motion.fps == expected.motion.fps
                              ? actual.motion
                              : resampled(actual.motion, expected.motion.fps)};
  const int frames = figure.motion.frames();
  figure.character = mannequin(figure.motion.skeleton, figure.colour);
  figure.seen = {0, frames};
  figure.expected = expected.motion;

  const auto plot = [&](const char* label, const std::vector<float>& values, double limit,
                        const WorstError& worst) {
    return Plot{label, found.fps, values, limit, std::min(frames - 1, worst.frame), worst.bone};
  };
  Show show{
      .numbers = std::vector<int>(frames),
      .overlays = {.skeleton = true, .input = true},
      .plots = {plot("angle, degrees", found.angles_deg, request.tolerance.angle_deg, found.angle_deg),
                plot("distance, mm", found.distances_mm, request.tolerance.distance_mm, found.distance_mm)}};
  std::iota(show.numbers.begin(), show.numbers.end(), 0);
  const bool is_angle_worse = excess(found.angle_deg, request.tolerance.angle_deg) >=
                              excess(found.distance_mm, request.tolerance.distance_mm);
  show.start_frame = show.plots[is_angle_worse ? 0 : 1].worst_frame;
  if (excess({found.face.weight}, request.tolerance.weight) >= std::max(1.0, found.size(request.tolerance)))
    show.start_frame = std::min(frames - 1, found.face.weight_frame);
  show.figures.push_back(std::move(figure));
  return show;
}

}  // namespace

std::string name_of(DiffStatus status) {
  constexpr std::array kNames{"same", "different", "missing", "unexpected", "error"};
  return kNames[index_of(status)];
}

std::string diff_summary(const std::vector<DiffCase>& cases) {
  std::vector<std::string> parts;
  for (int status = 0; status <= index_of(DiffStatus::Error); ++status) {
    if (const long count = count_of(cases, static_cast<DiffStatus>(status)); count > 0)
      parts.push_back(fmt::format("{} {}", count, name_of(static_cast<DiffStatus>(status))));
  }
  return joined(parts);
}

std::string diff_json(const DiffRequest& request, const std::vector<DiffCase>& cases) {
  Json files = Json::array();
  for (const DiffCase& item : cases) {
    Json file{{"name", item.name},
              {"expected", to_utf8(item.expected)},
              {"actual", to_utf8(item.actual)},
              {"status", name_of(item.status)},
              {"text", item.text}};
    if (!item.parts.empty()) {
      const Difference& found = item.parts.front().difference;
      Json missing = Json::array();
      for (const Bone bone : found.missing_bones) missing.push_back(name_of(bone));
      file.update({{"same_skeleton", found.same_skeleton},
                   {"expected_seconds", rounded(found.expected_seconds)},
                   {"actual_seconds", rounded(found.actual_seconds)},
                   {"missing_bones", missing},
                   {"angle_deg", worst_json(item, &Difference::angle_deg)},
                   {"distance_mm", worst_json(item, &Difference::distance_mm)}});
      add_face_json(item, file);
    }
    files.push_back(std::move(file));
  }
  return json_text({{"version", kDiffVersion},
                    {"posebake", version()},
                    {"same", count_of(cases, DiffStatus::Same) == size_of(cases)},
                    {"max_angle_deg", request.tolerance.angle_deg},
                    {"max_distance_mm", request.tolerance.distance_mm},
                    {"max_weight", request.tolerance.weight},
                    {"max_gaze_deg", request.tolerance.gaze_deg},
                    {"files", files}});
}

std::string diff_junit(const std::vector<DiffCase>& cases) {
  const long errors = count_of(cases, DiffStatus::Error);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"posebake diff\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
      cases.size(), size_of(cases) - errors - count_of(cases, DiffStatus::Same), errors);
  for (const DiffCase& item : cases) {
    xml += fmt::format(R"(    <testcase classname="posebake.diff" name="{}">)", xml_text(item.name));
    if (item.status != DiffStatus::Same) {
      xml += fmt::format(R"(<{0} message="{1}">{1}</{0}>)",
                         item.status == DiffStatus::Error ? "error" : "failure", xml_text(item.text));
    }
    xml += "</testcase>\n";
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

std::string diff_html(const DiffRequest& request, const std::vector<DiffCase>& cases) {
  std::vector<const DiffCase*> order;
  order.reserve(cases.size());
  for (const DiffCase& item : cases) order.push_back(&item);
  std::ranges::stable_sort(order, std::greater(), [&](const DiffCase* item) {
    // What could not be compared comes first.
    return std::tuple(item->status != DiffStatus::Same, item->parts.empty(),
                      item->parts.empty() ? 0 : item->parts.front().difference.size(request.tolerance));
  });
  Page page{fmt::format("{} against {}", to_utf8(request.actual), to_utf8(request.expected)),
            diff_summary(cases) + ".",
            {{"motion"}, {"status"}, {"detail"}}};
  bool is_cut = false;
  for (const DiffCase* item : order) {
    PageRow& row = page.rows.emplace_back(
        PageRow{{item->name, name_of(item->status), item->text},
                item->status == DiffStatus::Same ? RowLevel::Fine : RowLevel::Failure});
    if (!item->parts.empty() && size_of(page.shows) < kMostDiffPlayers) {
      row.show = page.add(show_of(request, *item));
    } else if (!item->parts.empty()) {
      is_cut = true;
      row.command = fmt::format("posebake diff {} {} --max-angle {} --max-distance {} --html look.html",
                                shell_word(item->expected), shell_word(item->actual),
                                request.tolerance.angle_deg, request.tolerance.distance_mm);
    } else if (item->status != DiffStatus::Error) {
      row.command =
          fmt::format("posebake preview {} -o look.html",
                      shell_word(item->status == DiffStatus::Missing ? item->expected : item->actual));
    }
  }
  if (is_cut)
    page.summary += fmt::format(" The first {} play here, and each other row gives the command to see it.",
                                kMostDiffPlayers);
  return page_html(page);
}

}  // namespace posebake
