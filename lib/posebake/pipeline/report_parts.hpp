// The pieces that posebake's JSON reports share.
#pragma once

#include "posebake/formats/io/json.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {

/// To three decimals: more would be noise, and would differ between compilers.
inline double rounded(double figure) { return std::round(figure * 1000) / 1000 + 0.0; }

/// [[first, last], ...], both included.
Json spans_json(const std::vector<Span>& spans);
Json notes_json(const Notes& notes);
Json quality_json(const Quality& quality);
Json source_json(const Source& source);
Json take_json(const Take& take);

}  // namespace posebake
