// Plays the command buffer. canvas.rs describes each command. Nothing here may allocate in an ordinary frame.

const OP_BEGIN = 0;
const OP_MOVE = 1;
const OP_LINE = 2;
const OP_FILL = 3;
const OP_STROKE = 4;
const OP_GRADIENT = 5;
const OP_STOP = 6;
const OP_SHADE = 8;
const OP_BLUR = 9;
const OP_TARGET = 10;
const OP_COPY = 11;
const OP_OVERLAY = 12;

const COMMAND_WORDS = 5;
const SUBPIXELS = 16;
const STRETCH_STEPS = 256;
const TEXTURE_LAYER = 1;
const MOST_STYLES = 1000;

/**
 * Sets the transform that paths are drawn under. It is much quicker than saving and restoring.
 * @param {CanvasRenderingContext2D} layer
 */
const countSubpixels = (layer) => layer.setTransform(1 / SUBPIXELS, 0, 0, 1 / SUBPIXELS, 0, 0);

/**
 * A clear canvas, ready for commands.
 * @param {number} width
 * @param {number} height
 * @param {HTMLCanvasElement} surface
 */
const makeLayer = (width, height, surface = document.createElement("canvas")) => {
  // An empty canvas cannot be copied.
  surface.width = width || 1;
  surface.height = height || 1;
  const layer = /** @type {CanvasRenderingContext2D} */ (surface.getContext("2d", { alpha: surface !== canvas }));
  countSubpixels(layer);
  layer.lineCap = layer.lineJoin = "round";
  // It shows only under a blur or a drop.
  if (hostFunctions.kit_uses_blur) layer.shadowColor = "#00000080";
  return layer;
};

const layers = [makeLayer(1, 1, canvas)];
let context = layers[0];
/** @type {CanvasGradient[]} */
const gradients = [];
/** @type {Map<number, string | CanvasPattern>} */
const styles = new Map();
const dashes = [0, 0];
/** @type {number[]} */
const noDashes = [];

/** @param {number} paint */
const cssColor = (paint) => `rgba(${(paint >> 16) & 255},${(paint >> 8) & 255},${paint & 255},${(paint >> 24) / 63})`;

/**
 * The texture layer in one colour.
 * @param {number} paint
 */
const tintTexture = (paint) => {
  const texture = layers[TEXTURE_LAYER].canvas;
  const tinted = makeLayer(texture.width, texture.height);
  tinted.scale(SUBPIXELS, SUBPIXELS);
  tinted.drawImage(texture, 0, 0);
  tinted.globalCompositeOperation = "source-in";
  tinted.fillStyle = cssColor(paint);
  tinted.fillRect(0, 0, texture.width, texture.height);
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tinted.canvas, "repeat"));
  pattern.setTransform({ a: SUBPIXELS, d: SUBPIXELS });
  return pattern;
};

/** @param {number} paint a colour, or the inverse of one that shows through the texture */
const styleOf = (paint) => {
  let style = styles.get(paint);
  if (!style) {
    if (styles.size > MOST_STYLES) styles.clear();
    style = paint < 0 ? tintTexture(~paint) : cssColor(paint);
    styles.set(paint, style);
  }
  return style;
};

/**
 * @param {Int32Array} words
 * @param {number} start the index of the first command's first word
 * @param {number} count
 */
const playCommands = (words, start, count) => {
  // A pen strokes many paths in one paint, and setting a style is slow.
  let strokePaint;
  for (let at = start; count--; at += COMMAND_WORDS) {
    const a = words[at + 1];
    const b = words[at + 2];
    const c = words[at + 3];
    switch (words[at]) {
      case OP_LINE:
        context.lineTo(a, b);
        break;
      case OP_MOVE:
        context.moveTo(a, b);
        break;
      case OP_BEGIN:
        context.beginPath();
        break;
      case OP_FILL:
        context.fillStyle = styleOf(a);
        context.fill();
        break;
      case OP_STROKE:
        if (a !== strokePaint) context.strokeStyle = styleOf((strokePaint = a));
        context.lineWidth = b || 1;
        dashes[0] = c >> 2;
        dashes[1] = c - dashes[0];
        if (c) context.setLineDash(dashes);
        context.stroke();
        if (c) context.setLineDash(noDashes);
        break;
      case OP_GRADIENT:
        gradients[a] = b ? context.createRadialGradient(0, 0, 0, 0, 0, 1) : context.createLinearGradient(0, 0, 0, 1);
        break;
      case OP_STOP:
        gradients[a].addColorStop(b / 100, cssColor(c));
        break;
      case OP_SHADE:
        // The path is fixed already, so the transform moves only the gradient. Its axes are the command before.
        context.setTransform(words[at - 4], words[at - 3], words[at - 2], words[at - 1], b, c);
        context.fillStyle = gradients[a];
        context.fill();
        countSubpixels(context);
        break;
      case OP_BLUR:
        if (hostFunctions.kit_uses_blur) {
          context.shadowBlur = a;
          context.shadowOffsetY = b;
        }
        break;
      case OP_TARGET:
        if (a === TEXTURE_LAYER) styles.clear();
        if (a) layers[a] = makeLayer(b, c, layers[a]?.canvas);
        context = layers[a];
        strokePaint = undefined;
        break;
      case OP_COPY:
        context.setTransform(words[at - 4], words[at - 3], words[at - 2], words[at - 1], b, c);
        context.scale(1 / STRETCH_STEPS, 1 / STRETCH_STEPS);
        context.drawImage(layers[a].canvas, 0, 0);
        countSubpixels(context);
        break;
      case OP_OVERLAY:
        if (hostFunctions.kit_uses_overlay) {
          context.scale(SUBPIXELS, SUBPIXELS);
          context.globalCompositeOperation = "overlay";
          context.globalAlpha = 0.5;
          context.drawImage(layers[a].canvas, 0, 0);
          context.globalCompositeOperation = "source-over";
          context.globalAlpha = 1;
          countSubpixels(context);
        }
    }
  }
};
