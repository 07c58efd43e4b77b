#include "cli/run.hpp"

#include "cli/event_log.hpp"
#include "cli/map.hpp"
#include "cli/populate.hpp"
#include "cli/progress.hpp"
#include "cli/saved_run.hpp"

#include <npc/io/recorder.hpp>
#include <npc/io/scene.hpp>
#include <npc/npc.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <unordered_map>

namespace npc::cli {
namespace {

/// A walker covers 7 cm in this time, so trails keep their curves.
constexpr std::uint64_t steps_per_sample = 3;
constexpr std::size_t agents_on_empty_map = 200;
/// Fixed, so that ids mean the same in every run, and names still fit a world that was loaded.
constexpr std::uint16_t world_tag = 1;

/// How many events there were of each name.
using Tally = std::map<std::string_view, std::uint64_t>;

/// A slip on the command line must not cost somebody their scene or their map.
Result<void> check_outputs(const RunOptions& options) {
  constexpr std::array input_extensions{".toml", ".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".map", ".npcmap"};
  std::map<std::filesystem::path, const char*> flag_of;
  for (const auto& [flag, file] : {std::pair("--events", options.events_file), std::pair("--svg", options.svg_file),
                                   std::pair("--html", options.html_file), std::pair("--save", options.save_file)}) {
    std::error_code ignored;
    if (file.empty() || file == "-" || std::filesystem::is_other(file, ignored)) continue;
    if (Result<void> apart = check_not_input(options.file, file, flag); !apart) return apart;
    const bool may_replace_save = flag == std::string_view("--save");
    if (Result<void> apart = check_not_input(options.load_file, file, flag); !apart && !may_replace_save) return apart;
    const std::filesystem::path path =
        std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
    if (std::ranges::count(input_extensions, extension_of(path)) > 0 && std::filesystem::exists(path, ignored)) {
      return Error{ErrorCode::BadFile, fmt::format("{}: {} would overwrite a scene or a map", file, flag)};
    }
    if (const auto [other, is_new] = flag_of.emplace(path, flag); !is_new) {
      return Error{ErrorCode::BadFile, fmt::format("{}: {} and {} name the same file", file, other->second, flag)};
    }
  }
  return options.save_file.empty() ? Result<void>{} : try_saving(options.save_file);
}

Result<io::Scene> load_scene(const RunOptions& options) {
  // Every error is returned and printed by the caller; the default handler would print it twice.
  Result<io::Scene> scene = io::Scene::load(
      options.file,
      {.seed = options.seed, .on_error = [](const Error& /*error*/) {}, .tag = world_tag, .map = options.map});
  if (!scene) {
    // Each mistake starts a line, where an editor can find it.
    const std::string& mistakes = scene.error().message;
    if (mistakes.find(": error: ") == std::string::npos) return scene;
    return Error{scene.error().code, fmt::format("{} does not load:\n{}", options.file, mistakes)};
  }
  for (const io::Problem& problem : scene->problems()) {
    if (!options.quiet || problem.severity != io::Severity::Note) fmt::print(stderr, "{}\n", io::to_string(problem));
  }
  return scene;
}

class Run {
 public:
  Run(const RunOptions& options, io::Scene& scene)
      : options_(options),
        scene_(scene),
        world_(scene.world()),
        log_(options.events_file, [this](const Target& thing) { return name_of(thing); }),
        recorder_({.replay = replays()}) {}

  Result<void> carry_out() {
    if (Result<void> done = options_.load_file.empty() ? add_agents() : load_run(world_, options_.load_file); !done)
      return done;
    for (const Agent& agent : world_.agents()) {
      if (scene_.name_of(agent.id).empty()) added_.emplace(agent.id, added_.size() + 1);
    }
    if (Result<void> done = start_pictures(); !done) return done;
    if (Result<void> done = log_.open(); !done) return done;
    if (Result<void> done = simulate(); !done) return done;
    if (!options_.save_file.empty()) {
      if (Result<void> done = save_run(world_, options_.save_file); !done) return done;
    }
    if (Result<void> done = write_pictures(false); !done) return done;
    print_summary();
    return {};
  }

 private:
  [[nodiscard]] bool replays() const { return !options_.html_file.empty(); }
  [[nodiscard]] bool draws() const { return !options_.svg_file.empty(); }

  [[nodiscard]] std::string name_of(const Target& thing) const {
    const auto* agent = thing.get_if<AgentId>();
    const auto added = agent != nullptr ? added_.find(*agent) : added_.end();
    return added != added_.end() ? fmt::format("#{}", added->second) : scene_.name_of(thing);
  }

  Result<void> add_agents() {
    const std::size_t wanted = options_.agents.value_or(world_.agents().empty() ? agents_on_empty_map : 0);
    const Result<std::vector<AgentId>> ids = populate(world_, wanted, options_.seed.value_or(0));
    if (!ids) return ids.error();
    if (ids->size() < wanted) {
      fmt::print(stderr, "npc-sim: warning: {} has room for {} of the {} agents, at one to a square metre\n",
                 options_.file, ids->size(), wanted);
    }
    return {};
  }

  Result<void> start_pictures() {
    if (!draws() && !replays()) return {};
    for (const Agent& agent : world_.agents()) recorder_.set_label(agent.id, scene_.name_of(agent.id));
    for (const Door& door : world_.doors()) recorder_.set_label(door.id, scene_.name_of(door.id));
    for (const Item& item : world_.items()) recorder_.set_label(item.id, scene_.name_of(item.id));
    recorder_.record(world_);
    // Drawing the start too finds a bad path before a long run, not after it.
    return write_pictures(true);
  }

  Result<void> write_pictures(bool is_trial) {
    // A pipe should get only one picture.
    const auto is_due = [is_trial](const std::string& file) {
      std::error_code ignored;
      return !file.empty() && !(is_trial && std::filesystem::is_other(file, ignored));
    };
    const std::string name = std::filesystem::path(options_.file).filename().string();
    if (is_due(options_.html_file)) {
      if (Result<void> done = recorder_.write_html(options_.html_file, {.title = name}); !done) return done;
    }
    if (!is_due(options_.svg_file)) return {};
    const std::string title = fmt::format("{}: {} agents, {:g} s", name, world_.agents().size(), world_.time());
    return recorder_.write_svg(options_.svg_file, {.title = title});
  }

  Result<void> simulate() {
    const auto steps = static_cast<std::uint64_t>(std::llround(options_.seconds * world_.steps_per_second()));
    Progress progress(steps, world_.steps_per_second(), options_.progress_seconds);
    for (std::uint64_t step = 1; step <= steps; ++step) {
      world_.step().value();
      for (const Event& event : world_.events()) ++tally_[io::event_name(event)];
      if (Result<void> written = log_.write(world_.events()); !written) return written;
      // A replay needs the events of every step.
      if (replays() || (draws() && (step % steps_per_sample == 0 || step == steps))) recorder_.record(world_);
      if (!options_.quiet) progress.reach(step);
    }
    return {};
  }

  [[nodiscard]] std::uint64_t count_of(std::string_view event) const {
    return tally_.contains(event) ? tally_.at(event) : 0;
  }

  void print_summary() const {
    std::vector<std::string> counts;
    for (const auto& [event, count] : tally_) {
      counts.push_back(options_.json ? fmt::format(R"("{}":{})", event, count) : fmt::format("{} {}", count, event));
    }
    if (options_.json) {
      // The hash is a string, because many JSON readers round numbers past 53 bits.
      fmt::print(
          R"({{"agents":{},"steps":{},"arrivals":{},"no_way":{},"blocked":{},"events":{{{}}},"state_hash":"{:016x}"}})"
          "\n",
          world_.agents().size(), world_.step_count(), count_of("arrived"), count_of("no_way"), count_of("blocked"),
          fmt::join(counts, ","), world_.state_hash());
      return;
    }
    // Lines of JSON are not mixed with prose.
    std::FILE* out = options_.events_file == "-" ? stderr : stdout;
    fmt::print(out, "agents      {}\nsteps       {}\nevents      {}{}\nstate hash  {:016x}\n", world_.agents().size(),
               world_.step_count(), fmt::join(counts, ", "), counts.empty() ? "none" : "", world_.state_hash());
    if (draws()) fmt::print(out, "picture     {}\n", options_.svg_file);
    if (replays()) fmt::print(out, "replay      {}\n", options_.html_file);
    if (!options_.save_file.empty()) fmt::print(out, "saved       {}\n", options_.save_file);
  }

  const RunOptions& options_;
  const io::Scene& scene_;
  World& world_;
  std::unordered_map<AgentId, std::size_t> added_;  ///< The number of each agent that the file did not place.
  EventLog log_;
  io::Recorder recorder_;
  Tally tally_;
};

}  // namespace

Result<void> run(const RunOptions& options) {
  if (Result<void> apart = check_outputs(options); !apart) return apart;
  Result<io::Scene> scene = load_scene(options);
  if (!scene) return scene.error();
  return Run(options, *scene).carry_out();
}

}  // namespace npc::cli
