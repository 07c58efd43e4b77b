// Does what cpp/crowd.cpp does.
import * as npc from 'npc';

const side = Number(process.argv[2]);
const world = new npc.World({ seed: 1, tag: 7 });
for (let i = 0; i < side * side; ++i) {
  const id = world.spawn({ position: { x: 3 * (i % side), y: 3 * Math.floor(i / side) } });
  world.order(id, { type: 'wander', radius: 15, shortestPause: 0, longestPause: 0 });
}
world.runFor(2);

const FRAMES = 600;
let sum = 0;
let arrivals = 0;
const start = performance.now();
for (let frame = 0; frame < FRAMES; ++frame) {
  world.update(1 / 60);
  const { count, position } = world.agentsAsColumns(['position']);
  for (let i = 0; i < count; ++i) sum += position[3 * i];
  for (const event of world.events()) arrivals += Number(event.type === 'arrived');
}
console.log(`${((performance.now() - start) / FRAMES).toFixed(4)} ${sum.toFixed(0)}/${arrivals}`);
