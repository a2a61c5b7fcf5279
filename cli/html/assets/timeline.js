/**
 * Lanes of spans on a canvas; dragging zooms in.
 * @param {!d3.selection} figure
 * @param {{axis: string, first: number, last: number, lanes: !Array<string>,
 *     kinds: !Array<string>, marks: !Array<!Array<?>>}} data
 */
function drawTimeline(figure, data) {
  const marks = data.marks.map(
      ([lane, kind, across, start, end, count, total, label]) =>
          ({lane, kind: data.kinds[kind], across, start, end, count, total, label}));
  // Short marks are painted last, so that long ones cannot hide them.
  marks.sort((a, b) => (b.end - b.start) - (a.end - a.start));
  const onTop = new Set(marks.filter((mark) => mark.across).map((mark) => mark.lane));
  const byName = new Intl.Collator('en', {numeric: true}).compare;
  const lanes =
      d3.range(data.lanes.length)
          .sort((a, b) => onTop.has(b) - onTop.has(a) || byName(data.lanes[a], data.lanes[b]));

  const toolbar = figure.append('div').attr('class', 'toolbar');
  addSwatches(toolbar.selectAll('span').data([...data.kinds].sort()).join('span').text(String));
  toolbar.append('span').attr('class', 'hint').text('Drag to zoom in');
  const reset = toolbar.append('button').text('Show all');

  const width = figure.node().clientWidth;
  const height = lanes.length * (lanes.length > 24 ? 14 : 24);
  const y = d3.scaleBand(lanes, [0, height]).padding(0.16);
  const plot = figure.append('div').attr('class', 'plot');
  const canvas = plot.append('canvas');
  const svg = plot.append('svg').attr('width', width).attr('height', height + 24);
  const names = svg.selectAll('text')
                    .data(lanes)
                    .join('text')
                    .attr('y', (lane) => y(lane) + y.bandwidth() / 2 + 4)
                    .text((lane) => data.lanes[lane].replace(/^(.{32}).{2,}$/su, '$1…'));
  const left = Math.max(90, 12 + d3.max(names.nodes(), (name) => name.getComputedTextLength()));
  const right = width - 16;
  svg.append('text').attr('y', height + 17).attr('fill', 'var(--faint)').text(data.axis);
  const axis = svg.append('g').attr('transform', `translate(0,${height})`);
  const whole = [data.first, Math.max(data.last, data.first + 1e3)];
  const x = d3.scaleLinear(whole, [left, right]);

  canvas.attr('width', width * devicePixelRatio)
      .attr('height', height * devicePixelRatio)
      .style('width', `${width}px`);
  const pen = canvas.node().getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);

  /** @type {function(!Object, number, number, number)} */
  const fill = (mark, top, depth, opacity) => {
    const from = Math.max(left, x(mark.start));
    const length = Math.min(right, x(mark.end)) - from;
    if (length < 0) return;
    // A merged mark is as dense as its spans are within it.
    const density = Math.min(1, mark.total / (mark.end - mark.start) || 1);
    pen.globalAlpha = opacity * Math.max(0.25, density);
    pen.fillStyle = colourOf(mark.kind);
    pen.fillRect(from, top, Math.max(1, length > 4 ? length - 0.75 : length), depth);
  };

  /** @param {!Array<number>} range */
  function show(range) {
    x.domain(range);
    reset.property('disabled', range === whole);
    const seconds = x.copy().domain(range.map((nanos) => nanos / 1e9));
    const format = seconds.tickFormat(8, ',f');
    axis.call(d3.axisBottom(seconds).ticks(8).tickSizeOuter(0).tickFormat((t) => `${format(t)} s`));
    pen.clearRect(0, 0, width, height);
    pen.globalAlpha = 1;
    pen.fillStyle = '#f4f6f9';
    for (const lane of lanes) pen.fillRect(left, y(lane), right - left, y.bandwidth());
    for (const mark of marks)
      if (mark.across) fill(mark, 0, height, 0.2);
    for (const mark of marks) fill(mark, y(mark.lane), y.bandwidth(), 1);
    // A band is mostly hidden behind the pins that caused it, so its edges go on top.
    for (const mark of marks.filter((m) => m.across && x(m.end) - x(m.start) > 6)) {
      for (const edge of [mark.start, mark.end])
        fill({...mark, start: edge, end: edge}, 0, height, 1);
    }
  }

  const brush = d3.brushX().extent([[left, 0], [right, height]]).on('end', () => {
    if (!d3.event.selection) return;
    const [from, to] = d3.event.selection.map(x.invert);
    overlay.call(brush.move, null);
    show([from, Math.max(to, from + 1e3)]);
  });
  const overlay = svg.append('g').call(brush);
  overlay.on('mouseleave.tip', () => showTip(null)).on('mousemove.tip', () => {
    const [px, py] = d3.mouse(svg.node());
    const lane = lanes[Math.floor(py / height * lanes.length)];
    const mark =
        marks.findLast((m) => m.lane === lane && x(m.start) - 2 <= px && px <= x(m.end) + 2);
    if (!mark) return showTip(null);
    const total = formatDuration(mark.total);
    const head = mark.count > 1 ? `${mark.count} of these, ${total} in all. The longest:` :
                                  `${total}, from ${(mark.start / 1e9).toFixed(3)} s`;
    showTip(`${mark.kind}: ${head}\n${mark.label}`);
  });
  reset.on('click', () => show(whole));
  show(whole);
}
