/**
 * A flame graph with zoom and search.
 * @param {!d3.selection} figure
 * @param {{frames: !Array<!Array<?>>, omitted: number}} data A frame is its parent's index, its
 *     name and its time.
 */
function drawFlameGraph(figure, data) {
  const ROW = 18;
  const frames = data.frames.map(([parent, name, time]) => ({parent, name, time, children: []}));
  for (const frame of frames.slice(1)) frames[frame.parent].children.push(frame);
  const root = d3.hierarchy(frames[0])
                   .each((node) => node.value = node.data.time)
                   .sort((a, b) => d3.ascending(a.data.name, b.data.name));
  d3.partition()(root);
  const nodes = root.descendants();

  const toolbar = figure.append('div').attr('class', 'toolbar');
  const search =
      toolbar.append('input').attr('type', 'search').attr('placeholder', 'Search frames');
  const matched = toolbar.append('span').attr('class', 'matched');
  const omitted = data.omitted ? `The ${data.omitted} narrowest frames are left out. ` : '';
  toolbar.append('span').attr('class', 'hint').text(`${omitted}Click a frame to zoom in`);
  const reset = toolbar.append('button').text('Show all');
  const area = figure.append('div').attr('class', 'frames');
  const width = figure.node().clientWidth;

  /** @type {function(number): string} */
  const share = (time) => `${formatDuration(time)}, ${d3.format('.1%')(time / root.value)}`;

  /** A frame such as "[monitor]" names a kind. @type {function(string): ?string} */
  const kindColour = (name) => name.startsWith('[') ? KIND_COLOURS.get(name.slice(1, -1)) : null;

  /** @type {function(string): string} */
  const frameColour = (name) =>
      /^(java\.|javax\.|jdk\.|sun\.|\[|all$)/.test(name) ? '#dfe5ec' : '#fbd9a0';

  function highlight() {
    const wanted = search.property('value').toLowerCase();
    let time = 0;
    root.eachBefore((node) => {
      node.found = wanted !== '' && node.data.name.toLowerCase().includes(wanted);
      const counted = node.parent && node.parent.counted;
      if (node.found && !counted) time += node.value;
      node.counted = node.found || counted;
    });
    matched.text(wanted ? `Matched ${share(time)}` : '');
    area.selectAll('div').classed('found', (node) => node.found);
  }

  /** @param {!d3.hierarchy} focus */
  function show(focus) {
    const x = d3.scaleLinear([focus.x0, focus.x1], [0, width]).clamp(true);
    const span = (node) => x(node.x1) - x(node.x0);
    const visible = nodes.filter((node) => span(node) >= 2);
    reset.property('disabled', focus === root);
    area.style('height', `${ROW * (1 + d3.max(visible, (node) => node.depth))}px`)
        .selectAll('div')
        .data(visible)
        .join('div')
        .attr('class', 'frame')
        .style('left', (node) => `${x(node.x0)}px`)
        .style('width', (node) => `${span(node)}px`)
        .style('bottom', (node) => `${ROW * node.depth}px`)
        .style('background', ({data}) => kindColour(data.name) || frameColour(data.name))
        .style('color', ({data}) => kindColour(data.name) ? '#fff' : null)
        .text((node) => {
          if (span(node) < 28) return '';
          const {name} = node.data;
          return span(node) > 6.5 * name.length ? name : name.split('.').slice(-2).join('.');
        })
        .on('click', (node) => show(node))
        .on('mousemove', (node) => showTip(`${node.data.name}\n${share(node.value)}`))
        .on('mouseleave', () => showTip(null));
    highlight();
  }

  search.on('input', highlight);
  reset.on('click', () => show(root));
  show(root);
}
