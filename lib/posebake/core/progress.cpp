#include "posebake/core/progress.hpp"

#include <array>
#include <utility>

namespace posebake {
namespace {

thread_local const ProgressWatcher::Listener* current = nullptr;

/// In order, with each one's usual share of the time.
constexpr std::array<std::pair<std::string_view, double>, 12> kStages{{{"read", 0.17},
                                                                       {"gaps", 0.03},
                                                                       {"sides", 0.03},
                                                                       {"outliers", 0.07},
                                                                       {"smooth", 0.30},
                                                                       {"floor", 0.02},
                                                                       {"travel", 0.02},
                                                                       {"feet", 0.03},
                                                                       {"solve", 0.16},
                                                                       {"plant", 0.04},
                                                                       {"retarget", 0.01},
                                                                       {"write", 0.12}}};

}  // namespace

ProgressWatcher::ProgressWatcher(Listener listener)
    : listener_(std::move(listener)), previous_(std::exchange(current, &listener_)) {}

ProgressWatcher::~ProgressWatcher() { current = previous_; }

void report_progress(std::string_view stage, double done) {
  double before = 0;
  for (const auto& [name, share] : kStages) {
    if (name == stage && current != nullptr) (*current)(stage, before + done * share);
    before += share;
  }
}

}  // namespace posebake
