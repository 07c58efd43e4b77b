#pragma once

#include <npc/io/event_json.hpp>
#include <npc/result.hpp>

#include <fstream>
#include <span>
#include <string>

namespace npc::cli {

/// The file of `--events`, written as the run goes.
class EventLog {
 public:
  /// "-" is stdout, and an empty name is no log at all.
  EventLog(std::string file, io::Namer namer);

  Result<void> open();
  Result<void> write(std::span<const Event> events);

 private:
  [[nodiscard]] Error failure() const;

  std::string file_;
  io::Namer namer_;
  std::ofstream stream_;
};

}  // namespace npc::cli
