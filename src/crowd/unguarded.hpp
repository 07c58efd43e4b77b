// Write access to a body's records that leaves it coasting. It is for the step itself, for bookkeeping that no course
// depends on, and for snapshots, which restore the coasting flags too. All else goes through `change_course`.
#pragma once

#include "crowd/guarded.hpp"

namespace npc::crowd {

template <class Record>
base::Vector<Record>& unguarded(Guarded<Record>& array) {
  return array.records_;
}

}  // namespace npc::crowd
