// Who has to decide on a move in this step, and having them do so.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// For the movers in these words of slots. It leaves their moves with the worker, and marks who has one in
/// `Crowd::decided` and `Crowd::thinkers`.
void decide_moves(Crowd& crowd, Worker& worker, std::uint32_t first_word, std::uint32_t end_word);

}  // namespace npc::crowd
