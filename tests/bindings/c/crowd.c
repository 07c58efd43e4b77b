// Does what cpp/crowd.cpp does.
#include "must.h"

#include <time.h>

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const long side = strtol(arguments[1], NULL, 10);
  NpcWorldDef settings = npc_default_world_def();
  settings.seed = 1;
  settings.tag = 7;
  NpcWorld* world = NULL;
  must(npc_world_create(&settings, &world));
  NpcOrder wander = npc_order_wander();
  wander.as.wander.radius = 15;
  wander.as.wander.shortest_pause = wander.as.wander.longest_pause = 0;
  for (long row = 0; row < side; ++row) {
    for (long column = 0; column < side; ++column) {
      NpcAgentDef def = npc_default_agent_def();
      NpcAgentId id;
      def.position = npc_point2((float)(3 * column), (float)(3 * row));
      must(npc_world_spawn(world, &def, &id));
      must(npc_world_order(world, id, &wander));
    }
  }
  must(npc_world_run_for(world, 2));

  const int frames = 600;
  double sum = 0;
  int arrivals = 0;
  const clock_t start = clock();
  for (int frame = 0; frame < frames; ++frame) {
    NpcAgentList agents;
    NpcEventList events;
    must(npc_world_update(world, 1.0 / 60, NULL));
    must(npc_world_agents(world, &agents));
    must(npc_world_events(world, &events));
    for (size_t i = 0; i < agents.count; ++i) sum += agents.data[i].position.x;
    for (size_t i = 0; i < events.count; ++i) arrivals += events.data[i].kind == NPC_EVENT_ARRIVED;
  }
  printf("%.4f %.0f/%d\n", 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC / frames, sum, arrivals);
  must(npc_world_destroy(world));
  return 0;
}
