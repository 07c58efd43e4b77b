// Phaser draws the Tiled map, and npc reads its walls and its animals from the same file.
import * as npc from 'npc';
import * as Phaser from 'phaser';

/** Pixels of a tile, which npc takes for a metre. */
const TILE = 32;
/** @type {Record<string, number>} */
const FRAMES = { farmer: 5, dog: 6, sheep: 7 };

const scene = npc.Scene.parse(await (await fetch('farm.tmj')).text(), 'farm.tmj');
const world = scene.world();
const farmer = scene.agent('farmer');

class Farm extends Phaser.Scene {
  /** @type {Map<npc.AgentId, Phaser.GameObjects.Image>} */
  sprites = new Map();

  preload() {
    this.load.tilemapTiledJSON('farm', 'farm.tmj');
    this.load.spritesheet('tiles', 'tiles.svg', { frameWidth: TILE });
  }

  create() {
    const map = this.make.tilemap({ key: 'farm' });
    map.addTilesetImage('tiles');
    for (const layer of map.layers) map.createLayer(layer.name, 'tiles');
    for (const { id } of world.agents()) this.sprites.set(id, this.add.image(0, 0, 'tiles', FRAMES[world.nameOf(id)]));

    this.input.on('pointerdown', (/** @type {Phaser.Input.Pointer} */ { worldX, worldY }) => {
      world.order(farmer, { type: 'goTo', target: { x: worldX / TILE, y: worldY / TILE }, run: true });
    });
    world.on('arrived', ({ agent }) => agent === farmer && tell('The farmer has arrived.'));
    world.on('noWay', ({ agent }) => agent === farmer && tell('There is no way there.'));
  }

  /**
   * @param {number} _
   * @param {number} milliseconds
   */
  update(_, milliseconds) {
    world.update(milliseconds / 1000);
    for (const { id, drawPosition: { x, y }, facing } of world.agents()) {
      this.sprites.get(id)?.setPosition(x * TILE, y * TILE - 8).setDepth(y).setFlipX(facing.x < -0.1);
    }
  }
}

/** @param {string} news */
function tell(news) {
  document.getElementById('news')?.replaceChildren(news);
}

new Phaser.Game({ width: 20 * TILE, height: 12 * TILE, scene: Farm, audio: { noAudio: true } });
