// One copy of the kernels. kernels.cpp includes this inside a namespace for each instruction set, so the files here
// have no guards, and include nothing but each other.
#include "crowd/kernels/common.hpp"
// common.hpp has to come first.
#include "crowd/kernels/assess.hpp"
#include "crowd/kernels/choose.hpp"
#include "crowd/kernels/coast.hpp"
#include "crowd/kernels/neighbours.hpp"
#include "crowd/kernels/observe.hpp"

inline constexpr Kernels table{list_pairs, test_pairs, list_near, pick_nearest, observe, assess, choose, coast};
