// Runs linked modules as a browser runs them. The linker puts this file in each linked script, and drops what that does
// not use. Every module can see its top-level names, so they begin as no script's are likely to.

/**
 * A module's function hands over its exports, which a circle of imports may need early, and yields before it does
 * anything else. The numbers are those of the modules that it imports.
 * @typedef {[body: (own?: any) => any, ...imports: number[]]} Definition
 *
 * @typedef {object} Instance
 * @property {number[]} imports
 * @property {string} [query] what makes it a copy of another
 * @property {any} [body]
 * @property {Promise<unknown> | false} [awaits] it has an `await` at its top level, and can run once this has settled
 * @property {() => object} [namespace]
 * @property {number} first when it was reached; 0 before that
 * @property {number} lowest the least `first` in its circle, as far as that is known
 * @property {Instance} [root] the first of its circle, once all of that has been reached
 * @property {number} turn when it began to wait; 0 while it does not
 * @property {number} pending how many it waits for
 * @property {Instance[]} waiters
 * @property {(() => void)[]} listeners
 * @property {{ error: unknown }} [failure]
 */

/**
 * For modules that never wait.
 * @param {Definition[]} definitions
 * @returns {(index: number) => void} runs a module once, after its imports
 */
function $$linked_inOrder(definitions) {
  const bodies = definitions.map(([body]) => body({}));
  for (const body of bodies) body.next();
  /** @type {unknown[][]} Each holds what the module threw, if it did. */
  const outcomes = [];
  /** @param {number} index */
  const evaluate = (index) => {
    if (!outcomes[index]) {
      outcomes[index] = [];
      try {
        const [, ...imports] = definitions[index];
        imports.forEach(evaluate);
        bodies[index].next();
      } catch (error) {
        outcomes[index] = [error];
      }
    }
    for (const error of outcomes[index]) throw error;
  };
  return evaluate;
}

/**
 * As `$$linked_inOrder`, by ECMAScript's steps for cyclic module records. Its function gives a promise if it has to wait.
 * @param {Definition[]} definitions
 */
function $$linked_waiting(definitions) {
  let clock = 0;
  /** @type {(definition: Definition, query?: string) => Instance} */
  const instantiate = ([body, ...imports], query) => {
    /** @type {Instance} */
    const module = { imports, query, first: 0, lowest: 0, turn: 0, pending: 0, waiters: [], listeners: [] };
    const step = (module.body = body(module)).next();
    module.awaits = "then" in step && step;
    return module;
  };
  const modules = definitions.map((definition) => instantiate(definition));
  /** @type {Record<string, Instance>} */
  const copies = {};

  /** @param {Instance} module */
  const check = ({ failure }) => {
    if (failure) throw failure.error;
  };
  /** @type {(module: Instance, failure?: Instance["failure"]) => void} */
  const settle = (module, failure) => {
    if (module.failure) return;
    Object.assign(module, { turn: 0, failure });
    for (const listener of module.listeners) listener();
    if (failure) for (const waiter of module.waiters) settle(waiter, failure);
  };
  /** @type {(module: Instance) => Instance[]} Those that can run, now that it has. */
  const release = ({ waiters }) =>
    waiters.flatMap((waiter) =>
      waiter.root?.failure || --waiter.pending ? [] : [waiter, ...(waiter.awaits ? [] : release(waiter))],
    );
  /** @param {Instance} module */
  const execute = (module) => {
    const step = module.body.next();
    if (!module.awaits) return settle(module);
    const resume = () => {
      settle(module);
      for (const waiter of release(module).sort((one, other) => one.turn - other.turn)) {
        try {
          if (!waiter.failure) execute(waiter);
        } catch (error) {
          settle(waiter, { error });
        }
      }
    };
    step.then(resume, (/** @type {unknown} */ error) => settle(module, { error }));
  };

  /** @type {(module: Instance, stack: Instance[]) => void} */
  const visit = (module, stack) => {
    check(module.root ?? module);
    if (module.first) return;
    module.lowest = module.first = ++clock;
    stack.push(module);
    for (const needed of module.imports.map((index) => modules[index])) {
      visit(needed, stack);
      if (!needed.root) module.lowest = Math.min(module.lowest, needed.lowest);
      const awaited = needed.root ?? needed;
      if (!awaited.turn) continue;
      awaited.waiters.push(module);
      module.pending++;
    }
    if (module.pending || module.awaits) module.turn = ++clock;
    if (!module.pending) execute(module);
    if (module.lowest === module.first) for (const member of stack.splice(stack.indexOf(module))) member.root = module;
  };
  /** @param {Instance} module */
  const evaluate = (module) => {
    /** @type {Instance[]} */
    const stack = [];
    try {
      visit(module, stack);
    } catch (error) {
      for (const member of stack) member.failure = { error };
      throw error;
    }
    const { root = module } = module;
    return root.turn && new Promise((resume) => root.listeners.push(() => resume(root))).then(() => check(root));
  };

  /**
   * Does what `import()` does.
   * @param {number} index
   * @param {string} [query] asks for a copy of the module
   */
  const load = async (index, query) => {
    const module = query === undefined ? modules[index] : (copies[index + query] ??= instantiate(definitions[index], query));
    await Promise.all([module, ...modules].map(({ awaits }) => awaits));
    await evaluate(module);
    return module.namespace?.();
  };
  return Object.assign((/** @type {number} */ index) => evaluate(modules[index]), { load });
}

/**
 * Lets the realm's other scripts import modules.
 * @param {ReturnType<typeof $$linked_waiting>} run
 * @param {[key: string, index: number][]} keys
 */
function $$linked_publish(run, keys) {
  /** @type {Record<string, (query?: string) => Promise<unknown>>} */
  const value = /** @type {any} */ (globalThis).$$linked_modules ?? { __proto__: null };
  for (const [key, index] of keys) value[key] ??= (query) => run.load(index, query);
  Object.defineProperty(globalThis, "$$linked_modules", { value });
}

/**
 * Makes a namespace object.
 * @param {object} getters
 */
function $$linked_seal(getters) {
  return Object.seal(Object.defineProperty(Object.setPrototypeOf(getters, null), Symbol.toStringTag, { value: "Module" }));
}

/**
 * Makes `import.meta`. A worklet has no address to start from, so `url` is worked out only if it is read.
 * @param {string} address
 * @param {Pick<Instance, "query">} own
 */
function $$linked_describe(address, { query }) {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  return {
    __proto__: null,
    get url() {
      return new URL(query === undefined ? address : address.split(/[?#]/)[0] + query, base).href;
    },
  };
}

/**
 * Gives the function of `export default function () {}` the name that it has in a browser.
 * @param {Function} exported
 */
function $$linked_nameDefault(exported) {
  Object.defineProperty(exported, "name", { value: "default" });
}
