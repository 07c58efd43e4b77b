// A realm's files: loading, checking, running and restoring.
//
// The input is cut at each `. The first part is r.toml, and the others are the files whose names start with a, b, c and
// so on.
#include "fuzz/use_map.hpp"

#include <npc/io/realm_scene.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace npc;
  std::vector<std::string> parts(1);
  for (const std::uint8_t byte : std::span(data, size)) {
    if (byte == '`') {
      parts.emplace_back();
    } else {
      parts.back() += static_cast<char>(byte);
    }
  }
  const io::SceneOptions options{
      .read_file = [&](const std::string& path) -> Result<std::string> {
        const auto part = path == "r.toml" || path.empty() ? 0 : static_cast<std::size_t>(path[0] - 'a' + 1);
        if (part < parts.size()) return parts[part];
        return Error{ErrorCode::BadFile, "there is no such file"};
      },
      .on_error = [](const Error& /*error*/) {}};
  Result<io::RealmScene> scene = io::RealmScene::load("r.toml", options);
  if (!scene) {
    fuzz::require(scene.error().message.find(": error: ") != std::string::npos, "a refusal has a cause");
    return 0;
  }
  Realm& realm = scene->realm();
  // Larger crowds are slow, and reach no more of the reader.
  constexpr std::size_t most_agents_run = 50;
  for (const std::string& map : realm.maps()) {
    if (realm.world(map)->agents().size() > most_agents_run) return 0;
  }
  static_cast<void>(io::check_scene("r.toml", options));
  realm.step().value();
  realm.skip(5).value();
  const std::uint64_t hash = realm.state_hash();
  fuzz::require(scene->restore(realm.save().value()) && realm.state_hash() == hash, "its own save changes nothing");
  return 0;
}
