// The fast Fourier transform of four signals at once. Eigen's takes its sines from the C library, whose last
// bits differ between systems.
#pragma once

#include <vector>

#include "posebake/fit/curve_fit.hpp"

namespace posebake::fuse {

struct ComplexLanes {
  Lanes real = Lanes::Zero();
  Lanes imaginary = Lanes::Zero();

  ComplexLanes conjugate() const { return {real, -imaginary}; }
  /// One lane's number in every lane.
  ComplexLanes lane(int index) const {
    return {Lanes::Constant(real[index]), Lanes::Constant(imaginary[index])};
  }
  ComplexLanes operator*(const ComplexLanes& other) const {
    return {real * other.real - imaginary * other.imaginary, real * other.imaginary + imaginary * other.real};
  }
  void operator+=(const ComplexLanes& other) {
    real += other.real;
    imaginary += other.imaginary;
  }
};

using Spectrum = std::vector<ComplexLanes>;

class Fourier {
 public:
  /// Signals are filled with zeros up to the first power of two that is at least `samples`.
  explicit Fourier(int samples);

  Spectrum of(const std::vector<Lanes>& signal) const;
  std::vector<Lanes> signal(Spectrum spectrum) const;

 private:
  void transform(Spectrum& values) const;

  std::vector<SineAndCosine> turns_;  ///< Even steps over half a circle.
};

}  // namespace posebake::fuse
