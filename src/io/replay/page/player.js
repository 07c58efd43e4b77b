// The controls, and the clock that drives the page.

class Player {
  static ZOOM_STEP = 1.5;
  static CLICK_SLACK = 4; // pixels that a pointer may move and still click
  static LONGEST_TICK = 0.25; // seconds; a hidden tab should not skip to the end

  constructor(recording) {
    this.recording = recording;
    this.renderer = new Renderer(byId('view'), recording);
    this.stuckList = new StuckList(agent => this.select(agent, true));
    this.eventList = new EventList(recording, event => this.jumpTo(event));
    this.step = recording.start;
    this.playing = !matchMedia('(prefers-reduced-motion: reduce)').matches;
    this.selected = null;
    this.selectedObject = null;
    this.toBringIntoView = null;
    this.lastTick = null;
    this.tickRequested = false;

    this.fillIn();
    this.listenToControls();
    this.listenToPointer();
    this.listenToKeys();
    this.redraw();
  }

  fillIn() {
    const { title, agents, bands, lowest, highest, headroom, start, end, stepsPerSecond, cutShort } = this.recording;
    if (title) document.title = byId('title').textContent = title;
    const forgotten = cutShort ? `; what came before ${(start / stepsPerSecond).toFixed(1)} s was forgotten` : '';
    setText('summary', `${countOf(agents.length, 'agent')}, ${((end - start) / stepsPerSecond).toFixed(1)} s${forgotten}`);
    Object.assign(byId('scrub'), { min: start, max: end });
    byId('agent').append(new Option('Choose an agent', ''));
    for (const agent of agents) byId('agent').append(new Option(agent.name, agent.number));
    if (bands.length > 1) {
      byId('heights').hidden = false;
      byId('lowest').value = lowest ?? Math.floor(bands[0].height - 0.5);
      byId('highest').value = highest ?? Math.ceil(bands.at(-1).height + headroom);
    }
    showLegend(this.recording);
  }

  /** Whatever the listener does, the page is drawn again. */
  on(target, type, listener = () => {}) {
    target.addEventListener(type, event => {
      listener(event);
      this.redraw();
    }, { passive: false });
  }

  listenToControls() {
    const { camera } = this.renderer;
    this.on(byId('play'), 'click', () => this.playOrPause());
    this.on(byId('scrub'), 'input', () => this.pauseAt(byId('scrub').valueAsNumber));
    this.on(byId('zoom-in'), 'click', () => camera.zoom(Player.ZOOM_STEP));
    this.on(byId('zoom-out'), 'click', () => camera.zoom(1 / Player.ZOOM_STEP));
    this.on(byId('fit'), 'click', () => this.fit());
    this.on(byId('agent'), 'change', () => this.select(this.recording.agentsByNumber.get(Number(byId('agent').value)), true));
    this.on(byId('filter'), 'input', () => this.eventList.narrow(this.selected, byId('filter').value));
    this.on(byId('layers'), 'input');
    this.on(byId('follow'), 'input');
    this.on(byId('events'), 'scroll');
    this.on(window, 'resize');
  }

  listenToPointer() {
    const { canvas, camera } = this.renderer;
    const placeOf = ({ clientX, clientY }) => {
      const { left, top } = canvas.getBoundingClientRect();
      return { x: clientX - left, y: clientY - top };
    };
    const pressed = new Map();
    let travelled = 0;
    this.on(canvas, 'pointerdown', event => {
      if (pressed.size === 0) travelled = 0;
      pressed.set(event.pointerId, placeOf(event));
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', event => {
      const before = pressed.get(event.pointerId);
      const now = placeOf(event);
      canvas.style.cursor = !before && this.renderer.pick(now.x, now.y) ? 'pointer' : '';
      if (!before) return;
      const other = [...pressed.values()].find(place => place !== before);
      const gapTo = ({ x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y));
      pressed.set(event.pointerId, now);
      travelled += Math.hypot(now.x - before.x, now.y - before.y);
      if (travelled <= Player.CLICK_SLACK) return;
      byId('follow').checked = false;
      if (other) camera.zoom(gapTo(now) / gapTo(before), other.x, other.y);
      else camera.pan(now.x - before.x, now.y - before.y);
      this.redraw();
    });
    this.on(canvas, 'pointerup', event => {
      const { x, y } = placeOf(event);
      if (!pressed.delete(event.pointerId) || travelled > Player.CLICK_SLACK) return;
      this.select(this.renderer.pick(x, y));
      if (!this.selected) this.selectedObject = this.recording.objects[this.renderer.pickObject(x, y)?.index];
    });
    this.on(canvas, 'pointercancel', event => pressed.delete(event.pointerId));
    this.on(canvas, 'wheel', event => {
      event.preventDefault();
      const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
      const { x, y } = placeOf(event);
      camera.zoom(Player.ZOOM_STEP ** (-notches / 2), x, y);
    });
  }

  listenToKeys() {
    const { recording, renderer: { camera } } = this;
    const actions = new Map([
      [' ', () => this.playOrPause()],
      ['ArrowLeft', () => this.pauseAt(recording.frames[recording.frameAt(this.step - 0.5)])],
      ['ArrowRight', () => this.pauseAt(recording.frames[recording.frameAt(this.step) + 1] ?? recording.end)],
      ['+', () => camera.zoom(Player.ZOOM_STEP)],
      ['=', () => camera.zoom(Player.ZOOM_STEP)],
      ['-', () => camera.zoom(1 / Player.ZOOM_STEP)],
      ['0', () => this.fit()],
      ['Escape', () => this.select(null)],
    ]);
    this.on(document.body, 'keydown', event => {
      const typing = event.target.matches('select, input[type=search], input[type=number]');
      const pressing = event.key === ' ' && event.target.matches('button, input[type=checkbox]');
      if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey || !actions.has(event.key)) return;
      event.preventDefault();
      actions.get(event.key)();
    });
  }

  playOrPause() {
    this.playing = !this.playing;
    if (this.playing && this.step >= this.recording.end) this.step = this.recording.start;
  }

  pauseAt(step) {
    this.playing = false;
    this.step = Math.max(this.recording.start, Math.min(this.recording.end, step));
  }

  fit() {
    byId('follow').checked = false;
    this.renderer.camera.fit();
  }

  select(agent, bringIntoView = false) {
    this.selectedObject = null;
    if (bringIntoView) this.toBringIntoView = agent;
    this.redraw();
    if ((agent ?? null) === this.selected) return;
    this.selected = agent ?? null;
    byId('agent').value = agent?.number ?? '';
    this.eventList.narrow(this.selected, byId('filter').value);
  }

  /** To the first frame that shows what came of the event. */
  jumpTo({ step, agent }) {
    const { frames } = this.recording;
    this.pauseAt(frames[this.recording.frameAt(step - 0.5) + 1] ?? step);
    this.toBringIntoView = agent;
    this.redraw();
  }

  redraw() {
    if (this.tickRequested) return;
    this.tickRequested = true;
    requestAnimationFrame(now => this.tick(now));
  }

  tick(now) {
    const { recording, renderer } = this;
    this.tickRequested = false;
    if (this.playing && this.lastTick !== null) {
      const seconds = Math.min((now - this.lastTick) / 1000, Player.LONGEST_TICK) * Number(byId('speed').value);
      this.step += seconds * recording.stepsPerSecond;
      if (this.step >= recording.end) this.pauseAt(recording.end);
    }
    this.lastTick = this.playing ? now : null;

    const moment = recording.moment(this.step);
    const follows = byId('follow').checked;
    const wanted = follows ? this.selected : this.toBringIntoView;
    const body = moment.bodies.find(({ agent }) => agent === wanted);
    if (body && (follows || !renderer.camera.shows(body, 0))) renderer.camera.centreOn(body);
    this.toBringIntoView = null;

    const heightIn = (id, otherwise) => (byId(id).value === '' ? otherwise : byId(id).valueAsNumber);
    renderer.draw(moment, {
      routes: byId('show-routes').checked, sight: byId('show-sight').checked, names: byId('show-names').checked,
      lowest: heightIn('lowest', -Infinity), highest: heightIn('highest', Infinity), selected: this.selected,
    });
    this.eventList.show(this.step);
    this.stuckList.show(moment);
    showFacts(recording, this.selected, moment);
    showThing(this.selectedObject, this.step);
    setText('play', this.playing ? 'Pause' : 'Play');
    setText('clock', `${(this.step / recording.stepsPerSecond).toFixed(1)} s, step ${Math.floor(this.step)}`);
    byId('scrub').value = this.step;
    if (this.playing) this.redraw();
  }
}

new Player(new Recording(JSON.parse(byId('recording').textContent)));
