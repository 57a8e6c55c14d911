// Ways to stand between a script and the browser's own objects.

/**
 * Gives an object values of its own, which hide the read-only ones that it inherits.
 * @template {object} T
 * @param {T} target
 * @param {object} values
 */
export function shadow(target, values) {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(target, name, { value, configurable: true });
  }
  return target;
}

/**
 * @param {object} object
 * @param {string} name a property that it has or inherits
 * @returns {PropertyDescriptor}
 */
function descriptorOf(object, name) {
  return Object.getOwnPropertyDescriptor(object, name) ?? descriptorOf(Object.getPrototypeOf(object), name);
}

/**
 * The properties of HTML elements that stand for attributes which hold an address.
 * @param {string[][]} attributes as in the table's settings
 * @returns {[prototype: Element, name: string, form: string][]}
 */
export function reflections(attributes) {
  return attributes.flatMap(([tags, names, form]) => {
    const elements = form === "css" ? [] : tags.split(" ").map((tag) => document.createElement(tag));
    const prototypes = [...new Set(elements.map(Object.getPrototypeOf))];
    return prototypes.flatMap((prototype) =>
      names.split(" ").flatMap((name) => (name in prototype ? [/** @type {any} */ ([prototype, name, form])] : [])),
    );
  });
}

/**
 * Converts what is written to a property, and what is read from it. Does nothing if the browser lacks the property.
 * @param {object} prototype
 * @param {string} name
 * @param {(target: any, value: any) => unknown} write
 * @param {(target: any, value: any) => unknown} [read]
 */
export function convertProperty(prototype, name, write, read = (_, value) => value) {
  if (!(name in prototype)) return;
  const { get, set } = descriptorOf(prototype, name);
  Object.defineProperty(prototype, name, {
    configurable: true,
    enumerable: true,
    get() {
      return read(this, get?.call(this));
    },
    set(value) {
      set?.call(this, write(this, value));
    },
  });
}

/**
 * A method like `method`, which first converts its arguments.
 * @template {Function} F
 * @param {F} method
 * @param {(target: any, ...parts: any[]) => unknown[]} convert
 * @returns {F}
 */
export function converting(method, convert) {
  return (
    method &&
    new Proxy(method, { apply: (_, target, parts) => Reflect.apply(method, target, convert(target, ...parts)) })
  );
}

/**
 * A class like `Class`, which first converts its constructor's arguments.
 * @template {Function} C
 * @param {C} Class
 * @param {(...parts: any[]) => unknown[]} convert
 * @returns {C}
 */
export function constructing(Class, convert) {
  return new Proxy(Class, { construct: (_, parts, Subclass) => Reflect.construct(Class, convert(...parts), Subclass) });
}

/**
 * Lets `take` keep an address from the browser, whether it is set as a property or as an attribute.
 * @param {Element} prototype
 * @param {string} name
 * @param {(element: any, address: string) => boolean} take
 */
export function interceptAddress(prototype, name, take) {
  const own = descriptorOf(prototype, name);
  Object.defineProperty(prototype, name, {
    ...own,
    set(address) {
      if (!take(this, `${address}`)) own.set?.call(this, address);
    },
  });
  // The inherited method is looked up late, since an adapter may yet replace it.
  const earlier = Object.hasOwn(prototype, "setAttribute") ? prototype.setAttribute : undefined;
  prototype.setAttribute = function (attribute, value) {
    if (`${attribute}`.toLowerCase() === name && take(this, `${value}`)) return;
    (earlier ?? Element.prototype.setAttribute).call(this, attribute, value);
  };
}
