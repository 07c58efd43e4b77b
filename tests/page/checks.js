// What must hold for each page that pages.cpp writes. The checks of a page run in turn, and share it.

const HOSTILE = '\x3c/script><img src=x onerror="document.title=\'pwned\'">&amp; Zo\u00eb';
const Seen = { courier: [230, 159, 0], cone: [243, 229, 187], lockedDoor: [215, 35, 55], openDoor: [60, 165, 90], floor: [244, 241, 234] };
Object.assign(Seen, {
  wall: [59, 64, 72], obstacle: [122, 106, 92], link: [190, 50, 150], mud: [192, 166, 138], lowestFloor: [196, 189, 176],
});

/** Between the metres and the pixels of a map of this size, while all of it is in view. */
function mapOf(width, height) {
  const canvas = document.getElementById('view');
  const scale = Math.min((canvas.width - 88) / width, (canvas.height - 88) / height);
  const place = (x, y) => ({ x: canvas.width / 2 + (x - width / 2) * scale, y: canvas.height / 2 + (y - height / 2) * scale });
  return {
    place,
    metresOf: pixels => (pixels - place(0, 0).x) / scale,
    shows: (x, y, colour) => user.colourAt(place(x, y)).every((level, i) => Math.abs(level - colour[i]) <= 2),
  };
}

const CHECKS = {
  story: {
    'It plays, pauses and changes speed'() {
      user.frames(60);
      expect(user.seconds(), 1, 0.06);
      user.press('play');
      user.frames(30);
      expect(user.seconds(), 1, 0.06);
      user.enter('speed', '4');
      user.key(' ');
      user.frames(30);
      expect(user.seconds(), 3, 0.06);
    },
    'It stops at the end, and plays again from the start'() {
      user.scrubTo(19);
      user.press('play');
      user.frames(30);
      expect(`${user.seconds()} ${user.text('play')}`, '20 Play');
      user.press('play');
      expect(user.seconds(), 0);
    },
    'Scrubbing and the arrow keys move the time, and the agents with it'() {
      user.scrubTo(1);
      const before = user.find(Seen.courier);
      const pixelsPerMetre = (document.getElementById('view').width - 2 * user.find(Seen.floor).left) / 20;
      user.scrubTo(3);
      expect((user.find(Seen.courier).x - before.x) / pixelsPerMetre, 2.8, 0.1);
      user.key('ArrowRight');
      expect(user.seconds(), 3.1);
      user.key('ArrowLeft');
      user.key('ArrowLeft');
      expect(user.seconds(), 2.9);
    },
    'A click on an agent shows its order, its state and why it waits'() {
      user.scrubTo(9);
      expect(user.rows('stuck').map(row => row.title).join(), 'courier cannot open a door: gate');
      user.click(user.find(Seen.courier));
      expect(user.text('fact-order'), 'go to (14, 1)');
      expect(user.text('fact-state'), 'go to, no way');
      expect(user.text('fact-waiting'), 'cannot open a door: gate');
      expect(user.text('fact-holds'), '2 x letter');
      user.scrubTo(12);
      expect(user.text('fact-waiting'), 'not waiting');
      expect(user.text('stuck-heading'), 'Nobody stuck');
      user.click({ x: 5, y: 5 });
      expect(document.getElementById('facts').hidden, true);
    },
    'A click on a thing shows its definition as it is at the time'() {
      user.tick('show-names', false);
      user.scrubTo(2);
      user.click(user.find(Seen.lockedDoor));
      expect(user.text('thing-kind'), 'door');
      expect(user.text('thing-details').includes('state locked'), true);
      user.scrubTo(19);
      expect(user.text('thing-details').includes('state open'), true);
      user.key('Escape');
      expect(document.getElementById('thing').hidden, true);
      user.tick('show-names', true);
    },
    'Dragging pans, and the wheel zooms about the pointer'() {
      user.scrubTo(3);
      const start = user.find(Seen.courier);
      user.drag({ x: 300, y: 100 }, { x: 340, y: 130 });
      const moved = user.find(Seen.courier);
      expect(moved.x - start.x, 40, 1);
      expect(moved.y - start.y, 30, 1);
      user.scroll(moved, -200);
      expect(user.find(Seen.courier).x, moved.x, 2);
      expect(user.find(Seen.courier).count / moved.count, 2.25, 0.3);
      user.press('fit');
      expect(user.find(Seen.courier).x, start.x);
    },
    'A door shows its state, and cuts a sight cone until it opens'() {
      user.tick('show-names', false);
      user.scrubTo(2);
      const door = user.find(Seen.lockedDoor);
      expect(user.find(Seen.cone).left, door.x, 8);
      user.scrubTo(19);
      expect(user.find(Seen.lockedDoor).count, 0);
      expect(user.find(Seen.openDoor).x, door.x, 2);
      expect(user.find(Seen.cone).left < door.x - 200, true);
    },
    'Routes and cones can be switched off'() {
      user.scrubTo(1);
      const floorShowing = () => user.find(Seen.floor).count;
      const before = floorShowing();
      user.tick('show-routes', false);
      expect(floorShowing() - before > 200, true);
      user.tick('show-sight', false);
      expect(user.find(Seen.cone).count, 0, 20);
    },
    'The event list can be filtered, and a row leads to its moment'() {
      expect(user.rows('events').map(row => row.querySelector('.what').textContent).join(), 'said,no way,door opened,arrived');
      user.enter('filter', 'door gate');
      expect(user.rows('events').length, 1);
      user.press(user.rows('events')[0]);
      expect(user.seconds(), 10.1);
      user.enter('filter', '');
    },
    'An agent is there only from its spawning to its removal'() {
      user.enter('agent', '3');
      const states = [14, 16, 18].map(seconds => {
        user.scrubTo(seconds);
        return user.text('fact-state');
      });
      expect(states.join(' | '), 'not in the world | idle, stopped | not in the world');
    },
    'Names and lines stay text'() {
      user.enter('agent', '2');
      expect(document.title, HOSTILE);
      expect(user.text('title'), HOSTILE);
      expect(user.text('fact-now'), `say "${HOSTILE}", for 100 s`);
      expect(user.rows('events')[0].querySelector('.who').textContent, HOSTILE);
      expect(document.images.length, 0);
    },
    'It needs no other file'() {
      expect(document.querySelectorAll('[src], [href]').length, 0);
      expect(performance.getEntriesByType('resource').length, 0);
    },
  },

  works: {
    'Terrain is tinted, and named in the legend as text'() {
      user.scrubTo(0);
      expect(mapOf(20, 7).shows(1, 1, Seen.mud), true);
      expect(mapOf(20, 7).shows(4, 1, Seen.floor), true);
      expect(user.text('legend').endsWith(`obstacle${HOSTILE}mud`), true);
      expect(document.images.length, 0);
    },
    'Tiles and obstacles come, move and go'() {
      const map = mapOf(20, 7);
      user.tick('show-sight', false);
      const isThere = (x, colour) => [1, 3, 5, 7, 9, 11].map(seconds => {
        user.scrubTo(seconds);
        return Number(map.shows(x, 3.5, colour));
      }).join('');
      expect(isThere(10.5, Seen.floor), '011110');
      expect(isThere(7.5, Seen.obstacle), '001000');
      expect(isThere(5.5, Seen.obstacle), '000100');
      expect(isThere(3.5, Seen.wall), '000011');
      user.tick('show-sight', true);
    },
    'A sight cone ends at whatever is in its way at the time'() {
      for (const [seconds, x] of [[1, 11], [3, 2], [5, 8], [7, 6], [9, 4], [11, 11]]) {
        user.scrubTo(seconds);
        const row = [...Array(120).keys()].map(i => 0.05 + i / 10);
        expect(row.find(at => mapOf(20, 7).shows(at, 3.5, Seen.cone)), x, 0.2);
      }
    },
    'A link shows while it is there, and so does who crosses it and who waits'() {
      user.scrubTo(3);
      expect(mapOf(20, 7).metresOf(user.find(Seen.link).x), 16.5, 1.5);
      user.enter('agent', '2');
      expect(user.text('fact-state'), 'go to, crossing a link: plank');
      expect(user.rows('events').slice(0, 2).map(row => row.querySelector('.what').textContent).join(), 'link started,link ended');
      user.enter('agent', '3');
      expect(user.text('fact-waiting'), 'waits its turn at a link');
      user.scrubTo(13);
      expect(user.text('fact-state').includes('crossing'), false);
      expect(user.find(Seen.link).count, 0);
    },
  },

  floors: {
    'The higher a floor, the lighter it is, also along a stair'() {
      const map = mapOf(39, 10);
      user.scrubTo(0);
      expect(map.shows(17, 2, Seen.lowestFloor), true);
      expect(map.shows(17, 6, Seen.floor), true);
      const reds = [31, 33, 35].map(x => user.colourAt(map.place(x, 0.5))[0]);
      expect(reds[0] < reds[1] && reds[1] < reds[2], true);
      expect(user.text('legend').includes('height 0 mheight 3 m'), true);
    },
    'One who is under a floor is faint, until that floor is left out'() {
      const map = mapOf(39, 10);
      const bodyShows = () => user.find(Seen.courier).count > 50;
      expect(bodyShows(), true);
      user.scrubTo(3);
      expect(bodyShows(), false);
      user.enter('highest', 2);
      expect(bodyShows(), true);
      expect(map.shows(17, 6, Seen.lowestFloor), true);
      expect(map.shows(12, 5.5, Seen.obstacle), true);
      user.scrubTo(21);
      expect(bodyShows(), false);
      user.enter('highest', 5);
      expect(bodyShows(), true);
    },
  },

  empty: {
    'A recorder that saw nothing gives a page that works'() {
      for (const key of [' ', 'ArrowRight', 'ArrowLeft', '+', '0']) user.key(key);
      user.click({ x: 50, y: 50 });
      expect(user.text('summary'), '0 agents, 0.0 s');
      expect(user.find(Seen.floor).count > 100000, true);
    },
  },

  crowd: {
    'Two minutes of 500 agents make a page of a few megabytes and few elements'() {
      expect(user.text('summary'), '500 agents, 120.0 s');
      const megabytes = user.text('recording').length / 1e6;
      expect(megabytes < 8, true);
      user.scrubTo(100);
      expect(user.rows('events').length, 25, 15);
      return `(${megabytes.toFixed(1)} MB, ${user.text('event-heading')})`;
    },
    // The time is for people to read; a check on it would fail on a busy machine.
    'It plays at any point of them'() {
      const costs = [];
      for (const start of [0, 60, 118]) {
        user.scrubTo(start);
        user.press('play');
        for (let frame = 0; frame < 60; ++frame) {
          const began = performance.now();
          user.frames();
          document.getElementById('view').getContext('2d').getImageData(0, 0, 1, 1); // Waits for the painting.
          costs.push(performance.now() - began);
        }
        expect(user.seconds(), start + 1, 0.06);
      }
      costs.sort((a, b) => a - b);
      return `(ms a frame: median ${costs[90].toFixed(1)}, 95th percentile ${costs[171].toFixed(1)})`;
    },
  },
};
