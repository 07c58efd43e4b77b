// The `run` command.
#include "base/read_file.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/simulation.hpp"
#include "io/json.hpp"

#include <npc/io/event_json.hpp>
#include <npc/io/recorder.hpp>
#include <npc/npc.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <unordered_map>

namespace npc::cli {
namespace {

/// A walker covers 7 cm in this time, so trails keep their curves.
constexpr std::uint64_t steps_per_sample = 3;
constexpr std::size_t agents_on_empty_map = 200;

/// How many events there were of each name.
using Tally = std::map<std::string_view, std::uint64_t>;

/// A slip on the command line must not cost somebody their scene or their map.
void check_outputs(const Options& options) {
  constexpr std::array input_extensions{".toml", ".tmx", ".tmj", ".tsx",    ".tsj",
                                        ".tx",   ".tj",  ".map", ".npcmap", ".world"};
  std::map<std::filesystem::path, const char*> flag_of;
  for (const auto& [flag, file] : {std::pair("--events", options.events_file), std::pair("--svg", options.svg_file),
                                   std::pair("--html", options.html_file), std::pair("--save", options.save_file)}) {
    std::error_code ignored;
    if (file.empty() || file == "-" || std::filesystem::is_other(file, ignored)) continue;
    check_not_input(options.file, file, flag);
    const bool may_replace_save = flag == std::string_view("--save");
    if (!may_replace_save) check_not_input(options.load_file, file, flag);
    const std::filesystem::path path = canonical_path(file);
    if (std::ranges::count(input_extensions, extension_of(path)) > 0 && std::filesystem::exists(path, ignored)) {
      fail("{}: {} would overwrite a scene or a map", file, flag);
    }
    if (const auto [other, is_new] = flag_of.emplace(path, flag); !is_new) {
      fail("{}: {} and {} name the same file", file, other->second, flag);
    }
  }
  if (!options.save_file.empty()) replace_file(options.save_file, "write the save", std::nullopt);
}

void print_problems(const Simulation& scene, const Options& options) {
  for (const io::Problem& problem : scene.problems()) {
    if (!options.quiet || problem.severity != io::Severity::Note) print_problem(problem);
  }
}

void load_run(Simulation& scene, const std::string& file) {
  constexpr std::size_t largest_save = std::size_t{1} << 31U;  // Bytes.
  const std::string bytes = or_fail(base::read_file(file, largest_save, "read the save"));
  const auto restored = scene.restore({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  if (!restored) fail("{}: {}", file, restored.error().message);
}

class Run {
 public:
  Run(const Options& options, Simulation& scene)
      : options_(options), scene_(scene), world_(scene.world(options.shown_map)), recorder_({.replay = replays()}) {}

  void carry_out() {
    if (options_.load_file.empty()) add_agents();
    for (const World* world : scene_.worlds()) {
      for (const Agent& agent : world->agents()) {
        if (scene_.name_of(agent.id).empty()) added_.emplace(agent.id, added_.size() + 1);
      }
    }
    start_pictures();
    open_event_log();
    simulate();
    if (!options_.save_file.empty()) replace_file(options_.save_file, "write the save", scene_.save());
    write_pictures(false);
    print_summary();
  }

 private:
  [[nodiscard]] bool replays() const { return !options_.html_file.empty(); }
  [[nodiscard]] bool draws() const { return !options_.svg_file.empty(); }

  [[nodiscard]] std::string name_of(const Target& thing) const {
    const auto* agent = thing.get_if<AgentId>();
    const auto added = agent != nullptr ? added_.find(*agent) : added_.end();
    return added != added_.end() ? fmt::format("#{}", added->second) : scene_.name_of(thing);
  }

  void add_agents() {
    const std::size_t wanted = options_.agents.value_or(scene_.population() == 0 ? agents_on_empty_map : 0);
    const std::vector<AgentId> ids = populate(world_, wanted, options_.seed.value_or(0));
    if (ids.size() < wanted) {
      fmt::print(stderr, "npc-sim: warning: {} has room for {} of the {} agents, at one to a square metre\n",
                 options_.file, ids.size(), wanted);
    }
  }

  void start_pictures() {
    if (!draws() && !replays()) return;
    for (const World* world : scene_.worlds()) {
      for (const Agent& agent : world->agents()) recorder_.set_label(agent.id, scene_.name_of(agent.id));
      for (const Door& door : world->doors()) recorder_.set_label(door.id, scene_.name_of(door.id));
      for (const Item& item : world->items()) recorder_.set_label(item.id, scene_.name_of(item.id));
    }
    scene_.record(recorder_);
    // Drawing the start too finds a bad path before a long run, not after it.
    write_pictures(true);
  }

  void write_pictures(bool is_trial) {
    // A pipe should get only one picture.
    const auto is_due = [is_trial](const std::string& file) {
      std::error_code ignored;
      return !file.empty() && !(is_trial && std::filesystem::is_other(file, ignored));
    };
    const std::string name = std::filesystem::path(options_.file).filename().string();
    if (is_due(options_.html_file))
      or_fail(recorder_.write_html(options_.html_file, {.title = name, .map = options_.shown_map}));
    if (!is_due(options_.svg_file)) return;
    const std::string title = fmt::format("{}: {} agents, {:g} s", name, world_.agents().size(), world_.time());
    or_fail(recorder_.write_svg(options_.svg_file, {.title = title, .map = options_.shown_map}));
  }

  void open_event_log() {
    if (options_.events_file.empty() || options_.events_file == "-") return;
    errno = 0;
    events_.open(options_.events_file, std::ios::binary);
    if (!events_) fail("{}", base::file_error(options_.events_file, "write the events").message);
  }

  void log_events(std::span<const RealmEvent> events) {
    if (options_.events_file.empty() || events.empty()) return;
    const io::Namer namer = [this](const Target& thing) { return name_of(thing); };
    std::string lines;
    for (const auto& [map, event] : events) lines += io::to_json(map, event, namer) + '\n';
    // Flushed step by step, so that a reader sees events as they happen and a stopped run leaves whole lines.
    errno = 0;
    if ((events_.is_open() ? events_ : std::cout) << lines << std::flush) return;
    fail("{}", base::file_error(events_.is_open() ? options_.events_file : "stdout", "write the events").message);
  }

  void simulate() {
    const auto steps = static_cast<std::uint64_t>(std::llround(options_.seconds * world_.steps_per_second()));
    ProgressTimer timer(options_);
    for (std::uint64_t step = 1; step <= steps; ++step) {
      const std::span<const RealmEvent> events = scene_.step();
      for (const RealmEvent& one : events) ++tally_[io::event_name(one.event)];
      log_events(events);
      // A replay needs the events of every step.
      if (replays() || (draws() && (step % steps_per_sample == 0 || step == steps))) scene_.record(recorder_);
      if (const std::optional<double> elapsed = timer.due()) {
        print_progress(static_cast<double>(step), static_cast<double>(steps), *elapsed);
      }
    }
  }

  void print_progress(double done, double steps, double elapsed) const {
    fmt::print(stderr, "npc-sim: progress: {:.0f}%, {:.1f} of {:g} s, about {:.0f} s to go\n",
               std::floor(100 * done / steps), done / world_.steps_per_second(), steps / world_.steps_per_second(),
               std::ceil(elapsed * (steps - done) / done));
  }

  void print_summary() {
    if (options_.json) {
      io::Json events = io::Json::object();
      for (const auto& [event, count] : tally_) events[std::string(event)] = count;
      // The hash is a string, because many JSON readers round numbers past 53 bits.
      fmt::print("{}\n", io::json_text({{"agents", scene_.population()},
                                        {"steps", world_.step_count()},
                                        {"arrivals", tally_["arrived"]},
                                        {"no_way", tally_["no_way"]},
                                        {"blocked", tally_["blocked"]},
                                        {"events", events},
                                        {"state_hash", fmt::format("{:016x}", scene_.state_hash())}}));
      return;
    }
    std::vector<std::string> counts;
    for (const auto& [event, count] : tally_) counts.push_back(fmt::format("{} {}", count, event));
    // Lines of JSON are not mixed with prose.
    std::FILE* out = options_.events_file == "-" ? stderr : stdout;
    fmt::print(out, "agents      {}\nsteps       {}\nevents      {}{}\nstate hash  {:016x}\n", scene_.population(),
               world_.step_count(), fmt::join(counts, ", "), counts.empty() ? "none" : "", scene_.state_hash());
    if (draws()) fmt::print(out, "picture     {}\n", options_.svg_file);
    if (replays()) fmt::print(out, "replay      {}\n", options_.html_file);
    if (!options_.save_file.empty()) fmt::print(out, "saved       {}\n", options_.save_file);
  }

  const Options& options_;
  Simulation& scene_;
  World& world_;                                    ///< That gets added agents, and that a picture shows.
  std::unordered_map<AgentId, std::size_t> added_;  ///< The number of each agent that the file did not place.
  std::ofstream events_;                            ///< Not open if they go to stdout.
  io::Recorder recorder_;
  Tally tally_;
};

}  // namespace

void run(const Options& options) {
  check_outputs(options);
  Simulation scene(options);
  print_problems(scene, options);
  if (!options.load_file.empty()) {
    load_run(scene, options.load_file);
    print_problems(scene, options);
  }
  Run(options, scene).carry_out();
}

}  // namespace npc::cli
