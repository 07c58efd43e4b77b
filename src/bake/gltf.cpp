// glTF and GLB files, through TinyGLTF. That reads the file's records, but does not check what they say of each other.
#include "bake/checks.hpp"
#include "base/decode.hpp"
#include "base/float_mode.hpp"
#include "base/read_file.hpp"

#include <npc/bake.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <locale>
#include <stdexcept>

#ifdef NPC_HAS_GLTF
#include "bake/gltf_scene.hpp"
#endif

namespace npc::bake {
namespace {

/// In lower case.
std::string extension_of(const std::filesystem::path& path) {
  std::string extension = base::name_of(path.extension());
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  return extension;
}

#ifdef NPC_HAS_GLTF

// TinyGLTF recurses into nested JSON.
constexpr int deepest_json = 256;
constexpr std::size_t glb_header_bytes = 20;

bool is_nested_too_deeply(std::string_view json) {
  int depth = 0;
  bool is_in_text = false;
  for (std::size_t at = 0; at < json.size() && depth <= deepest_json; ++at) {
    const char symbol = json[at];
    if (is_in_text && symbol == '\\') ++at;
    if (symbol == '"') is_in_text = !is_in_text;
    if (is_in_text) continue;
    if (symbol == '{' || symbol == '[') ++depth;
    if ((symbol == '}' || symbol == ']') && --depth == 0) break;
  }
  return depth > deepest_json;
}

/// TinyGLTF forgets the header of the binary chunk when it checks that chunk's length, and would read past the end.
bool are_chunks_whole(std::string_view glb) {
  constexpr std::size_t file_header = 12;
  constexpr std::size_t chunk_header = 8;
  std::uint64_t at = file_header;
  for (int chunk = 0; chunk < 2 && at < glb.size(); ++chunk) {
    if (glb.size() - at < chunk_header) return false;
    std::uint64_t length = 0;
    for (std::size_t byte = 4; byte-- > 0;) length = length << 8U | static_cast<unsigned char>(glb[at + byte]);
    at += chunk_header + length;
  }
  return at <= glb.size();
}

/// TinyGLTF throws at some bad files, such as one with an empty buffer.
template <class Load>
bool without_exceptions(Load load, [[maybe_unused]] std::string& cause) {
#if defined(__cpp_exceptions)
  try {
    return load();
  } catch (const std::logic_error&) {
    cause = "a buffer is empty, or a length is out of range";
    return false;
  }
#else
  return load();
#endif
}

/// The files that a glTF file names.
struct SideFiles {
  std::optional<std::filesystem::path> folder;
  std::size_t bytes_left = 0;
  std::optional<Error> error{};  ///< Why the latest could not be read.

  bool read(std::string_view name, std::vector<unsigned char>& bytes) {
    const std::filesystem::path relative = base::path_of(name).lexically_normal();
    const std::string extension = extension_of(relative);
    // TinyGLTF asks for pictures too, and does without them.
    if (std::ranges::count(std::array<std::string_view, 6>{".png", ".jpg", ".jpeg", ".webp", ".ktx2", ".dds"},
                           extension) > 0)
      return false;
    if (relative.has_root_path()) {
      error = {ErrorCode::BadFile, fmt::format("{} is not a path from the file's folder", base::name_of(relative))};
      return false;
    }
    if (!folder) {
      error = {ErrorCode::BadFile, fmt::format("{} is a file of its own; use read_gltf", base::name_of(relative))};
      return false;
    }
    const Result<std::string> content = base::read_file(*folder / relative, bytes_left, "read this buffer");
    if (!content) {
      error = content.error();
      return false;
    }
    bytes_left -= content->size();
    bytes.assign(content->begin(), content->end());
    return true;
  }
};

/// Later versions of TinyGLTF ask for a file's size first.
template <class Callbacks>
Callbacks callbacks_for(SideFiles& files) {
  Callbacks callbacks{};
  callbacks.FileExists = [](const std::string& /*name*/, void* /*files*/) { return true; };
  callbacks.ExpandFilePath = [](const std::string& name, void* /*files*/) { return name; };
  callbacks.ReadWholeFile = [](std::vector<unsigned char>* bytes, std::string* /*cause*/, const std::string& name,
                               void* own) { return static_cast<SideFiles*>(own)->read(name, *bytes); };
  callbacks.WriteWholeFile = [](std::string* /*cause*/, const std::string& /*name*/,
                                const std::vector<unsigned char>& /*bytes*/, void* /*files*/) { return false; };
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string* /*cause*/, const std::string& /*name*/,
                                      void* /*files*/) {
      *size = 0;
      return true;
    };
  }
  callbacks.user_data = &files;
  return callbacks;
}

Result<Level> load_gltf(std::string_view bytes, std::string_view name, std::optional<std::filesystem::path> folder) {
  const auto failure = [&](std::string_view cause, ErrorCode code = ErrorCode::BadFile) {
    return Error{code, fmt::format("{}: {}", name, cause)};
  };
  if (bytes.size() > largest_file) return base::file_too_large(name, largest_file);
  const base::StandardFloatMode mode;
  const bool is_binary = bytes.starts_with("glTF");
  const base::Decoded decoded = base::decode(is_binary ? std::string_view() : bytes);
  if (!decoded.is_whole) return failure(base::how_to_save);
  if (is_nested_too_deeply(is_binary ? bytes.substr(std::min(bytes.size(), glb_header_bytes)) : decoded.text))
    return failure(fmt::format("its JSON is nested too deeply; the limit is {}", deepest_json),
                   ErrorCode::LimitExceeded);

  if (is_binary && !are_chunks_whole(bytes)) return failure("it is truncated: a chunk is longer than the file");

  SideFiles files{std::move(folder), largest_file - bytes.size()};
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(callbacks_for<tinygltf::FsCallbacks>(files));
  loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int, const unsigned char*, int,
                           void*) { return true; },
                        nullptr);
  tinygltf::Model model;
  std::string cause;
  std::string warnings;
  const auto load = [&] {
    return is_binary ? loader.LoadBinaryFromMemory(&model, &cause, &warnings,
                                                   reinterpret_cast<const unsigned char*>(bytes.data()),
                                                   static_cast<unsigned>(bytes.size()))
                     : loader.LoadASCIIFromString(&model, &cause, &warnings, decoded.text.data(),
                                                  static_cast<unsigned>(decoded.text.size()), "");
  };
  const bool is_read = without_exceptions(load, cause);
  if (!is_read && files.error) return failure(files.error->message, files.error->code);
  // It passes over a record that it cannot read, with no more than this complaint.
  if (!is_read || !cause.empty())
    return failure("it cannot be read as glTF 2: " + cause.substr(0, std::min<std::size_t>(cause.find('\n'), 300)));
  Result<Level> level = level_of(model);
  if (!level) return failure(level.error().message, level.error().code);
  return level;
}

#else

Result<Level> load_gltf(std::string_view /*bytes*/, std::string_view name,
                        const std::optional<std::filesystem::path>& /*folder*/) {
  return Error{ErrorCode::BadFile,
               fmt::format("{}: this npc::bake was built without TinyGLTF, which glTF files need", name)};
}

#endif

}  // namespace

Result<Level> parse_gltf(std::string_view bytes, std::string_view name) { return load_gltf(bytes, name, std::nullopt); }

Result<Level> read_gltf(const std::filesystem::path& path) {
  const Result<std::string> bytes = base::read_file(path, largest_file);
  if (!bytes) return bytes.error();
  return load_gltf(*bytes, base::name_of(path), path.parent_path());
}

Result<Level> read_level(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".gltf" || extension == ".glb" ? read_gltf(path) : read_obj(path);
}

}  // namespace npc::bake
