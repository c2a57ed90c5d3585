#include "posebake/pipeline/prior_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <Eigen/Cholesky>

#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"

namespace posebake {
namespace {

constexpr int kPriorVersion = 1;
constexpr std::size_t kMostComponents = 256;
/// Numbers are whole multiples of this, which keeps the file small.
constexpr float kQuantum = 1e-4F;
constexpr std::size_t kTriangleSize = kPoseSize * (kPoseSize + 1) / 2;

std::vector<float> numbers_of(const Json& component, const char* key, std::size_t count) {
  const Json list = component.is_object() ? component.value(key, Json()) : Json();
  const auto is_small = [](const Json& value) {
    return value.is_number() && std::abs(value.get<double>()) * kQuantum <= 2;
  };
  if (!list.is_array() || list.size() != count || !std::all_of(list.begin(), list.end(), is_small))
    fail("each component needs \"{}\" as {} numbers from -20000 to 20000", key, count);
  std::vector<float> numbers;
  for (const Json& value : list) numbers.push_back(kQuantum * value.get<float>());
  return numbers;
}

PosePrior parse_prior(std::string_view text, const std::string& file) {
  const Json document = parse_json(text, file);
  check_version(document, kPriorVersion, file);
  return blaming(file, [&] {
    const auto components = document.find("components");
    if (components == document.end() || !components->is_array() || components->empty() ||
        components->size() > kMostComponents)
      fail("\"components\" must be a list of 1 to {}", kMostComponents);
    PosePrior prior;
    for (const Json& component : *components) {
      const float weight = numbers_of(component, "weight", 1).front();
      if (weight <= 0) fail("each component's \"weight\" must be above 0");
      const std::vector<float> triangle = numbers_of(component, "factor", kTriangleSize);
      PoseMatrix factor = PoseMatrix::Zero();
      for (int row = 0, at = 0; row < kPoseSize; ++row) {
        for (int column = 0; column <= row; ++column) factor(row, column) = triangle[at++];
      }
      prior.components.push_back({weight, PoseVector(numbers_of(component, "mean", kPoseSize).data()),
                                  factor.lazyProduct(factor.transpose())});
    }
    return prior;
  });
}

}  // namespace

std::shared_ptr<const PosePrior> load_prior(const std::string& path) {
  if (!path.empty()) {
    Input input(to_path(path));
    return std::make_shared<const PosePrior>(parse_prior(input.rest(), input.name()));
  }
  static const auto built_in = std::make_shared<const PosePrior>(
      parse_prior(built_in_files("prior").at(0).text, "the built-in prior"));
  return built_in;
}

std::string prior_json(const PosePrior& prior, const std::string& credit) {
  const auto whole = [](float value) { return nearest_int(value / kQuantum); };
  std::vector<std::string> lines;
  for (const PosePrior::Component& component : prior.components) {
    const PoseMatrix factor =
        (component.covariance + square(10 * kQuantum) * PoseMatrix::Identity()).llt().matrixL();
    std::vector<int> mean;
    std::vector<int> triangle;
    for (int row = 0; row < kPoseSize; ++row) {
      mean.push_back(whole(component.mean[row]));
      for (int column = 0; column <= row; ++column) triangle.push_back(whole(factor(row, column)));
    }
    lines.push_back(fmt::format(R"(    {{"weight":[{}],"mean":[{}],"factor":[{}]}})",
                                std::max(1, whole(component.weight)), fmt::join(mean, ","),
                                fmt::join(triangle, ",")));
  }
  return fmt::format("{{\n  \"version\": {},\n  \"credit\": {},\n  \"components\": [\n{}\n  ]\n}}\n",
                     kPriorVersion, Json(credit).dump(-1, ' ', false, Json::error_handler_t::replace),
                     fmt::join(lines, ",\n"));
}

}  // namespace posebake
