"""What the headers cannot say about their own binding. Everything else is derived from them."""

# What the C++ API has and the C API lacks. Anything else that cannot be bound stops the generator.
LEFT_OUT = {
    "Result": "C has NpcStatus",
    "AgentRange": "`agents` gives an array",
    "World::on": "it is `on_any` with a test of the event's kind",
    "Realm::on": "it is `on_any` with a test of the event's kind",
    "WorldDef::memory": "a std::pmr::memory_resource is a C++ class",
    "RealmDef::memory": "a std::pmr::memory_resource is a C++ class",
    "Jobs::parallel_for": "it hands C++ functions to the game; `thread_pool` makes a Jobs",
    "Jobs::threads": "it goes with `parallel_for`",
}

# A struct that C sees as a handle. So it sees every class.
OPAQUE = {"Jobs"}

# Only a callback is given one of these.
LENT_ONLY = {"RuleContext"}

# C has no overloads. Those that differ in a kind of id are named after it, and these are the others.
OVERLOADS = {
    "World::interrupt(AgentId, Order, text)": "interrupt_as",
    "World::set_fact(AgentId, text, Value)": "set_agent_fact",
    "World::define_fact(AgentId, Fact)": "define_agent_fact",
    "World::remove_fact(AgentId, text)": "remove_agent_fact",
    "World::fact(AgentId, text)": "agent_fact",
    "World::facts(AgentId)": "agent_facts",
    "World::relation(AgentId, AgentId)": "relation_between",
    "World::thing_in_front(AgentId, float)": "thing_in_front_within",
    "World::save(Checkpoint)": "save_checkpoint",
    "World::restore(Checkpoint)": "restore_checkpoint",
    "Realm::save(RealmCheckpoint)": "save_checkpoint",
    "Realm::restore(RealmCheckpoint)": "restore_checkpoint",
    "Realm::walking_distance(AgentId, text, Point)": "walking_distance_to_point",
    "Map::open_plane(Up, float)": "tiled_plane",
    "Scene::reload_orders(text, text)": "reload_orders_from",
    "Recorder::attach(Realm)": "attach_realm",
    "Recorder::record(Realm)": "record_realm",
    "::four_way(Point, SpriteDirection, ScreenY)": "four_way_from",
    "::eight_way(Point, SpriteDirection, ScreenY)": "eight_way_from",
    "::to_json(text, Event, Namer)": "realm_event_to_json",
}

# These are overloaded on their first parameter, and take its name: `order_to_string`.
NAMED_BY_TYPE = {"to_string", "to_json", "debug_colour", "debug_text"}

# A callback is named after where it is first given, unless that says too little.
CALLBACKS = {"World::on_any": "EventCallback", "Realm::on_any": "RealmEventCallback",
             "Realm::on_step": "RealmStepCallback"}

# Parameters and results that are strings in C++, but need not be text.
BYTES = {"bytes", "attachment", "FileReader"}

# A number is a length if its comment begins with "Metres", or it has one of these names.
LENGTHS = {"radius", "distance", "height", "reach", "range", "tile_size", "walk_speed", "run_speed", "acceleration",
           "turning_radius", "headroom", "walking_distance"}
# A point or a vector is a length unless it has one of these.
DIRECTIONS = {"facing", "draw_facing", "direction", "queue", "rotation"}
