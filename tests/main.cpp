// Catch2 2 is one header whose implementation is compiled here, once. Catch2 3 brings its own main.
#define CATCH_CONFIG_MAIN
#include "support/catch.hpp"
