#ifndef NPC_TESTS_MUST_H
#define NPC_TESTS_MUST_H

#include <npc/npc.h>

#include <stdio.h>
#include <stdlib.h>

static inline void must(NpcStatus status) {
  if (status == NPC_OK) return;
  (void)fprintf(stderr, "%s\n", npc_error_message());
  exit(EXIT_FAILURE);
}

#endif
