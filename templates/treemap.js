// Draws the treemap that `stickfight-build size --treemap` writes. An area is a share of the page's bytes.

(() => {
  /** @typedef {{ name: string, bytes: number, raw_bytes: number, parts?: Part[] }} Part */
  /** @typedef {{ x: number, y: number, width: number, height: number }} Box */

  /** The room that a group keeps for its name, and around its parts, in CSS pixels. */
  const HEADING = 20;
  const MARGIN = 3;

  const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  /** @type {Part} */
  const page = JSON.parse(find("#parts").innerHTML);
  /** From the page down to the part that fills the screen. */
  let shown = [page];

  /** @param {Part} part */
  function describe({ name, bytes, raw_bytes }) {
    const share = ((100 * bytes) / page.bytes).toFixed(1);
    return `${name}: ${bytes.toLocaleString("en")} bytes in the page (${share}%), ${raw_bytes.toLocaleString("en")} unpacked`;
  }

  /**
   * Shares a box out among parts. It halves the list by bytes and cuts across the longer side, which keeps boxes squat.
   * @param {Part[]} parts largest first, and none empty
   * @param {Box} box
   * @returns {[Part, Box][]}
   */
  function share(parts, box) {
    if (parts.length <= 1) return parts.map((part) => [part, box]);
    const total = parts.reduce((sum, part) => sum + part.bytes, 0);
    let count = 1;
    let bytes = parts[0].bytes;
    while (count < parts.length - 1 && bytes + parts[count].bytes / 2 < total / 2) bytes += parts[count++].bytes;

    const [start, side] = /** @type {["x" | "y", "width" | "height"]} */ (
      box.width > box.height ? ["x", "width"] : ["y", "height"]
    );
    const cut = (box[side] * bytes) / total;
    return [
      ...share(parts.slice(0, count), { ...box, [side]: cut }),
      ...share(parts.slice(count), { ...box, [start]: box[start] + cut, [side]: box[side] - cut }),
    ];
  }

  /**
   * Draws the parts of the last part in `path`.
   * @param {Part[]} path
   * @param {Box} room
   */
  function drawParts(path, room) {
    const parts = path[path.length - 1].parts?.filter((part) => part.bytes > 0) ?? [];
    for (const [part, { x, y, width, height }] of share(parts, room)) {
      if (width < 1 || height < 1) continue;
      const own = [...path, part];
      const element = find("main").appendChild(document.createElement("div"));
      element.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;background:${colour(own)}`;
      if (width > 40 && height > HEADING) {
        // The crate's name is on the box around it.
        const name = part.name.startsWith(`${path[path.length - 1].name}::`)
          ? part.name.replace(/^\w+::/, "")
          : part.name;
        element.textContent = `${name} · ${part.bytes.toLocaleString("en")}`;
      } else {
        element.style.padding = "0";
      }
      element.onmouseenter = element.onfocus = () => (find("#detail").textContent = describe(part));
      element.onclick = () => show(part.parts ? own : path);
      if (!part.parts) continue;

      element.className = "group";
      element.tabIndex = 0;
      element.onkeydown = (event) => event.key === "Enter" && show(own);
      const inside = { x: x + MARGIN, y: y + HEADING, width: width - 2 * MARGIN, height: height - HEADING - MARGIN };
      if (inside.width > HEADING && inside.height > HEADING) drawParts(own, inside);
    }
  }

  /**
   * A hue for each of the page's parts, varied by crate or file, and lighter with depth.
   * @param {Part[]} path
   */
  function colour(path) {
    const place = (/** @type {number} */ depth) => Math.max(path[depth - 1]?.parts?.indexOf(path[depth]) ?? 0, 0);
    return `hsl(${205 + 137 * place(1) + 23 * (place(2) % 4)} 55% ${60 + 7 * path.length}%)`;
  }

  /** @param {Part[]} path */
  function show(path) {
    shown = path;
    const steps = path.map((part, depth) => {
      const step = document.createElement("button");
      step.textContent = part.name;
      step.onclick = () => show(path.slice(0, depth + 1));
      return step;
    });
    find("nav").replaceChildren(...steps);
    find("#detail").textContent = `${describe(path[path.length - 1])}. Point at a box for its size; click to zoom in.`;
    const main = find("main");
    main.replaceChildren();
    drawParts(path, { x: 0, y: 0, width: main.clientWidth, height: main.clientHeight });
  }

  addEventListener("resize", () => show(shown));
  show(shown);
})();
