// What walks the table of every order is slow to compile, so it is compiled once, here.
#include "schema/encoding.hpp"
#include "schema/validate.hpp"

namespace npc::schema {

void Encoder::value(const Order& order) { value<Order>(order); }
void Decoder::value(Order& order) { read_variant(order); }
void FieldChecker::check(const Order& order, const Spec& spec, const FieldPath& path) {
  check_variant(order, spec, path);
}

}  // namespace npc::schema
