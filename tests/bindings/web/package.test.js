// What docs/javascript.md promises.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as npc from 'npc';

test('What is left out has the default of C++, and what is given comes back', () => {
  const world = new npc.World();
  const id = world.spawn({ name: 'Zoë 🐑', userData: 2n ** 63n + 1n, senses: { watches: ['thief'] }, movement: 'axial' });
  const { name, userData, senses, radius, movement, facing } = world.definition(id);
  assert.deepEqual([name, userData, senses.watches, senses.sightRange], ['Zoë 🐑', 2n ** 63n + 1n, ['thief'], 10]);
  assert.deepEqual([radius, movement, facing.x], [Math.fround(0.35), 'axial', 1]);
  world.order(id, { type: 'patrol', waypoints: [{ x: 1, y: 2 }, { position: { x: 3, y: 4 }, wait: 2 }] });
  const order = world.currentOrder(id);
  assert.deepEqual(order.type === 'patrol' && order.waypoints.map(each => each.wait), [-1, 2]);
  world.order(world.spawn(world.definition(id)), order);
  assert.equal(npc.orderToString({ type: 'chase', target: 'thief' }), 'Chase{.target = "thief"}');
});

test('A refusal is an NpcError, and a value of the wrong shape a TypeError that names its place', () => {
  const world = new npc.World();
  const id = world.spawn({});
  const door = world.addDoor({ position: { x: 5, y: 0 }, span: { x: 0, y: 1 } });
  const before = world.stateHash();
  assert.throws(() => world.spawn({ radius: -1 }), { name: 'NpcError', code: 'invalidArgument', message: /radius/ });
  assert.throws(() => world.order(id, 'wnader'), { name: 'NpcError', message: /wander/ });
  /** @type {any} */
  const loose = world;
  /** @type {any} */
  const circle = { type: 'routine', steps: [] };
  circle.steps.push(circle);
  /** @type {[() => void, RegExp][]} */
  const mistakes = [
    [() => loose.spawn({ raduis: 1 }), /World.spawn: def has no field "raduis"/],
    [() => loose.spawn({ senses: { watches: [1] } }), /def.senses.watches\[0\] is 1; expected text/],
    [() => loose.spawn({ position: [1, 2] }), /def.position is an array; expected a point/],
    [() => loose.spawn({ priority: 1.5 }), /whole number/],
    [() => loose.spawn({ name: 'a\0b' }), /NUL/],
    [() => loose.halt(door), /expected one AgentId/],
    [() => loose.update(), /seconds is null; expected a number/],
    [() => loose.order(id, { type: 'dance' }), /"dance"; expected an object whose type is one of idle/],
    [() => loose.order(id, circle), /holds itself/],
    [() => loose.on('arived', () => {}), /no event is called arived/],
  ];
  for (const [mistake, message] of mistakes) assert.throws(mistake, { name: 'TypeError', message });
  assert.equal(world.stateHash(), before);
});

test('An id knows its kind, as a target and as a fact', () => {
  const world = new npc.World();
  const item = world.addItem({ kind: 'key', position: { x: 2, y: 0 } });
  const id = world.spawn({});
  for (const value of [1.5, false, 'text', item, id, { x: 1, y: 2 }, { name: 'well' }]) {
    world.setFact('fact', value);
    assert.deepEqual(world.fact('fact'), value);
    world.removeFact('fact');
  }
  /** @type {npc.ItemId[]} */
  const taken = [];
  world.on('itemTaken', event => taken.push(event.item));
  world.order(id, { type: 'take', target: item });
  world.runFor(3);
  assert.deepEqual(taken, [item]);
});

test('A listener may give orders, and what it throws comes out of the update', () => {
  const world = new npc.World();
  const id = world.spawn({});
  world.order(id, 'right 1');
  const subscription = world.on('arrived', () => {
    world.order(id, 'left 1');
    throw new RangeError('mine');
  });
  assert.throws(() => world.runFor(5), RangeError);
  world.off(subscription);
  world.order(id, 'go to (0, 0)');
  assert.ok(world.runUntil(() => world.walkState(id) === 'arrived'));
});

test('A behaviour of the game\'s own has a context for the length of its call', () => {
  const world = new npc.World();
  /** @type {npc.RuleContext[]} */
  const contexts = [];
  world.defineBehaviour('graze', context => {
    contexts.push(context);
    context.act({ type: 'goTo', target: { x: context.order().parameters[0], y: 0 } });
  });
  const id = world.spawn({});
  world.order(id, { type: 'custom', name: 'graze', parameters: [2] });
  world.runFor(3);
  assert.ok(Math.abs(world.agent(id).position.x - 2) < 0.01);
  assert.throws(() => contexts[0].finish(), { code: 'unknownId' });
});

test('A lent world goes with its scene, and a destroyed one is an error', () => {
  const scene = npc.Scene.parse('seed = 1', 'a.toml', { behaviours: { graze() {} }, seed: 4 });
  const world = scene.world();
  assert.equal(scene.world(), world);
  world.destroy();
  world.step();
  scene.destroy();
  scene.destroy();
  assert.throws(() => world.step(), { code: 'unknownId' });
  assert.throws(() => npc.Scene.load('nowhere.toml'), { code: 'badFile', message: /give it a readFile/ });
});

test('Columns say what objects do, also once the memory has grown', () => {
  const world = new npc.World();
  const ids = Array.from({ length: 30_000 }, (_, i) => world.spawn({ position: { x: i % 200, y: Math.floor(i / 200) } }));
  world.setPositions(ids.slice(-1), [{ x: -5, y: -6 }]);
  const { count, id, position, gait } = world.agentsAsColumns(['id', 'position', 'gait']);
  assert.deepEqual([count, id[29_999], [...position.slice(-3)], gait.length], [30_000, ids[29_999], [-5, -6, 0], 30_000]);
  assert.deepEqual(world.readAgents(ids.slice(-1))[0].position, { x: -5, y: -6, z: 0 });
});

test('It bakes a level, joins maps in a realm, and writes a replay page', () => {
  const floor = npc.bakeToMap({ boxes: [{ low: { x: 0, y: -1, z: 0 }, high: { x: 8, y: 0, z: 8 } }], up: 'y' });
  const realm = new npc.Realm();
  const yard = realm.addMap('yard', { map: npc.Map.load(floor.save()) });
  assert.ok(yard && Math.abs(yard.map().walkableArea() - 64) < 4);
  const recorder = new npc.Recorder();
  recorder.attachRealm(realm);
  /** @type {string[]} */
  const heard = [];
  realm.on('said', (event, map) => heard.push(`${map}: ${event.text}`));
  yard.order(yard.spawn({ position: { x: 4, y: 0, z: 4 } }), 'say Hello');
  realm.runFor(1);
  assert.deepEqual(heard, ['yard: Hello']);
  assert.match(recorder.html(), /^<!doctype html>/i);
});
