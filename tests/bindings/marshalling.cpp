// Values on their way between C and C++.
#include "bindings/c/entry.hpp"
#include "bindings/c/marshal.hpp"
#include "bindings/reflection/operations.hpp"
#include "schema/definitions.hpp"
#include "schema/events.hpp"
#include "support/catch.hpp"
#include "support/seeds.hpp"

#include <npc/world.hpp>

#include <cstring>
#include <random>

using namespace npc;
using namespace npc::bindings;

namespace {

const Type& type_called(std::string_view name) {
  const Type* found = called(all_types(), name);
  REQUIRE(found != nullptr);
  return *found;
}

template <class Bytes>
Bytes* at_offset(Bytes* value, std::size_t offset) {
  return static_cast<std::conditional_t<std::is_const_v<Bytes>, const char, char>*>(value) + offset;
}

bool is_same_value(const Type& type, const void* a, const void* b) {
  switch (type.kind) {
    case Kind::Text:
      return *static_cast<const std::string*>(a) == *static_cast<const std::string*>(b);
    case Kind::Record:
      return std::ranges::all_of(type.members, [&](const Member& field) {
        return is_same_value(*field.type, at_offset(a, field.offset), at_offset(b, field.offset));
      });
    case Kind::Variant:
      return std::ranges::all_of(type.members, [&](const Member& kind) {
        if (kind.type == nullptr) return true;
        return kind.get_if(a) == nullptr || kind.get_if(b) == nullptr
                   ? kind.get_if(a) == kind.get_if(b)
                   : is_same_value(*kind.type, kind.get_if(a), kind.get_if(b));
      });
    case Kind::List:
    case Kind::Array:
    case Kind::Optional: {
      const Elements left = type.operations.elements(a);
      const Elements right = type.operations.elements(b);
      bool is_same = left.count == right.count;
      for (std::size_t i = 0, size = type.element->size; is_same && i < left.count; ++i)
        is_same = is_same_value(*type.element, at_offset(left.data, i * size), at_offset(right.data, i * size));
      return is_same;
    }
    case Kind::Map:
    case Kind::Handle:
    case Kind::Callback:
      return true;
    default:
      return std::memcmp(a, b, type.size) == 0;
  }
}

/// Small numbers and a few words, so that a world accepts some of it.
struct Filler {
  std::mt19937_64 random;
  std::vector<AgentId> agents{};

  void fill_container(const Type& type, void* value, int depth) {
    const std::size_t count = type.kind == Kind::Array ? type.count : depth > 5 ? 0 : random() % 3;
    void* first = type.operations.resize(value, count);
    for (std::size_t i = 0; i < type.operations.elements(value).count; ++i)
      fill(*type.element, at_offset(first, i * type.element->size), depth + 1);
  }

  void fill(const Type& type, void* value, int depth = 0) {
    const std::uint64_t draw = random();
    if (type.kind == Kind::Text) {
      *static_cast<std::string*>(value) = std::array{"", "key", "Zoë", "wander"}[draw % 4];
    } else if (type.kind == Kind::Record) {
      for (const Member& field : type.members) {
        if (random() % 3 == 0) fill(*field.type, at_offset(value, field.offset), depth + 1);
      }
    } else if (type.kind == Kind::Variant) {
      const Member& kind = type.members[draw % type.members.size()];
      if (kind.type == nullptr || depth > 8) return;
      const Object held(*kind.type);
      fill(*kind.type, held.get(), depth + 1);
      kind.move_into(value, held.get());
    } else if (type.operations.resize != nullptr) {
      fill_container(type, value, depth);
    } else if (type.kind == Kind::Real && type.size == sizeof(float)) {
      *static_cast<float*>(value) = static_cast<float>(draw % 32) / 4;
    } else if (type.kind == Kind::Real) {
      *static_cast<double*>(value) = static_cast<double>(draw % 8) / 32;
    } else if (type.kind == Kind::Id && !agents.empty()) {
      *static_cast<std::uint64_t*>(value) = agents[draw % agents.size()].value;
    } else if (type.kind <= Kind::Id) {
      std::memset(value, 0, type.size);
      const std::size_t values = type.kind == Kind::Bool ? 2 : type.kind == Kind::Enum ? type.members.size() : 9;
      *static_cast<std::uint8_t*>(value) = static_cast<std::uint8_t>(draw % values);
    }
  }
};

template <class C>
void check_struct(const Layouts& layouts, const char* name, const C& defaults) {
  CAPTURE(name);
  const Type& type = type_called(name);
  CHECK(layouts.of(type).size == sizeof(C));
  CHECK(layouts.of(type).alignment == alignof(C));
  const Object read(type);
  REQUIRE(FromC().read(layouts.of(type), &defaults, read.get()));
  CHECK(is_same_value(type, read.get(), Object(type).get()));
}

/// Pixels are scaled by what the headers' words say, and the tables know it for certain.
struct UnitCheck {
  const Type& type;

  void operator()(const schema::FieldInfo& info) const {
    CAPTURE(type.name, info.name);
    const Member* field = called(type.members, info.name);
    REQUIRE(field != nullptr);
    const std::string_view held = field->type->name;
    const std::string_view unit = info.spec.range.unit;
    if (held == "float" && !unit.empty()) CHECK(field->is_length == unit.starts_with("metres"));
    // A door's span is a direction whose length counts.
    if (held == "Point" && info.name != "span") CHECK(field->is_length == (info.spec.role != schema::Role::Direction));
  }
};

template <class... T>
void check_units(const std::variant<T...>* /*types*/) {
  (schema::table<T>.for_each(UnitCheck{type_called(schema::table<T>.name)}), ...);
}

// A struct, an order and their tables, as they might be in a second revision.

struct Eyes {
  float range = 10;
  std::string colour = "brown";  // new
  int count = 2;
};
using Deed = std::variant<int, Eyes>;  // its second is new
struct Guard {
  Eyes eyes;
  double pay = 3;  // new
  std::vector<Eyes> spares;
  Deed deed;
};

struct SecondRevision {
  std::array<Type, 8> types;
  std::array<Member, 3> eyes{{{"range", types.data(), offsetof(Eyes, range)},
                              {"colour", &types[3], offsetof(Eyes, colour), 2},
                              {"count", &types[1], offsetof(Eyes, count)}}};
  std::array<Member, 2> deed{alternative<Deed, int>({"number", &types[1]}),
                             alternative<Deed, Eyes>({"eyes", &types[4], 0, 2})};
  std::array<Member, 4> guard{{{"eyes", &types[4], offsetof(Guard, eyes)},
                               {"pay", &types[2], offsetof(Guard, pay), 2},
                               {"spares", &types[5], offsetof(Guard, spares)},
                               {"deed", &types[6], offsetof(Guard, deed)}}};

  SecondRevision() {
    types = {type_called("float"),
             type_called("int"),
             type_called("double"),
             type_called("text"),
             Type{"Eyes", Kind::Record, sizeof(Eyes), value_operations<Eyes>(), eyes},
             Type{"List", Kind::List, sizeof(std::vector<Eyes>), list_operations<std::vector<Eyes>>(), {}, &types[4]},
             Type{"Deed", Kind::Variant, sizeof(Deed), value_operations<Deed>(), deed},
             Type{"Guard", Kind::Record, sizeof(Guard), value_operations<Guard>(), guard}};
  }
};

struct FirstEyes {
  float range;
  int count;
};
struct FirstGuard {
  FirstEyes eyes;
  const FirstEyes* spares;
  std::size_t spare_count;
  struct {
    std::uint8_t kind;
    int number;
  } deed;
};

}  // namespace

TEST_CASE("Every struct of npc.h has the size that the library expects, and the defaults of C++") {
  const Layouts layouts(all_types(), NPC_REVISION);
#define EACH(Name, name) check_struct(layouts, #Name, npc_default_##name());
#include "every_struct.inc"
#undef EACH
  CHECK(layouts.of(type_called("Order")).size == sizeof(NpcOrder));
  CHECK(layouts.of(type_called("Event")).size == sizeof(NpcEvent));
  CHECK(layouts.of(type_called("Agent")).is_as_in_cpp);
}

TEST_CASE("Any value of any type comes back from C as it was") {
  const Layouts layouts(all_types(), NPC_REVISION);
  Filler filler{std::mt19937_64(GENERATE(from_range(test::seeds_to_try(20, 1))))};
  for (const Type& type : all_types()) {
    if (type.kind == Kind::Handle) continue;
    const Object value(type);
    const Object again(type);
    filler.fill(type, value.get());
    ToC out;
    std::byte* in_c = out.allocate(layouts.of(type).size);
    out.write(layouts.of(type), value.get(), in_c);
    if (!FromC().read(layouts.of(type), in_c, again.get()) || !is_same_value(type, value.get(), again.get()))
      FAIL(type.name);
  }
}

TEST_CASE("The bindings take a field for a length just where its table does") {
  check_units(static_cast<const Order*>(nullptr));
  check_units(static_cast<const Event*>(nullptr));
  check_units(static_cast<const std::variant<AgentDef, Senses, Waypoint, DoorDef, ZoneDef, ItemDef, LinkDef,
                                             ObstacleDef, SpotDef, TerrainRule>*>(nullptr));
}

TEST_CASE("A program of an earlier revision keeps its own structs, inside others and in arrays too") {
  const SecondRevision now;
  const Layouts layouts(now.types, 1);
  const Layout& layout = layouts.of(now.types.back());
  REQUIRE(layout.size == sizeof(FirstGuard));

  const std::array<FirstEyes, 2> spares{{{1, 3}, {2, 4}}};
  const FirstGuard given{{7, 1}, spares.data(), 2, {0, 9}};
  Guard guard;
  REQUIRE(FromC().read(layout, &given, &guard));
  CHECK((guard.eyes.range == 7 && guard.eyes.count == 1 && std::get<int>(guard.deed) == 9));
  CHECK((guard.spares.at(1).range == 2 && guard.spares.at(1).count == 4));
  CHECK((guard.pay == 3 && guard.eyes.colour == "brown" && guard.spares.at(1).colour == "brown"));

  guard.deed = Eyes{};
  FirstGuard result{};
  ToC out;
  out.write(layout, &guard, &result);
  CHECK((result.eyes.count == 1 && result.spare_count == 2 && result.spares[1].count == 4));
  CHECK((result.deed.kind == 1 && result.deed.number == 0));
  CHECK(Layouts(now.types, 2).of(now.types.back()).size > sizeof(FirstGuard));
}

TEST_CASE("Every function refuses a null handle, a stale one and one of another kind") {
  NpcCheckpoint* stale = nullptr;
  NpcJobs* jobs = nullptr;
  REQUIRE(npc_checkpoint_create(&stale) == NPC_OK);
  REQUIRE(npc_checkpoint_destroy(stale) == NPC_OK);
  REQUIRE(npc_thread_pool(1, &jobs) == NPC_OK);
  for (const void* handle : std::array<const void*, 3>{nullptr, stale, jobs}) {
    for (std::size_t index = 0; index < all_functions().size(); ++index) {
      const Function& function = all_functions()[index];
      if (function.parameters.empty() || function.parameters[0].type->kind != Kind::Handle) continue;
      const std::vector<const void*> arguments(function.parameters.size(), static_cast<const void*>(&handle));
      if (call_from_c(index, revision_of_handle, arguments, nullptr) != NPC_ERROR_UNKNOWN_ID ||
          !std::string_view(npc_error_message()).starts_with(function.name))
        FAIL(function.name << ": " << npc_error_message());
    }
  }
  CHECK(npc_checkpoint_destroy(stale) == NPC_ERROR_UNKNOWN_ID);
  CHECK(npc_jobs_destroy(jobs) == NPC_OK);
}

TEST_CASE("Random calls through C do to a world just what they do in C++") {
  const Layouts layouts(all_types(), NPC_REVISION);
  Filler filler{std::mt19937_64(GENERATE(from_range(test::seeds_to_try(3, 1))))};
  World direct = World::create({.on_error = [](const Error&) {}, .tag = 7}).value();
  NpcWorldDef def = npc_default_world_def();
  def.tag = 7;
  NpcWorld* world = nullptr;
  REQUIRE(npc_world_create(&def, &world) == NPC_OK);

  int successes = 0;
  for (int round = 0; round < 8'000; ++round) {
    const std::size_t index = filler.random() % all_functions().size();
    const Function& function = all_functions()[index];
    const auto is_handle = [](const Member& each) { return each.type->kind == Kind::Handle; };
    if (function.parameters.empty() || std::string_view(function.parameters[0].type->name) != "World" ||
        std::ranges::count_if(function.parameters, is_handle) > 1 ||
        (function.result.type != nullptr && is_handle(function.result)))
      continue;
    if (filler.agents.size() < 4 || round % 200 == 0) {
      const NpcAgentDef usual = npc_default_agent_def();
      if (const Result<AgentId> id = direct.spawn({})) filler.agents.push_back(*id);
      npc_world_spawn(world, &usual, nullptr);
    }
    std::vector<Object> values;
    std::vector<void*> in_cpp{&direct};
    std::vector<const void*> in_c{static_cast<const void*>(&world)};
    ToC out;
    for (const Member& parameter : function.parameters.subspan(1)) {
      in_cpp.push_back(values.emplace_back(*parameter.type).get());
      filler.fill(*parameter.type, in_cpp.back());
      std::byte* converted = out.allocate(layouts.of(*parameter.type).size);
      out.write(layouts.of(*parameter.type), in_cpp.back(), converted);
      in_c.push_back(converted);
    }
    Call call{in_cpp, function.result.type};
    function.run(call);
    std::byte* result = call.result_type != nullptr ? out.allocate(layouts.of(*call.result_type).size) : nullptr;
    const NpcStatus status = call_from_c(index, revision_of_handle, in_c, result);
    if ((status == NPC_OK) == call.error.has_value()) FAIL(function.name << ": " << npc_error_message());
    successes += status == NPC_OK ? 1 : 0;
    if (status != NPC_OK || result == nullptr) continue;
    const Object read(*call.result_type);
    if (!FromC().read(layouts.of(*call.result_type), result, read.get()) ||
        !is_same_value(*call.result_type, read.get(), call.owned.get()))
      FAIL(function.name << " gave something else");
  }
  std::uint64_t hash = 0;
  npc_world_state_hash(world, &hash);
  CHECK(hash == direct.state_hash());
  CHECK(successes > 1'000);
  npc_world_destroy(world);
}
