// Explains each mark that this recording can put on the map or the slider.

/**
 * @param {string} text
 * @param {string} shape A class in page.css.
 * @param {string} ink
 */
function addToLegend(text, shape, ink, { edge = ink, ground = Palette.floor } = {}) {
  const mark = element('i', shape);
  mark.style.background = ground;
  mark.style.setProperty('--ink', ink);
  mark.style.setProperty('--edge', edge);
  const entry = element('li', '', text);
  entry.prepend(mark);
  byId('legend').append(entry);
}

/** @param {Agent[]} agents */
function explainAgents(agents) {
  /** @type {Map<string, Set<string>>} */
  const behaviours = new Map();
  for (const { present, doing, colour } of agents.flatMap(agent => agent.activities)) {
    if (present) behaviours.set(colour, (behaviours.get(colour) ?? new Set()).add(doing));
  }
  for (const [colour, names] of behaviours) addToLegend([...names].join(', '), 'dot', colour);
  if (agents.length === 0) return;
  addToLegend('chosen', 'ring', Palette.outline);
  addToLegend('delayed: should get on by itself', 'dotted', Palette.alarms[Alarm.delayed]);
  addToLegend('stuck', 'ring', Palette.alarms[Alarm.stuck]);
  addToLegend('above the slider: some are stuck', 'bar', 'var(--stuck)', { ground: 'var(--raised)' });
  addToLegend('below it: some are delayed', 'bar', 'var(--delayed)', { ground: 'var(--raised)' });
  addToLegend('route, in its agent\u2019s colour', 'line', Palette.edge);
  if (agents.some(agent => [...agent.orders, ...agent.routineSteps].some(order => order.waypoints))) {
    addToLegend('numbered: waypoint of the chosen', 'ring', Palette.outline, { ground: Palette.paper });
  }
  if (agents.some(agent => agent.profiles.some(profile => profile.sightRange > 0))) {
    addToLegend('sight cone', 'cone', Palette.sight);
  }
}

/** @param {Recording} recording */
function explainGround({ bands, objects, tints, headroom, oneWays }) {
  const grounds = new Set(objects.map(object => ('ground' in object ? object.ground : Ground.free)));
  if (bands.length > 0) addToLegend('wall', 'outlined', Palette.wall, { edge: 'var(--faint)' });
  if (bands.some(band => band.low.length > 0) || grounds.has(Ground.lowWall)) {
    addToLegend('low wall: stops feet, not sight', 'area', Palette.lowWall);
  }
  if (bands.length > 1) {
    const [lowest, highest] = [bands[0], bands[bands.length - 1]];
    for (const { height, shade } of [lowest, highest]) addToLegend(`height ${height} m`, 'area', shade);
    if (highest.height - lowest.height >= headroom) addToLegend('dashed or faint: under a floor', 'dashes', Palette.edge);
  }
  if (oneWays.length > 0) addToLegend('one-way edge: crossed as it points', 'line', Palette.oneWay);
  for (const [kind, tint] of tints) addToLegend(kind, 'area', tint);
}

/** @param {WorldObject[]} objects */
function explainObjects(objects) {
  const doors = new Map(objects.flatMap(object => (object.kind === 'door' ? [[object.state, object.colour]] : [])));
  for (const [state, colour] of doors) addToLegend(`${state} door`, 'bar', colour);
  const kinds = new Set(objects.map(object => object.kind));
  if (kinds.has('zone')) addToLegend('zone', 'outlined', Palette.zoneFill, { edge: Palette.zone });
  if (kinds.has('item')) addToLegend('item', 'dot', Palette.item);
  if (kinds.has('spot')) {
    addToLegend('free spot', 'outlined', Palette.paper, { edge: Palette.spot });
    addToLegend('spot that somebody holds', 'outlined', Palette.spotHeld, { edge: Palette.spot });
  }
  if (kinds.has('link')) addToLegend('link', 'dashes', Palette.link);
  if (kinds.has('obstacle')) addToLegend('obstacle', 'outlined', Palette.obstacle, { edge: Palette.change });
  if (kinds.has('tile')) addToLegend('changed tile', 'outlined', Palette.floor, { edge: Palette.change });
}

/** @param {Recording} recording */
function showLegend(recording) {
  explainAgents(recording.agents);
  explainGround(recording);
  explainObjects(recording.objects);
}
