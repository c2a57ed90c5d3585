// Wider vector instructions, where the processor has them.
#pragma once

#include "posebake/core/math.hpp"

/// Does what POSEBAKE_FLATTEN does, and compiles the function a second time for AVX2. The loader chooses one.
/// Both do the same operations in the same order, without fused multiply-add, so their results have the same
/// bits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define POSEBAKE_WIDE [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define POSEBAKE_WIDE POSEBAKE_FLATTEN
#endif
