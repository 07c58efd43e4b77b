// npc for C99. docs/c.md is its manual. Each function is the C++ one of the same name, and comments name those.
// The three headers in c/ are the reference. They are generated from the C++ ones.
//
// Errors    Every function returns an NpcStatus, and a call that fails changes nothing. A result comes through the last
//           parameter, which may be NULL. After an error it is zeroed.
// Structs   Start from npc_default_...(), since zero is not the default of every field.
// Given     Text is UTF-8, and NULL is empty. The library copies all that it is given.
// Results   Text and lists in a result are the library's. They are valid until this thread calls the same function on
//           the same handle again, or the handle is destroyed.
// Handles   Destroy each that you are given, unless its function says that it is lent. They are not real pointers, and
//           a null or stale one is an error.
// Callbacks `retain` and `release` are optional, and are called as the library takes and drops one. Its arguments are
//           valid during the call. One that has a `result` returns whether it has filled that in.
// Growth    A program that was built with this header runs with any later library, whose structs may have more fields.
//           Expect kinds and enumerators that you do not know.
#ifndef NPC_NPC_H
#define NPC_NPC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(NPC_BUILDING_C)
#define NPC_C_API __declspec(dllexport)
#elif defined(_WIN32)
#define NPC_C_API __declspec(dllimport)
#elif defined(__EMSCRIPTEN__)
#define NPC_C_API __attribute__((used, visibility("default")))
#else
#define NPC_C_API __attribute__((visibility("default")))
#endif

#include <npc/c/types.h>

#include <npc/c/defaults.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <npc/c/functions.h>

// The cause of this thread's latest error. It is valid until the next one.
NPC_C_API const char* npc_error_message(void);
NPC_C_API uint32_t npc_library_revision(void);

// On the ground, at an unknown height.
static inline NpcPoint npc_point2(float x, float y) {
  NpcPoint point = {x, y, 0, false};
  return point;
}

static inline NpcPoint npc_point3(float x, float y, float z) {
  NpcPoint point = {x, y, z, true};
  return point;
}

static inline NpcValue npc_number(double number) {
  NpcValue value = npc_default_value();
  value.kind = NPC_VALUE_KIND_NUMBER;
  value.number = number;
  return value;
}

static inline NpcValue npc_truth(bool truth) {
  NpcValue value = npc_number((double)truth);
  value.kind = NPC_VALUE_KIND_TRUTH;
  return value;
}

static inline NpcValue npc_text(const char* text) {
  NpcValue value = npc_default_value();
  value.kind = NPC_VALUE_KIND_TEXT;
  value.text = text;
  return value;
}

#ifdef __cplusplus
}
#endif

#endif
