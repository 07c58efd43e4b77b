// Does what cpp/play.cpp does.
#include "must.h"

#include <inttypes.h>

static NpcScene* load(const char* path, NpcWorld** world) {
  NpcSceneOptions options = npc_default_scene_options();
  NpcScene* scene = NULL;
  options.tag = 7;
  must(npc_scene_load(path, &options, &scene));
  must(npc_scene_world(scene, world));
  return scene;
}

static void play(NpcWorld* world) {
  int arrivals = 0;
  for (int frame = 0; frame < 600; ++frame) {
    NpcEventList events;
    must(npc_world_update(world, 1.0 / 60, NULL));
    must(npc_world_events(world, &events));
    for (size_t i = 0; i < events.count; ++i) arrivals += events.data[i].kind == NPC_EVENT_ARRIVED;
  }
  uint64_t hash = 0;
  must(npc_world_state_hash(world, &hash));
  printf("state %" PRIx64 " after %d arrivals\n", hash, arrivals);
}

static void give_orders(NpcScene* scene, NpcWorld* world) {
  NpcAgentId thief;
  NpcAgentId dog;
  const char* tags[] = {"dog"};
  NpcAgentDef def = npc_default_agent_def();
  def.position = npc_point2(5.5F, 1.5F);
  def.radius = 0.25F;
  def.tags = (NpcTextList){tags, 1};
  def.name = "Rex";
  must(npc_scene_agent(scene, "Zoë", &thief));
  must(npc_world_spawn(world, &def, &dog));
  must(npc_world_order_text(world, thief, "take purse, go to Café, say Voilà"));

  NpcOrder steps[] = {npc_order_go_to(), npc_order_follow()};
  steps[0].as.go_to.target = npc_target_point(npc_point2(5.5F, 5.5F));
  steps[1].as.follow.target = npc_target_agent(thief);
  steps[1].as.follow.distance = 1.5F;
  steps[1].as.follow.run = true;
  NpcOrder routine = npc_order_routine();
  routine.as.routine.steps = (NpcOrderList){steps, 2};
  must(npc_world_order(world, dog, &routine));
  const NpcValue yes = npc_truth(true);
  must(npc_world_set_fact(world, "raining", &yes));
}

int main(int count, char** arguments) {
  if (count < 3) return 2;
  NpcWorld* world = NULL;
  NpcScene* scene = load(arguments[1], &world);
  give_orders(scene, world);
  play(world);
  NpcByteList saved;
  must(npc_world_save(world, &saved));
  FILE* file = fopen(arguments[2], "wb");
  if (file == NULL) return 1;
  const size_t written = fwrite(saved.data, 1, saved.count, file);
  if (fclose(file) != 0 || written != saved.count) return 1;
  must(npc_scene_destroy(scene));

  for (int i = 3; i < count; ++i) {
    static uint8_t bytes[1 << 20];
    file = fopen(arguments[i], "rb");
    if (file == NULL) return 1;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    if (fclose(file) != 0) return 1;
    scene = load(arguments[1], &world);
    must(npc_scene_restore(scene, bytes, size, NULL));
    play(world);
    must(npc_scene_destroy(scene));
  }
  return 0;
}
