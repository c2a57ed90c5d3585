#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/pipeline/batch/take_views.hpp"
#include "posebake/pipeline/take_row.hpp"
#include "posebake/pipeline/take_show.hpp"

namespace posebake {
namespace {

using Status = BatchTake::Status;

constexpr int kBatchReportVersion = 1;
constexpr int kMostPlayers = 5;

Quality quality_of(const Json& json) {
  Quality quality;
  const Json unmeasured = json.value("not_measured", Json::array());
  for (const QualityFigure& figure : kQualityFigures) {
    if (json.contains(figure.key) && std::count(unmeasured.begin(), unmeasured.end(), figure.key) == 0)
      quality.*figure.value = json.at(figure.key).get<double>();
  }
  return quality;
}

/// How much a take wants looking at: each figure over that of a poor video take, the share of frames that
/// were missing, exchanged or out of range, and one for each warning. A clean take scores under 1.
double trouble_of(const Json& take, std::size_t warnings) {
  const Quality after = quality_of(take.at("after"));
  double trouble = after.slide_cm_per_s.value_or(0) / 10 + after.shake_mm_per_frame2.value_or(0) / 15 +
                   after.pops_per_minute.value_or(0) / 10 + after.distance_mm.value_or(0) / 30;
  for (const Json& note : take.at("notes")) {
    const std::string kind = note.at("kind");
    if (kind == "missing_frames" || kind == "exchanged_sides" || kind == "joint_limits")
      trouble += 5 * note.at("count").get<double>() / take.at("frames").get<double>();
  }
  return trouble + static_cast<double>(warnings);
}

struct Entry {
  const BatchTake* take;
  Json findings;
  double trouble = 0;
  std::size_t worst_person = 0;
};

/// Failures first.
std::vector<Entry> worst_first(const BatchPlan& plan) {
  std::vector<Entry> entries;
  for (const BatchTake& take : plan.takes) {
    Entry& entry =
        entries.emplace_back(Entry{&take, take.findings.empty() ? Json() : Json::parse(take.findings)});
    for (std::size_t person = 0; !take.findings.empty() && person < entry.findings.at("takes").size();
         ++person) {
      const double trouble = trouble_of(entry.findings["takes"][person], take.warnings.size());
      if (trouble > entry.trouble) std::tie(entry.trouble, entry.worst_person) = std::pair(trouble, person);
    }
  }
  std::ranges::stable_sort(entries, std::greater(), [](const Entry& entry) {
    return std::pair(entry.take->status == Status::Failed, entry.trouble);
  });
  return entries;
}

std::vector<std::string> names_of(const std::vector<std::filesystem::path>& files) {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), to_utf8);
  return names;
}

std::string as_json(const BatchPlan& plan) {
  Json files = Json::array();
  for (Entry& entry : worst_first(plan)) {
    const BatchTake& take = *entry.take;
    Json file{{"name", take.name}, {"input", to_utf8(take.input)}, {"status", name_of(take.status)}};
    if (take.status == Status::Failed) {
      file["error"] = take.error;
    } else {
      file.update({{"trouble", rounded(entry.trouble)},
                   {"outputs", names_of(take.outputs)},
                   {"warnings", take.warnings},
                   {"info", std::move(entry.findings)}});
    }
    file["set_aside"] = names_of(take.set_aside);
    files.push_back(std::move(file));
  }
  Json document{{"version", kBatchReportVersion}, {"posebake", version()}};
  for (const Status status : {Status::Converted, Status::Unchanged, Status::Failed})
    document[name_of(status)] = std::ranges::count(plan.takes, status, &BatchTake::status);
  document["passed_over"] = plan.passed_over.size();
  document["passed_over_files"] = plan.passed_over;
  document["files"] = std::move(files);
  return json_text(document);
}

std::string preview_command(const Batch& batch, const BatchTake& take) {
  std::string command = "posebake preview " + shell_word(take.input);
  for (const std::string& avatar : avatar_paths(batch.settings))
    command += " --avatar " + shell_word(to_path(avatar));
  for (const std::filesystem::path& view : take.views) command += " --view " + shell_word(view);
  if (batch.settings.person == "all") command += " --person all";
  return command + " -o look.html";
}

std::string as_html(const Batch& batch, const BatchPlan& plan) {
  Page page{
      "Batch into " + to_utf8(batch.out_dir),
      fmt::format(
          "{}. The worst come first. The first {} play here, and each other row gives the command to see "
          "it. Figures are before → after clean-up; less is better.",
          batch_summary(plan), kMostPlayers),
      quality_columns({{"take"}, {"trouble", "Under 1 for a clean take"}})};
  page.passed_over = plan.passed_over;
  const std::optional<Rig> avatar = avatar_of(batch.settings);
  for (const Entry& entry : worst_first(plan)) {
    const BatchTake& take = *entry.take;
    if (take.status == Status::Failed) {
      page.rows.push_back({{take.name, "failed"}, RowLevel::Failure, take.error});
      continue;
    }
    const Json& person = entry.findings.at("takes").at(entry.worst_person);
    PageRow& row = page.rows.emplace_back(
        PageRow{quality_cells({take.name, fmt::format("{:.1f}", entry.trouble)}, quality_of(person["before"]),
                              quality_of(person["after"]))});
    if (!take.warnings.empty()) {
      row.level = RowLevel::Warning;
      row.reason = counted(size_of(take.warnings), "warning");
    }
    for (const std::string& text : take.warnings) row.remarks.push_back({text, true});
    for (const Json* notes : {&entry.findings.at("notes"), &person.at("notes")}) {
      for (const Json& note : *notes) {
        if (!note.value("warning", false)) row.remarks.push_back({note.at("text").get<std::string>()});
      }
    }
    if (size_of(page.shows) == kMostPlayers) {
      row.command = preview_command(batch, take);
      continue;
    }
    Input input(take.input);
    Baked baked = bake_take(batch, take, input, Detail::Quality);
    row.show = page.add(show_of(baked, batch.settings, avatar));
    row.figure = static_cast<int>(entry.worst_person);
  }
  return page_html(page);
}

}  // namespace

std::string name_of(Status status) {
  constexpr std::array kNames{"to do", "converted", "unchanged", "failed"};
  return kNames[index_of(status)];
}

std::string batch_summary(const BatchPlan& plan) {
  std::vector<std::string> parts;
  for (const Status status : {Status::Converted, Status::Unchanged, Status::Failed, Status::Pending}) {
    const long count = std::ranges::count(plan.takes, status, &BatchTake::status);
    if (count > 0 || status != Status::Pending) parts.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  if (!plan.passed_over.empty())
    parts.push_back(counted(size_of(plan.passed_over), "other file") + " passed over");
  return joined(parts);
}

std::string batch_report(const Batch& batch, const BatchPlan& plan) {
  return has_extension(batch.report, ".html") ? as_html(batch, plan) : as_json(plan);
}

}  // namespace posebake
