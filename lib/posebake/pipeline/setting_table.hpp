// The key, range and meaning of each setting: the one source of --set, pipeline JSON and the manual's page.
#pragma once

#include <variant>

#include "posebake/pipeline/settings.hpp"

namespace posebake {

struct Setting {
  std::string key;  ///< "stage.name".
  std::variant<bool*, float*, double*, std::string*> value;
  std::string meaning;
  double least = 0;
  double most = 0;
  std::vector<std::string> choices;  ///< Empty where any text will do.

  std::string_view stage() const { return std::string_view(key).substr(0, key.find('.')); }
  std::string_view name() const { return std::string_view(key).substr(key.find('.') + 1); }
};

/// In pipeline order, pointing into `settings`.
std::vector<Setting> setting_table(Settings& settings);

}  // namespace posebake
