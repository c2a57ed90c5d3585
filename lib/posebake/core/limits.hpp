// The most that an input may hold. Each is far above real use; past one, the input is refused.
#pragma once

#include <cstddef>

namespace posebake {

inline constexpr int kMaxFrames = 5'000'000;
inline constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20U;
inline constexpr int kMaxJsonDepth = 64;
inline constexpr double kMinFps = 0.1;
inline constexpr double kMaxFps = 1000;
/// In a file's own unit. Squares of larger numbers would overflow a float on the way.
inline constexpr float kMaxCoordinate = 1e8F;

}  // namespace posebake
