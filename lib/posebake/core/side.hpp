#pragma once

#include <array>
#include <cstdint>

#include "posebake/core/grid.hpp"

namespace posebake {

/// The performer's own left and right.
enum class Side : std::uint8_t { Left, Right };

inline constexpr std::array kSides{Side::Left, Side::Right};

template <class T>
using PerSide = EnumArray<Side, T, 2>;

constexpr Side opposite(Side side) { return side == Side::Left ? Side::Right : Side::Left; }

/// The sign of X on that side of a figure at rest.
constexpr float outwards(Side side) { return side == Side::Left ? 1.0F : -1.0F; }

}  // namespace posebake
