/**
 * Threads on the left, what they wait for on the right, and arrows back to the holders.
 * @param {!d3.selection} figure
 * @param {!Array<{thread: string, resource: string, holder: ?string}>} edges
 */
function drawChain(figure, edges) {
  const ROW = 46;
  const BOX = 30;
  const WAITS = '#5d6877';
  const HELD = '#c62839';
  const width = figure.node().clientWidth;
  const boxWidth = width * 0.34;
  const threads =
      [...new Set([...edges.map((e) => e.thread), ...edges.map((e) => e.holder)])].filter(Boolean);
  // Resources of one name, such as carriers, differ by their holders.
  const keyOf = (edge) => `${edge.resource}\n${edge.holder}`;
  const resources = new Map(edges.map((edge) => [keyOf(edge), edge]));
  const keys = [...resources.keys()];
  const middle = (row) => 26 + row * ROW + BOX / 2;
  const svg = figure.append('svg')
                  .attr('width', width)
                  .attr('height', middle(Math.max(threads.length, keys.length) - 1) + BOX / 2 + 2);

  /** @type {function(string, number, number, string)} */
  const box = (text, left, row, fill) => {
    const group = svg.append('g').attr('transform', `translate(${left},${middle(row) - BOX / 2})`);
    group.append('title').text(text);
    group.append('rect')
        .attr('width', boxWidth)
        .attr('height', BOX)
        .attr('rx', 4)
        .attr('fill', fill);
    // An inner svg element clips what does not fit.
    const inside = group.append('svg').attr('width', boxWidth - 8).attr('height', BOX);
    inside.append('text').attr('x', 10).attr('y', 19).text(
        text.replace(/java\.util\.concurrent\.(locks\.)?/, ''));
  };

  /** @type {function(!Array<number>, !Array<number>, string)} */
  const arrow = (source, [x, y], colour) => {
    const back = x > source[0] ? -8 : 8;
    svg.append('path')
        .attr('d', d3.linkHorizontal()({source, target: [x + back, y]}))
        .attr('fill', 'none')
        .attr('stroke', colour)
        .attr('stroke-width', 1.5)
        .attr('stroke-dasharray', colour === HELD ? '5 3' : null);
    svg.append('path').attr('d', `M${x},${y}l${back},-4v8z`).attr('fill', colour);
  };

  /** @type {function(string, number, string)} */
  const caption = (text, x, colour) =>
      svg.append('text').attr('x', x).attr('y', 14).attr('fill', colour).text(text);

  const right = width - boxWidth;
  caption('Thread', 0, WAITS);
  caption('waits for →', boxWidth + 8, WAITS);
  caption('← holder, or next in line', right - 8, HELD).attr('text-anchor', 'end');
  caption('Resource', right + 10, WAITS);
  threads.forEach((thread, row) => box(thread, 0, row, '#e3edf9'));
  [...resources.values()].forEach(({resource, holder}, row) => {
    box(resource, right, row, '#fdf0d5');
    if (holder)
      arrow([right, middle(row) + 6], [boxWidth, middle(threads.indexOf(holder)) + 6], HELD);
  });
  for (const edge of edges) {
    arrow(
        [boxWidth, middle(threads.indexOf(edge.thread)) - 6],
        [right, middle(keys.indexOf(keyOf(edge))) - 6], WAITS);
  }
}
