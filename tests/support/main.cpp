#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

int main(int count, char** words) try {
  return Catch::Session().run(count, words);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
