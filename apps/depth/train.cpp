#include "train.hpp"

#include "posebake/interpret/lens.hpp"

namespace posebake {
namespace {

/// The units of each layer. At two characters for a weight, they take a little under 200 kB.
constexpr std::array kUnits{192, 192, 160, kLiftedCount};
constexpr int kExamplesPerStep = 256;
constexpr int kReports = 10;

// Adam with decoupled weight decay (Loshchilov and Hutter, 2019). The rate rises over the first share of the
// steps, which stands in for Adam's correction of its first means, and then falls evenly to zero.
constexpr float kHighestRate = 3e-3F;
constexpr float kWarmUpShare = 0.03F;
constexpr float kMeanKept = 0.9F;
constexpr float kSquareKept = 0.99F;
constexpr float kWeightDecay = 0.05F;

/// In about metres. A larger error pulls no harder, so that a limb which may point either way is put on its
/// likelier side, and not flat between the two.
constexpr float kFullPull = 0.04F;

using Numbers = Eigen::Map<Eigen::ArrayXf>;

Numbers numbers_of(std::span<float> values) { return {values.data(), size_of(values)}; }

class Adam {
 public:
  void step(std::span<float> values, std::span<const float> slopes, float rate, float decay) {
    constexpr float kLeastSquare = 1e-12F;  // It also keeps the means from becoming slow, denormal numbers.
    means_.resize(values.size());
    squares_.resize(values.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
      means_[at] = mix(slopes[at] + kLeastSquare, means_[at], kMeanKept);
      squares_[at] = mix(square(slopes[at]) + kLeastSquare, squares_[at], kSquareKept);
      values[at] -= rate * (means_[at] / std::sqrt(squares_[at]) + decay * values[at]);
    }
  }

 private:
  std::vector<float> means_;
  std::vector<float> squares_;
};

Grid<float> transposed(const Grid<float>& matrix) {
  Grid<float> result(matrix.columns(), matrix.rows(), 0);
  Eigen::Map<Eigen::MatrixXf>(result.cells().data(), matrix.rows(), matrix.columns()) =
      Eigen::Map<const Eigen::MatrixXf>(matrix.cells().data(), matrix.columns(), matrix.rows()).transpose();
  return result;
}

DepthNetwork untrained_network() {
  Dice dice(0);
  DepthNetwork network;
  int inputs = Glance::kFeatures;
  for (const int units : kUnits) {
    Grid<float> weights(inputs, units, 0);
    for (float& weight : weights.cells()) weight = dice.bell(std::sqrt(1 / static_cast<float>(inputs)));
    network.layers.push_back({std::move(weights), std::vector<float>(units)});
    inputs = units;
  }
  return network;
}

/// The slope of the loss by each depth. It counts the error of each joint, and that of each bone's extent.
Grid<float> loss_slopes(const Grid<float>& errors) {
  const auto pull = [](float error) { return std::clamp(error / kFullPull, -1.0F, 1.0F); };
  Grid<float> slopes(errors.rows(), kLiftedCount, 0);
  for (int row = 0; row < errors.rows(); ++row) {
    for (int joint = 0; joint < kLiftedCount; ++joint) slopes(row, joint) = pull(errors(row, joint));
    for (const auto& [from, to] : kSizingBones) {
      const float slope = pull(errors(row, lifted_index(to)) - errors(row, lifted_index(from)));
      slopes(row, lifted_index(to)) += slope;
      slopes(row, lifted_index(from)) -= slope;
    }
  }
  return slopes;
}

class Trainer {
 public:
  explicit Trainer(std::vector<Clip> clips) : examples_(std::move(clips), 1) {}

  /// Returns the mean error of the examples that it drew.
  float step(float rate) {
    Grid<float> features(Glance::kFeatures);
    Grid<float> depths(kLiftedCount);
    for (int row = 0; row < kExamplesPerStep; ++row) {
      const Example example = examples_.next();
      features.append(example.glance.features);
      depths.append(example.depths);
    }
    const std::vector<Grid<float>> activations = network.activations(std::move(features));
    Grid<float> errors(kExamplesPerStep, kLiftedCount, 0);
    float sum = 0;
    for (std::size_t cell = 0; cell < errors.cells().size(); ++cell) {
      errors.cells()[cell] = activations.back().cells()[cell] - depths.cells()[cell];
      sum += std::abs(errors.cells()[cell]);
    }
    descend(activations, loss_slopes(errors), rate);
    return sum / (kExamplesPerStep * kLiftedCount);
  }

  DepthNetwork network = untrained_network();

 private:
  void descend(const std::vector<Grid<float>>& activations, Grid<float> slopes, float rate) {
    for (int index = size_of(kUnits) - 1; index >= 0; --index) {
      DepthNetwork::Layer& layer = network.layers[index];
      const Grid<float>& inputs = activations[index];
      const Grid<float> by_weight = matrix_product(transposed(inputs), slopes);
      std::vector<float> by_bias(layer.biases.size());
      for (int row = 0; row < slopes.rows(); ++row) numbers_of(by_bias) += numbers_of(slopes.row(row));
      if (index > 0) {
        slopes = matrix_product(slopes, transposed(layer.weights));
        std::ranges::transform(slopes.cells(), inputs.cells(), slopes.cells().begin(),
                               [](float slope, float input) { return input > 0 ? slope : 0; });
      }
      of_weights_[index].step(layer.weights.cells(), by_weight.cells(), rate, kWeightDecay);
      of_biases_[index].step(layer.biases, by_bias, rate, 0);
    }
  }

  Examples examples_;
  std::array<Adam, kUnits.size()> of_weights_;
  std::array<Adam, kUnits.size()> of_biases_;
};

}  // namespace

DepthNetwork train_depth_network(std::vector<Clip> clips, int steps,
                                 const std::function<void(int, float)>& report) {
  Trainer trainer(std::move(clips));
  const int period = std::max(1, steps / kReports);
  float errors = 0;
  for (int step = 1; step <= steps; ++step) {
    const float done = (static_cast<float>(step) - 0.5F) / static_cast<float>(steps);
    errors += trainer.step(kHighestRate * std::min(done / kWarmUpShare, 1 - done));
    if (step % period == 0) report(step, std::exchange(errors, 0) / static_cast<float>(period));
  }
  return std::move(trainer.network);
}

}  // namespace posebake
