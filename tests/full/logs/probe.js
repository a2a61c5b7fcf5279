// Appended to a report: uses it as a reader would, and leaves what it saw in the title.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const mouse = (target, type, clientX, clientY) =>
      target.dispatchEvent(new MouseEvent(type, {clientX, clientY, bubbles: true, view: window}));
  const seen = {
    headline: texts('h1')[0],
    lanes: texts('.timeline svg > text').slice(0, -1),
    chain: texts('.chain svg svg text'),
    frames: texts('.frame'),
    injected: all('b').length,
    requests: performance.getEntriesByType('resource').length,
  };

  const overlay = all('.timeline .overlay')[0];
  const {left, bottom, width} = overlay.getBoundingClientRect();
  mouse(overlay, 'mousemove', left + 0.41 * width, bottom - 8);
  seen.tip = texts('.tip')[0];
  seen.ticks = texts('.timeline .tick');
  mouse(overlay, 'mousedown', left + width / 2, bottom - 8);
  mouse(window, 'mousemove', left + width, bottom - 8);
  mouse(window, 'mouseup', left + width, bottom - 8);
  seen.zoomed_ticks = texts('.timeline .tick');

  const search = all('.flame input')[0];
  search.value = 'STORE.LOAD';
  search.dispatchEvent(new Event('input'));
  seen.found = texts('.frame.found');
  seen.matched = texts('.matched')[0];
  // D3 swallows the click that follows a drag, until the next task.
  setTimeout(() => {
    all('.frame.found').forEach((frame) => frame.click());
    seen.zoomed_frames = texts('.frame');
    document.title = encodeURIComponent(JSON.stringify(seen));
  });
})();
