// Leaves the name `palette` to a page that has a use for it: an element's id is a global, and the block comes first.
// A script that looks for the block still finds it, unless the page has such an element of its own.
{
  const block = document.getElementById("palette");
  block?.removeAttribute("id");
  for (const name of /** @type {const} */ (["getElementById", "querySelector"])) {
    Document.prototype[name] = new Proxy(/** @type {any} */ (Document.prototype[name]), {
      apply: (find, root, parts) =>
        find.apply(root, parts) ?? (root === document && /^(#|script#)?palette$/.test(parts[0]) ? block : null),
    });
  }
}
