#include <npc/result.hpp>

#include <cstdio>
#include <cstdlib>

namespace npc::detail {

void abort_with(const Error& error) {
  static_cast<void>(std::fprintf(stderr, "npc: %s\n", error.message.c_str()));
  std::abort();
}

void abort_for_missing_error() { abort_with({ErrorCode::WrongState, "Result::error: the call succeeded"}); }

}  // namespace npc::detail
