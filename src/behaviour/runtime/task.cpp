#include "behaviour/runtime/task.hpp"

namespace npc::behaviour {
namespace {

constexpr auto kinds_by_behaviour = [] {
  std::array<const TaskKind& (*)(), std::variant_size_v<Order>> kinds{};
  schema::for_each_alternative<Order>(
      [&]<class O>(std::type_identity<O>) { kinds[schema::table<O>.number] = kind_of<O>; });
  return kinds;
}();

}  // namespace

const TaskKind& kind_of(Behaviour behaviour) { return kinds_by_behaviour[static_cast<std::size_t>(behaviour)](); }

Task& Task::operator=(const Task& other) {
  if (!is(other->kind())) return *this = Task(other);
  if (&other != this) (*this)->assign(*other.operator->());
  return *this;
}

Task& Task::operator=(Task&& other) noexcept {
  if (&other == this) return *this;
  std::destroy_at(operator->());
  other->move_into(storage_.data());
  return *this;
}

Behaviour Task::behaviour() const {
  const std::uint8_t number = (*this)->kind().number;
  return number < kinds_by_behaviour.size() ? static_cast<Behaviour>(number) : schema::behaviour_of((*this)->order());
}

void Task::encode(schema::Encoder& out) const {
  out.byte((*this)->kind().number);
  (*this)->encode(out);
}

void Task::decode(schema::Decoder& in) {
  const std::uint8_t number = in.byte();
  const TaskKind* kind = number < kinds_by_behaviour.size() ? &kinds_by_behaviour[number]() : nullptr;
  for (const TaskKind* own : {&pause_kind(), &name_lookup_kind(), &journey_kind()}) {
    if (own->number == number) kind = own;
  }
  in.require(kind != nullptr);
  if (kind != nullptr) (*this = Task(*kind))->decode(in);
}

}  // namespace npc::behaviour
