#include "command.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"

namespace posebake::cli {

double Arguments::number(const std::string& key, double fallback, double least, double most) const {
  const std::optional<double> value = has(key) ? parse_number(text(key)) : fallback;
  if (!(value >= least && value <= most))
    fail("{} must be a number from {} to {}, not {}", key, least, most, quote(text(key)));
  return *value;
}

std::vector<Command> commands() {
  std::vector<Command> all{convert_command(), join_command(),   batch_command(),
                           info_command(),    diff_command(),   preview_command(),
                           play_command(),    record_command(), pipeline_command()};
  for (Command& command : all) {
    command.options.push_back({"-j,--threads", "N", "Threads to use (default: all cores)"});
    command.options.push_back({"-q,--quiet", "", "Print only errors and warnings"});
    command.options.push_back({"-v,--verbose", "", "Print each guess and repair with its frames"});
  }
  return all;
}

}  // namespace posebake::cli
