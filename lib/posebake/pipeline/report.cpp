#include "posebake/pipeline/report.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/pipeline/summary.hpp"

namespace posebake {
namespace {

constexpr int kReportVersion = 2;

/// [[first, last], ...], both included.
Json spans_json(const std::vector<Span>& spans) {
  Json list = Json::array();
  for (const Span span : spans) list.push_back(Json::array({span.begin, span.end - 1}));
  return list;
}

Json notes_json(const Notes& notes) {
  Json list = Json::array();
  for (const Note& note : notes) {
    Json item{{"stage", note.stage}, {"kind", note.kind},       {"text", note.text},
              {"count", note.count}, {"warning", note.warning}, {"frames", spans_json(note.frames)}};
    item["figures"] = Json::object();
    for (const auto& [name, value] : note.figures) item["figures"][name] = rounded(value);
    list.push_back(std::move(item));
  }
  return list;
}

Json quality_json(const Quality& quality) {
  Json figures;
  Json unmeasured = Json::array();
  for (const QualityFigure& figure : kQualityFigures) {
    const std::optional<double>& value = quality.*figure.value;
    figures[figure.key] = value ? Json(rounded(*value)) : Json();
    if (!value) unmeasured.push_back(figure.key);
  }
  figures["not_measured"] = std::move(unmeasured);
  return figures;
}

Json source_json(const Source& source) {
  Json people = Json::array();
  for (const Appearance& person : source.people) {
    people.push_back({{"id", person.ids.front()},
                      {"ids", person.ids},
                      {"frames", total_length(person.seen)},
                      {"seen", spans_json(person.seen)}});
  }
  return {{"file", source.name},
          {"format", source.format},
          {"layout", source.layout},
          {"frames", source.frames},
          {"fps", rounded(source.fps)},
          {"seconds", rounded(source.seconds)},
          {"start_frame", source.start_frame},
          {"unit", unit_name(source.space.metres_per_unit)},
          {"metres_per_unit", *parse_number(fmt::format("{}", source.space.metres_per_unit))},
          {"up", name_of(source.space.up)},
          {"handedness", name_of(source.space.handedness)},
          {"travel", name_of(source.traits.travel)},
          {"people", people}};
}

Json take_json(const Take& take) {
  Json stages = Json::array();
  for (const StageQuality& stage : take.stages) {
    stages.push_back({{"stage", stage.stage},
                      {"before", quality_json(stage.before)},
                      {"after", quality_json(stage.after)}});
  }
  return {{"person", take.person},
          {"frames", take.frames()},
          {"leg_length_mm", rounded(1000 * take.motion.skeleton.leg_length())},
          {"notes", notes_json(take.notes)},
          {"before", quality_json(take.before)},
          {"after", quality_json(take.after)},
          {"stages", stages}};
}

/// `notes` are those of reading it. The figures of a view that is left out would mean nothing, so they are
/// null.
Json view_json(const View& view, const std::string& name, const Notes& notes) {
  const fuse::ViewFinding& found = view.found;
  const auto figure = [&](double value) { return view.is_fused() ? Json(rounded(value)) : Json(); };
  const std::optional<float> fov = field_of_view(view, notes);
  return {{"file", name},
          {"status", name_of(found.verdict)},
          {"offset_s", figure(view.start_s())},
          {"drift_ms_per_min", figure(60'000 * (found.camera.rate - 1))},
          {"overlap_s", figure(found.agreement.seconds)},
          {"angle_deg", figure(degrees(found.agreement.angle))},
          {"residual_mm", figure(1000 * found.agreement.residual)},
          {"fov_deg", fov ? figure(degrees(*fov)) : Json()},
          {"mirrored", view.is_fused() && found.camera.is_mirrored},
          {"people", found.people},
          {"astray", spans_json(found.astray)},
          {"notes", notes_json(view.notes)}};
}

void add_findings(Json& document, const Baked& baked) {
  document["views"] = Json::array();
  for (const View& view : baked.filming.views) {
    document["views"].push_back(view.name.empty() ? view_json(view, baked.source.name, baked.notes)
                                                  : view_json(view, view.name, view.notes));
  }
  document["notes"] = notes_json(baked.notes);
  document["takes"] = Json::array();
  for (const Take& take : baked.takes) document["takes"].push_back(take_json(take));
}

}  // namespace

std::string report_json(const Converted& converted) {
  Json document{
      {"version", kReportVersion}, {"posebake", version()}, {"input", source_json(converted.baked.source)}};
  add_findings(document, converted.baked);
  document["outputs"] = Json::array();
  for (const WrittenFile& file : converted.files) {
    document["outputs"].push_back({{"file", file.name}, {"format", file.format}, {"person", file.person}});
  }
  return json_text(document);
}

std::string info_json(const Baked& baked) {
  Json document{{"version", kReportVersion}, {"posebake", version()}};
  document.update(source_json(baked.source));
  add_findings(document, baked);
  return json_text(document);
}

}  // namespace posebake
