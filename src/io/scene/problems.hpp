// Collects what a load has to say, so that one pass reports every mistake.
#pragma once

#include "io/scene/document.hpp"

#include <npc/io/loading.hpp>
#include <npc/result.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace npc::io {

class Problems {
 public:
  void error(const Origin& origin, std::string message, ErrorCode code = ErrorCode::BadFile);
  void warning(const Origin& origin, std::string message);
  void note(const Origin& origin, std::string message);

  [[nodiscard]] bool failed() const { return errors_ > 0; }
  /// Counts repeats too, so a reader can tell whether the part that it has just read was sound.
  [[nodiscard]] std::size_t errors() const { return errors_; }
  /// No more errors are kept, so there is no use in reading on.
  [[nodiscard]] bool is_full() const { return is_full_; }

  /// By file and position, without repeats.
  [[nodiscard]] std::vector<Problem> list() const;
  /// The errors, one to a line.
  [[nodiscard]] Error as_error() const;

 private:
  void add(Severity severity, const Origin& origin, std::string message);

  std::vector<Problem> kept_;
  std::size_t errors_ = 0;
  ErrorCode code_ = ErrorCode::BadFile;
  bool is_full_ = false;
};

}  // namespace npc::io
