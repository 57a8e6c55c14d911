// A page that starts early is still being parsed, so the browser's own `load` would come only with its last file.

/**
 * Waits for what would hold the site's `load` back. Tells whether the page is then to pose as loaded: it cannot tell when
 * a frame or another host's script has loaded, and so leaves a page with one of those to the browser.
 * @param {import("../layer/table.js").Table} table
 */
export async function loadsEarly(table) {
  const isOutside = (/** @type {HTMLScriptElement} */ script) => script.async && script.src && !table.locate(script.src);
  const canPose = !document.querySelector("body :is(iframe,object,embed)") && ![...document.scripts].some(isOutside);
  const pictures = [...document.images, ...(table.pictures?.() ?? [])].filter((picture) => picture.loading !== "lazy");
  await Promise.allSettled(pictures.map((picture) => picture.decode()));
  // Their own `load` comes first.
  do await new Promise((resume) => setTimeout(resume));
  while (!canPose && Reflect.get(Document.prototype, "readyState", document) === "loading");
  return canPose;
}
