// Answers `import()` of an address that is only known as the page runs, and `import.meta.resolve`.

import { runInline } from "./inline.js";

/** @typedef {import("./table.js").Table} Table */

/** @type {Record<string, Promise<object>>} The files that are modules only because they were imported, by address. */
const plain = {};

/**
 * Gives nothing for an address that is the browser's to load, or to refuse.
 * @param {Table} table
 * @param {string} address
 * @returns {Promise<unknown> | undefined}
 */
export function importFile(table, address) {
  const linked = linkedAt(table, address);
  if (linked) return linked();
  const answer = table.find(address);
  if (!answer) return undefined;
  const { bytes, type, url, isLinked } = answer;
  if (!bytes) return Promise.reject(new TypeError(`Failed to fetch dynamically imported module: ${url}`));
  const code = new TextDecoder().decode(bytes);
  if (type.endsWith("json")) return (plain[url] ??= Promise.resolve().then(() => ({ default: JSON.parse(code) })));
  // The build has seen that such a script neither imports nor exports.
  if (isLinked && globalThis.document) {
    const run = () => runInline(`(function () { "use strict"; ${code}\n})()`) && Object.seal({ __proto__: null });
    return (plain[url] ??= Promise.resolve().then(run));
  }
  return import(`data:${type};charset=utf-8,${encodeURIComponent(code)}#${url}`);
}

/**
 * What imports the linked module at an address. Under a query of its own, that is a copy.
 * @param {Table} table
 * @param {string} address
 * @returns {(() => Promise<unknown>) | undefined}
 */
export function linkedAt(table, address) {
  /** @type {Record<string, (query?: string) => Promise<unknown>>} */
  const modules = Reflect.get(globalThis, "$$linked_modules") ?? {};
  const url = table.resolve(address);
  const query = `${url?.search}${url?.hash}`;
  for (const path of (url && table.pathsFor(url)) ?? []) {
    const key = Object.keys(modules).find((own) => own.split(/[?#]/)[0] === path);
    if (key) return modules[path + query] ?? (() => modules[key](query));
  }
  return undefined;
}

/** @param {Table} table */
export function answerImports(table) {
  const base = `${table.resolve("")}`;
  /** @type {(text: string, from?: string) => string | undefined} Any other specifier is a bare name. */
  const asUrl = (text, from = base) => (/^(\.{0,2}\/|[a-z][\w+.-]*:)/i.test(text) ? table.resolve(text, from)?.href : undefined);
  const maps = globalThis.document?.querySelectorAll("script[type=importmap]:not([data-facades])") ?? [];
  const rules = [...maps].flatMap((map) => {
    const { imports = {}, scopes = {} } = JSON.parse(map.textContent ?? "");
    return Object.entries({ ...scopes, "": imports }).flatMap(([scope, names]) =>
      Object.entries(names).map(([name, to]) => [scope && `${table.resolve(scope, base)}`, asUrl(name) ?? name, `${asUrl(to)}`]),
    );
  });
  rules.sort((one, other) => other[0].length - one[0].length || other[1].length - one[1].length);

  /** @type {(importer: string, specifier: unknown) => string} */
  const resolve = (importer, specifier) => {
    const from = `${table.resolve(importer, base)}`;
    const url = asUrl(`${specifier}`, from);
    const wanted = url ?? `${specifier}`;
    for (const [scope, name, to] of rules) {
      const fits = name.endsWith("/") ? wanted.startsWith(name) : wanted === name;
      if (fits && from.startsWith(scope)) return to + wanted.slice(name.length);
    }
    if (!url) throw new TypeError(`Failed to resolve module specifier '${wanted}'`);
    return url;
  };
  /** @type {(importer: string, specifier: unknown) => Promise<unknown> | undefined} */
  const load = (importer, specifier) => {
    try {
      return importFile(table, resolve(importer, specifier));
    } catch (error) {
      return Promise.reject(error);
    }
  };
  Object.defineProperties(globalThis, { $$linked_resolve: { value: resolve }, $$linked_import: { value: load } });
}
