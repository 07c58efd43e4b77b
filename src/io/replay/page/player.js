// What the controls do, and the clock that drives the page.

class Player {
  static ZOOM_STEP = 1.5;
  static LONGEST_TICK = 0.25; // seconds; a hidden tab should not skip to the end
  static PANES = ['agent', 'held', 'events', 'legend'];

  /** @param {Recording[]} recordings One for each map. */
  constructor(recordings) {
    const recording = recordings.find(({ isFirst }) => isFirst) ?? recordings[0];
    this.recordings = recordings;
    this.recording = recording;
    this.renderer = new Renderer(canvasById('view'), recording);
    this.floors = new FloorPicker(recording);
    this.marks = new HoldUpMarks(recording);
    this.holdUpList = new HoldUpList(recording, agent => {
      this.playing = false; // Or the list would soon have somebody else there.
      this.select(agent);
    });
    this.eventList = new EventList(recording, event => this.jumpTo(event));
    this.step = recording.start;
    this.playing = !matchMedia('(prefers-reduced-motion: reduce)').matches;
    /** @type {(Agent | Thing | null)[]} In the order of their options. */
    this.choices = [];
    /** @type {Agent | Thing | null} */
    this.selected = null;
    /** @type {Agent | Thing | null} */
    this.toBringIntoView = null;
    /** @type {?number} */
    this.lastTick = null;
    this.tickRequested = false;

    byId('map').append(...recordings.map(({ map }) => new Option(map)));
    byId('map').hidden = recordings.length === 1;
    this.fillIn();
    this.listenToControls();
    listenToPointer(this);
    listenToKeys(this);
    this.redraw();
  }

  get agent() { return this.selected instanceof Agent ? this.selected : null; }

  fillIn() {
    const { recording } = this;
    const { title, agents, start, end, cutShort } = recording;
    if (title) document.title = byId('title').textContent = title;
    const forgotten = cutShort ? `; what came before ${recording.timeText(start)} was forgotten` : '';
    setText('summary', `${countOf(agents.length, 'agent')}, ${recording.timeText(end - start)}${forgotten}`);
    Object.assign(byId('scrub'), { min: start, max: end });
    selectById('map').selectedIndex = this.recordings.indexOf(recording);
    this.choices = [null, ...agents, ...recording.things.filter(({ changes }) => (
      changes.some(({ object }) => object?.details)))];
    for (const id of ['agent', 'legend']) byId(id).replaceChildren();
    const things = Object.assign(document.createElement('optgroup'), { label: 'Things' });
    for (const choice of this.choices) {
      (!choice || choice instanceof Agent ? byId('agent') : things).append(new Option(choice?.name ?? 'Choose an agent'));
    }
    if (things.hasChildNodes()) byId('agent').append(things);
    showLegend(recording);
  }

  /**
   * Goes to another map.
   * @param {Recording} recording
   * @param {?Agent} agent One of its own, to choose.
   */
  turnTo(recording, agent) {
    this.recording = this.holdUpList.recording = this.eventList.recording = recording;
    this.renderer = new Renderer(canvasById('view'), recording);
    this.floors = new FloorPicker(recording);
    this.marks = new HoldUpMarks(recording);
    this.step = Math.max(recording.start, Math.min(recording.end, this.step));
    this.fillIn();
    this.select(agent);
    this.eventList.narrow(agent);
  }

  /** Goes to the map that the chosen agent is on. */
  keepToAgent() {
    const { agent, step } = this;
    if (!agent || this.recording.present(agent.number, step)) return;
    for (const recording of this.recordings) {
      const there = recording.present(agent.number, step);
      if (there) this.turnTo(recording, there);
    }
  }

  /**
   * Whatever the listener does, the page is drawn again.
   * @template {keyof HTMLElementEventMap} Type
   * @param {HTMLElement} target
   * @param {Type} type
   * @param {(event: HTMLElementEventMap[Type]) => unknown} listener
   */
  on(target, type, listener = () => {}) {
    target.addEventListener(type, event => {
      listener(event);
      this.redraw();
    }, { passive: false });
  }

  listenToControls() {
    const buttons = {
      play: () => this.playOrPause(),
      'second-back': () => this.stepSecond(-1),
      'second-on': () => this.stepSecond(1),
      'frame-back': () => this.stepFrame(-1),
      'frame-on': () => this.stepFrame(1),
      'held-back': () => this.stepHoldUp(-1),
      'held-on': () => this.stepHoldUp(1),
      'zoom-in': () => this.zoom(1),
      'zoom-out': () => this.zoom(-1),
      fit: () => this.fit(),
    };
    for (const [id, act] of Object.entries(buttons)) this.on(byId(id), 'click', act);
    this.on(byId('scrub'), 'input', () => this.pauseAt(inputById('scrub').valueAsNumber));
    this.on(byId('agent'), 'change', () => this.select(this.choices[selectById('agent').selectedIndex]));
    this.on(byId('map'), 'change', () => this.turnTo(this.recordings[selectById('map').selectedIndex], null));
    this.on(byId('filter'), 'input', () => this.eventList.narrow(this.agent));
    this.on(byId('heights'), 'input', ({ target }) => {
      inputById('follow').checked = false; // It would go straight back to the agent's floor.
      if (target === byId('floor')) this.floors.applyChoice();
      else this.floors.showChoice();
    });
    this.on(document.body, 'input');
    for (const { list } of [this.eventList, this.holdUpList]) {
      this.on(list.box, 'scroll');
      this.on(list.box, 'click');
    }
    window.addEventListener('resize', () => this.redraw());
  }

  playOrPause() {
    this.playing = !this.playing;
    if (this.playing && this.step >= this.recording.end) this.step = this.recording.start;
  }

  /** @param {number} step */
  pauseAt(step) {
    this.playing = false;
    this.step = Math.max(this.recording.start, Math.min(this.recording.end, step));
  }

  /** @param {1 | -1} way */
  stepFrame(way) {
    const { recording } = this;
    const frame = way < 0 ? recording.frameAt(this.step - 0.5) : recording.frameAt(this.step) + 1;
    this.pauseAt(recording.frames[frame] ?? recording.end);
  }

  /**
   * To the next whole second that way.
   * @param {1 | -1} way
   */
  stepSecond(way) {
    const { stepsPerSecond } = this.recording;
    this.pauseAt(way * (Math.floor(way * this.step / stepsPerSecond) + 1) * stepsPerSecond);
  }

  /** @param {1 | -1} way */
  stepHoldUp(way) {
    this.pauseAt(this.marks.nextFrom(this.step, way) ?? this.step);
  }

  /**
   * To the first frame that shows what came of the event.
   * @param {WorldEvent} event
   */
  jumpTo({ step, agent }) {
    const { frames } = this.recording;
    this.pauseAt(frames[this.recording.frameAt(step - 0.5) + 1] ?? step);
    this.toBringIntoView = agent ?? null;
  }

  /**
   * @param {number} steps Negative ones zoom out.
   * @param {Point} [about] On the screen.
   */
  zoom(steps, about) {
    this.renderer.camera.zoom(Player.ZOOM_STEP ** steps, about?.x, about?.y);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    inputById('follow').checked = false;
    this.renderer.camera.pan(right, down);
  }

  fit() {
    inputById('follow').checked = false;
    this.renderer.camera.fit();
  }

  /** @param {Agent | Thing | null} choice */
  select(choice) {
    const before = this.agent;
    this.selected = this.toBringIntoView = choice;
    selectById('agent').selectedIndex = this.choices.indexOf(choice);
    if (this.agent !== before) this.eventList.narrow(this.agent);
  }

  /** @param {Point} place On the screen. */
  selectAt({ x, y }) {
    const object = this.renderer.pickObject(x, y);
    this.select(this.renderer.pick(x, y) ?? (object ? this.recording.things[object.index] : null));
    this.toBringIntoView = null;
    if (this.selected) inputById('tab-agent').checked = true;
  }

  /**
   * Goes to the floor and the part of the map where something is, unless they are in view.
   * @param {Agent | Thing} wanted
   * @param {Moment} moment
   * @param {boolean} centres Even if they are.
   */
  bringIntoView(wanted, moment, centres) {
    const { floors, renderer: { camera } } = this;
    const body = moment.bodies.find(({ agent }) => agent === wanted);
    const object = moment.objects.find(({ index }) => this.recording.things[index] === wanted);
    const place = body ?? (object && middleOf(object.points));
    if (!place) return;
    if (object ? !Renderer.isBetween(object, floors.heights) : !isWithin(place.z, floors.heights)) {
      const height = object?.points[0].z ?? place.z;
      floors.goTo(object?.kind === 'zone' ? Math.max(object.bottom, Math.min(object.top, height)) : height);
    }
    if (centres || !camera.shows(place, 0)) camera.centreOn(place);
  }

  redraw() {
    if (this.tickRequested) return;
    this.tickRequested = true;
    requestAnimationFrame(now => this.tick(now));
  }

  /** @param {number} now Milliseconds. */
  tick(now) {
    const { recording } = this;
    this.tickRequested = false;
    if (this.playing && this.lastTick !== null) {
      const seconds = Math.min((now - this.lastTick) / 1000, Player.LONGEST_TICK) * Number(selectById('speed').value);
      this.step += seconds * recording.stepsPerSecond;
      if (this.step >= recording.end) this.pauseAt(recording.end);
    }
    this.lastTick = this.playing ? now : null;

    this.keepToAgent();
    const moment = this.recording.moment(this.step);
    this.showPanels(moment);
    this.showMap(moment);
    if (this.playing) this.redraw();
  }

  /** @param {Moment} moment */
  showMap(moment) {
    const { renderer } = this;
    renderer.camera.resize(renderer.canvas.clientWidth, renderer.canvas.clientHeight);
    if (this.selected && inputById('follow').checked) this.bringIntoView(this.selected, moment, true);
    else if (this.toBringIntoView) this.bringIntoView(this.toBringIntoView, moment, false);
    this.toBringIntoView = null;
    const [routes, sight, names] = ['routes', 'sight', 'names'].map(layer => inputById(`show-${layer}`).checked);
    renderer.draw(moment, { routes, sight, names, ...this.floors.heights, selected: this.agent });
  }

  /** @param {Moment} moment */
  showPanels(moment) {
    const { recording, selected, step } = this;
    for (const pane of Player.PANES) byId(`pane-${pane}`).classList.toggle('front', inputById(`tab-${pane}`).checked);
    setText('play', this.playing ? 'Pause' : 'Play');
    setText('clock', `${recording.timeText(step)}, step ${Math.floor(step)}`);
    setText('day', recording.dayText(step));
    Object.assign(byId('scrub'), { valueAsNumber: step, ariaValueText: recording.timeText(step) });
    byId('hint').hidden = selected !== null;
    showFacts(recording, this.agent, moment);
    showThing(selected instanceof Agent ? null : selected, step);
    this.eventList.show(step);
    this.holdUpList.show(moment);
    this.marks.show();
  }
}

new Player(/** @type {RecordingData[]} */ (JSON.parse(byId('recording').textContent)).map(data => new Recording(data)));
