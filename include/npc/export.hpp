// What a shared build exports from the core, npc::io and npc::bake. The CMake targets set the defines.
#pragma once

#if !defined(NPC_SHARED)
#define NPC_DETAIL_EXPORT
#define NPC_DETAIL_IMPORT
#elif defined(_WIN32)
#define NPC_DETAIL_EXPORT __declspec(dllexport)
#define NPC_DETAIL_IMPORT __declspec(dllimport)
#else
#define NPC_DETAIL_EXPORT __attribute__((visibility("default")))
#define NPC_DETAIL_IMPORT __attribute__((visibility("default")))
#endif

#if defined(NPC_BUILDING_CORE)
#define NPC_API NPC_DETAIL_EXPORT
#else
#define NPC_API NPC_DETAIL_IMPORT
#endif

#if defined(NPC_BUILDING_IO)
#define NPC_IO_API NPC_DETAIL_EXPORT
#else
#define NPC_IO_API NPC_DETAIL_IMPORT
#endif

#if defined(NPC_BUILDING_BAKE)
#define NPC_BAKE_API NPC_DETAIL_EXPORT
#else
#define NPC_BAKE_API NPC_DETAIL_IMPORT
#endif
