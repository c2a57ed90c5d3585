#include "posebake/pipeline/batch/take_views.hpp"

#include <set>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/places.hpp"
#include "posebake/pipeline/batch/paths.hpp"

namespace posebake {
namespace {

/// The take's path with TO in place of its last FROM. Nothing if it has no FROM.
std::optional<std::filesystem::path> view_by_rule(const std::string& rule,
                                                  const std::filesystem::path& take) {
  const std::vector<std::string_view> sides = split(rule, '=');
  if (sides.size() != 2 || sides.front().empty() || sides.front() == sides.back()) {
    fail(
        "in a batch, --view takes FROM=TO, such as left=right, which turns each take's path into its view's; "
        "not {}",
        quote(rule));
  }
  std::string path = generic_name(take.lexically_normal());
  const std::size_t at = path.rfind(sides.front());
  if (at == std::string::npos) return std::nullopt;
  return to_path(path.replace(at, sides.front().size(), sides.back()));
}

}  // namespace

void name_views(const Batch& batch, std::vector<BatchTake>& takes) {
  std::set<std::string> views;
  for (const std::string& rule : view_paths(batch.settings)) {
    for (BatchTake& take : takes) {
      if (const auto view = view_by_rule(rule, take.input))
        views.insert(comparable_name(real_path(take.views.emplace_back(*view))));
    }
  }
  const auto is_view = [&](const std::filesystem::path& path) {
    return !views.empty() && views.contains(comparable_name(real_path(path)));
  };
  std::erase_if(takes, [&](const BatchTake& take) { return is_view(take.input); });
  if (!batch.report.empty() && is_view(batch.report)) refuse_to_replace(to_utf8(batch.report));
  for (const BatchTake& take : takes) {
    if (const auto output = std::ranges::find_if(take.outputs, is_view); output != take.outputs.end())
      refuse_to_replace(to_utf8(*output));
  }
}

Settings settings_of(const Batch& batch, const BatchTake& take) {
  Settings settings = batch.settings;
  std::vector<std::string> paths(take.views.size());
  std::ranges::transform(take.views, paths.begin(), to_utf8);
  set_views(settings, paths);
  return settings;
}

Baked bake_take(const Batch& batch, const BatchTake& take, Input& input, Detail detail) {
  Baked baked = bake(input, settings_of(batch, take), detail);
  if (const std::vector<std::string> rules = view_paths(batch.settings);
      !rules.empty() && take.views.empty()) {
    baked.notes.push_back(
        warning("views", "no_views",
                fmt::format("converted alone, since no --view fits its path: {}", joined(rules))));
  }
  return baked;
}

}  // namespace posebake
