#include "cli/event_log.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <iostream>
#include <system_error>

namespace npc::cli {

EventLog::EventLog(std::string file, io::Namer namer) : file_(std::move(file)), namer_(std::move(namer)) {}

Result<void> EventLog::open() {
  if (file_.empty() || file_ == "-") return {};
  errno = 0;
  stream_.open(file_, std::ios::binary);
  if (!stream_) return failure();
  return {};
}

Result<void> EventLog::write(std::span<const Event> events) {
  if (file_.empty() || events.empty()) return {};
  std::string lines;
  for (const Event& event : events) lines += io::to_json(event, namer_) + '\n';
  // Flushed step by step, so that a reader sees events as they happen and a stopped run leaves whole lines.
  std::ostream& stream = stream_.is_open() ? stream_ : std::cout;
  errno = 0;
  if (!(stream << lines << std::flush)) return failure();
  return {};
}

Error EventLog::failure() const {
  return {ErrorCode::BadFile, fmt::format("{}: cannot write the events: {}", file_ == "-" ? "stdout" : file_,
                                          std::generic_category().message(errno != 0 ? errno : EIO))};
}

}  // namespace npc::cli
