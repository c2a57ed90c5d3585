#include "posebake/fuse/fourier.hpp"

#include <bit>

namespace posebake::fuse {

Fourier::Fourier(int samples) : turns_(std::bit_ceil(static_cast<unsigned>(std::max(samples, 2))) / 2) {
  for (int step = 0; step < size_of(turns_); ++step)
    turns_[step] = sine_and_cosine(-kPi * static_cast<float>(step) / static_cast<float>(turns_.size()));
}

// Cooley and Tukey's scheme, in place.
void Fourier::transform(Spectrum& values) const {
  const std::size_t size = values.size();
  for (std::size_t at = 1, reversed = 0; at < size; ++at) {
    std::size_t bit = size / 2;
    for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
    reversed ^= bit;
    if (at < reversed) std::swap(values[at], values[reversed]);
  }
  for (std::size_t half = 1; half < size; half *= 2) {
    const std::size_t stride = turns_.size() / half;
    for (std::size_t start = 0; start < size; start += 2 * half) {
      for (std::size_t step = 0; step < half; ++step) {
        const auto [sine, cosine] = turns_[step * stride];
        ComplexLanes& even = values[start + step];
        ComplexLanes& odd = values[start + step + half];
        const ComplexLanes turned = odd * ComplexLanes{Lanes::Constant(cosine), Lanes::Constant(sine)};
        odd = {even.real - turned.real, even.imaginary - turned.imaginary};
        even += turned;
      }
    }
  }
}

Spectrum Fourier::of(const std::vector<Lanes>& signal) const {
  Spectrum values(2 * turns_.size());
  for (std::size_t at = 0; at < signal.size(); ++at) values[at].real = signal[at];
  if (!signal.empty()) transform(values);
  return values;
}

std::vector<Lanes> Fourier::signal(Spectrum spectrum) const {
  for (ComplexLanes& value : spectrum) value = value.conjugate();
  transform(spectrum);
  std::vector<Lanes> samples;
  samples.reserve(spectrum.size());
  for (const ComplexLanes& value : spectrum)
    samples.emplace_back(value.real / static_cast<float>(spectrum.size()));
  return samples;
}

}  // namespace posebake::fuse
