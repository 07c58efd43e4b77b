// NPC_API marks what a shared build of the core exports. The CMake target sets the defines.
#pragma once

#if !defined(NPC_SHARED)
#define NPC_API
#elif !defined(_WIN32)
#define NPC_API __attribute__((visibility("default")))
#elif defined(NPC_BUILDING_CORE)
#define NPC_API __declspec(dllexport)
#else
#define NPC_API __declspec(dllimport)
#endif
