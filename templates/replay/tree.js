// Takes the page back to where its parser stood at the first script, and lets it grow again. Each script then sees the
// elements that it would have seen, and what it appends lands where it would have.

/**
 * @param {Element[]} places the elements of the scripts that stop the parser
 * @returns {(place?: Element) => Promise<unknown> | undefined} puts back all up to a place, or all that is left. It
 *   gives a promise if a style sheet is then loading, which a script would wait for.
 */
export function rewind(places) {
  const focused = document.activeElement;
  const slowSheets = [...document.styleSheets]
    .filter((sheet) => sheet.href || sheet.ownerNode?.textContent?.includes("@import"))
    .map((sheet) => /** @type {Element} */ (sheet.ownerNode));
  /** @type {[parent: Node, node: ChildNode][]} */
  const later = [];
  let isPastFirst = false;

  /** @param {Node} parent */
  const takeApart = (parent) => {
    for (const node of [...parent.childNodes]) {
      if (isPastFirst) {
        later.push([parent, node]);
        node.remove();
      }
      if (places.includes(/** @type {Element} */ (node))) isPastFirst = true;
      else if (places.some((place) => node.contains(place))) takeApart(node);
    }
  };
  takeApart(document.documentElement);

  return (place) => {
    const end = place ? later.findIndex(([, node]) => node === place) + 1 : later.length;
    const loading = [];
    for (const [parent, node] of later.splice(0, end)) {
      parent.appendChild(node);
      for (const sheet of slowSheets.filter((sheet) => node.contains(sheet) && sheet.isConnected)) {
        loading.push(settled(sheet));
      }
    }
    if (!place && document.activeElement === document.body) /** @type {HTMLElement | null} */ (focused)?.focus();
    return loading.length ? Promise.all(loading) : undefined;
  };
}

/**
 * Waits until an element has loaded, or has failed to.
 * @param {Element} element
 * @returns {Promise<Event>}
 */
export function settled(element) {
  return new Promise((resume) => ["load", "error"].forEach((type) => element.addEventListener(type, resume)));
}
