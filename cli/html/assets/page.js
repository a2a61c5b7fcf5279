// What the figures share, and the start of drawing.

/** Kinds that keep one colour in every report. @type {!Map<string, string>} */
const KIND_COLOURS = new Map(Object.entries({
  'native-frame': '#d9622b',
  'native-call': '#2f6fb5',
  'class-init': '#8657b8',
  'class-load': '#b8579b',
  'monitor': '#a87b05',
  'jdk-io': '#1d8f84',
  'other': '#85644f',
  'busy': '#9aa5b1',
  'starvation': '#d6364a',
  'deadlock': '#7d1020',
  'safepoint': '#39424e',
}));
const spareColour = d3.scaleOrdinal(d3.schemeTableau10);
const tip = d3.select('body').append('div').attr('class', 'tip').attr('hidden', true);

/** @type {function(string): string} */
const colourOf = (kind) => KIND_COLOURS.get(kind) || spareColour(kind);

/**
 * @param {number} nanos
 * @return {string}
 */
function formatDuration(nanos) {
  const units = [[1e9, 's'], [1e6, 'ms'], [1e3, 'us']];
  const [size, unit] = units.find(([size]) => nanos >= size) || [1, 'ns'];
  return `${Number((nanos / size).toPrecision(3))} ${unit}`;
}

/**
 * Shows text beside the pointer of the current event.
 * @param {?string} text Null hides it.
 */
function showTip(text) {
  tip.attr('hidden', text ? null : true).text(text);
  if (!text) return;
  const {width, height} = tip.node().getBoundingClientRect();
  tip.style('left', `${Math.max(0, Math.min(d3.event.clientX + 14, innerWidth - width - 24))}px`)
      .style('top', `${Math.min(d3.event.clientY + 16, innerHeight - height - 4)}px`);
}

/**
 * Puts a square of each element's colour before its text.
 * @param {!d3.selection} elements
 */
function addSwatches(elements) {
  elements
      .insert(
          'i',
          function() {
            return this.firstChild;
          })
      .attr('class', 'swatch')
      .style('background', (_, i, nodes) => colourOf(nodes[i].parentNode.textContent));
}

const figures = [...document.querySelectorAll('figure')].map(
    (node) => ({node, data: JSON.parse(node.firstChild.textContent)}));

/** Draws every figure anew, at the window's width. */
function drawFigures() {
  const painters = {timeline: drawTimeline, flame: drawFlameGraph, chain: drawChain};
  for (const {node, data} of figures) {
    node.replaceChildren();
    painters[node.className](d3.select(node), data);
  }
}

drawFigures();
addSwatches(d3.selectAll('td.kind > span'));
addEventListener('resize', drawFigures);
