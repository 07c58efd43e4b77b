// Does what cpp/play.cpp does.
import { readFileSync, writeFileSync } from 'node:fs';
import * as npc from 'npc';

const [scenePath, savePath, ...otherSaves] = process.argv.slice(2);
const load = () => npc.Scene.load(scenePath, { tag: 7, readFile: path => readFileSync(path) });

/** @param {npc.World} world */
function play(world) {
  let arrivals = 0;
  world.on('arrived', () => ++arrivals);
  for (let frame = 0; frame < 600; ++frame) world.update(1 / 60);
  console.log(`state ${world.stateHash().toString(16)} after ${arrivals} arrivals`);
}

const scene = load();
const first = scene.world();
const thief = scene.agent('Zoë');
const dog = first.spawn({ position: { x: 5.5, y: 1.5 }, radius: 0.25, tags: ['dog'], name: 'Rex' });
first.order(thief, 'take purse, go to Café, say Voilà');
first.order(dog, { type: 'routine',
  steps: [{ type: 'goTo', target: { x: 5.5, y: 5.5 } }, { type: 'follow', target: thief, distance: 1.5, run: true }] });
first.setFact('raining', true);
play(first);
writeFileSync(savePath, first.save());

for (const path of otherSaves) {
  const other = load();
  other.restore(readFileSync(path));
  play(other.world());
}
