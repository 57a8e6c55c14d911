// Runs one script of the payload.

import { runInline } from "../layer/inline.js";
import { payload } from "../layer/payload.js";

/** @param {number} number */
export function codeOf(number) {
  return new TextDecoder().decode(payload.files?.[`/page/${number}`]);
}

/**
 * @param {number} number
 * @param {Element} [place] what the script is to take for its own element
 * @returns {HTMLScriptElement & { run?: (module: number) => unknown }} where linked modules leave what runs them
 */
export function runScript(number, place) {
  return runInline(codeOf(number), place);
}
