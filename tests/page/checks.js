// What must hold for each page that pages.cpp writes. The checks of a page run in turn, and share it.

const HOSTILE = '\x3c/script><img src=x onerror="document.title=\'pwned\'">&amp; Zo\u00eb';
const Seen = { courier: [230, 159, 0], cone: [243, 229, 187], lockedDoor: [215, 35, 55], openDoor: [60, 165, 90], floor: [244, 241, 234] };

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
      const pixelsPerMetre = (document.getElementById('stage').width - 2 * user.find(Seen.floor).left) / 20;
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
      expect(user.text('fact-now'), `say "${HOSTILE}"`);
      expect(user.rows('events')[0].querySelector('.who').textContent, HOSTILE);
      expect(document.images.length, 0);
    },
    'It needs no other file'() {
      expect(document.querySelectorAll('[src], [href]').length, 0);
      expect(performance.getEntriesByType('resource').length, 0);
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
          document.getElementById('stage').getContext('2d').getImageData(0, 0, 1, 1); // Waits for the painting.
          costs.push(performance.now() - began);
        }
        expect(user.seconds(), start + 1, 0.06);
      }
      costs.sort((a, b) => a - b);
      return `(ms a frame: median ${costs[90].toFixed(1)}, 95th percentile ${costs[171].toFixed(1)})`;
    },
  },
};
