#include <new>

#include "command.hpp"
#include "console.hpp"
#include "posebake/core/platform/system.hpp"

int main(int count, char** words) {
  using namespace posebake::cli;
  posebake::prepare_process();
  try {
    return run_command_line({words + 1, words + count});
  } catch (const std::bad_alloc&) {
    tell_error("out of memory");
  } catch (const std::exception& error) {
    tell_error(error.what());
  }
  return kFailed;
}
