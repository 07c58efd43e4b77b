// One turn of a server that has some of a realm's maps: it takes in any party that is waiting, runs until one leaves,
// and saves.
#include "support/busy_realm.hpp"

#include <fstream>
#include <iostream>
#include <iterator>
#include <map>

namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes read(const std::string& file) {
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

void write(const std::string& file, const Bytes& bytes) {
  std::ofstream out(file, std::ios::binary);
  std::ranges::copy(bytes, std::ostreambuf_iterator<char>(out));
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const std::string side = arguments[1];
  npc::Realm realm = side == "home" ? npc::test::empty_realm() : npc::test::realm_abroad();
  if (const Bytes save = read(side + ".save"); !save.empty()) {
    realm.restore(save).value();
  } else if (side == "home") {
    npc::test::add_caravan(realm);
  }
  if (const Bytes party = read(side + ".party"); !party.empty()) realm.receive(party).value();

  std::map<npc::AgentId, std::string> names;
  for (const char* name : {"Merchant", "Mule"}) names[realm.find(name).value()] = name;
  realm.on<npc::Said>([&](std::string_view map, const npc::Said& said) {
    std::cout << said.text << " with " << realm.world(map)->count_held(said.agent, "spice").value()
              << " spice, and the mule is in the " << realm.map_of(realm.find("Mule").value()) << '\n';
  });
  realm.run_for(60).value();
  for (const npc::Departure& departure : realm.departures()) {
    for (const npc::AgentId id : departure.party) std::cout << names[id] << ' ';
    std::cout << "left for " << departure.to << '\n';
    write(side == "home" ? "abroad.party" : "home.party", departure.bytes);
    realm.confirm(departure.ticket).value();
  }
  write(side + ".save", realm.save().value());
}
