// Collects what a load has to say, so that one pass reports every mistake.
#pragma once

#include "io/scene/document.hpp"

#include <npc/io/loading.hpp>
#include <npc/result.hpp>

namespace npc::io {

class Problems {
 public:
  /// The result is for the caller to return.
  std::nullopt_t error(const Origin& origin, std::string message, ErrorCode code = ErrorCode::BadFile);
  /// The same for a limit that was passed. `what` says how much there is.
  std::nullopt_t exceed(const Origin& origin, std::string_view what, std::size_t limit);
  void warning(const Origin& origin, std::string message) { add(Severity::Warning, origin, std::move(message)); }
  void note(const Origin& origin, std::string message) { add(Severity::Note, origin, std::move(message)); }

  [[nodiscard]] bool failed() const { return errors_ > 0; }
  /// Counts repeats too, so a reader can tell whether the part that it has just read was sound.
  [[nodiscard]] std::size_t errors() const { return errors_; }
  /// No more errors are kept, so there is no use in reading on.
  [[nodiscard]] bool is_full() const { return is_full_; }

  /// By file and position, without repeats.
  [[nodiscard]] std::vector<Problem> list() const;
  /// The errors, one to a line.
  [[nodiscard]] Error as_error() const;

  /// So many characters at the start of that line are not the user's, and columns leave them out.
  void discount(const Origin& line, int characters) { discounted_ = line.at(line.line, characters); }

 private:
  void add(Severity severity, const Origin& origin, std::string message);

  std::vector<Problem> kept_;
  Origin discounted_;
  std::size_t errors_ = 0;
  ErrorCode code_ = ErrorCode::BadFile;
  bool is_full_ = false;
};

inline const char* word_for(Severity severity) {
  if (severity == Severity::Note) return "note";
  return severity == Severity::Warning ? "warning" : "error";
}

}  // namespace npc::io
