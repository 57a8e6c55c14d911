// Takes hosts and network APIs away from the page. The adapters go on top, so embedded files never come this far.

import { failingEventSource, failingPeer, failingSocket, failingTransport } from "./offline.js";
import { interceptAddress, reflections, shadow } from "./patch.js";

/** @typedef {(address: unknown) => boolean} Test */

/**
 * @param {string} host as `a.example`, `a.example:8080` or `*.example`
 * @param {URL} url
 */
function isAt(host, url) {
  const port = url.port || (/^(https|wss):/.test(url.protocol) ? 443 : 80);
  const name = /:\d+$/.test(host) ? `${url.hostname}:${port}` : url.hostname;
  return host.startsWith("*") ? name.endsWith(host.slice(1)) : name === host;
}

/**
 * @template {Function} C
 * @param {C} Class
 * @param {Test} isDropped
 * @param {(address: unknown) => object} standIn
 * @returns {C}
 */
function dropping(Class, isDropped, standIn) {
  /** @type {ProxyHandler<C>} */
  const handler = {
    construct: (_, parts, Subclass) =>
      isDropped(parts[0]) ? standIn(parts[0]) : Reflect.construct(Class, parts, Subclass),
  };
  return Class && new Proxy(Class, handler);
}

/** @param {Test} isDropped */
function dropXhr(isDropped) {
  const { prototype } = XMLHttpRequest;
  const { open, send } = prototype;
  /** @type {WeakMap<XMLHttpRequest, { isAsync: boolean }>} */
  const dropped = new WeakMap();
  prototype.open = function (/** @type {any[]} */ ...parts) {
    if (dropped.delete(this)) Reflect.deleteProperty(this, "readyState");
    if (isDropped(parts[1])) dropped.set(this, { isAsync: parts[2] ?? true });
    Reflect.apply(open, this, parts);
  };
  prototype.send = function (content) {
    const request = dropped.get(this);
    if (!request) return send.call(this, content);
    if (!request.isAsync) throw new DOMException("Failed to load.", "NetworkError");
    setTimeout(() => {
      if (dropped.get(this) !== request) return;
      shadow(this, { readyState: 4 });
      for (const type of ["readystatechange", "error", "loadend"]) this.dispatchEvent(new ProgressEvent(type));
    });
  };
}

/**
 * @param {string[]} apis
 * @param {string[]} hosts
 * @param {string[][]} attributes as in the table's settings
 */
export function dropNetwork(apis, hosts, attributes) {
  /** @type {(api: string) => Test} */
  const test = (api) => (address) => {
    if (/^(blob|data):/.test(`${address}`)) return false;
    try {
      return (
        apis.includes(api) || hosts.some((host) => isAt(host.toLowerCase(), new URL(`${address}`, document.baseURI)))
      );
    } catch {
      return false;
    }
  };

  globalThis.WebSocket = dropping(WebSocket, test("WebSocket"), failingSocket);
  globalThis.EventSource = dropping(EventSource, test("EventSource"), failingEventSource);
  if (globalThis.WebTransport) globalThis.WebTransport = dropping(WebTransport, test("WebTransport"), failingTransport);
  if (apis.includes("RTCPeerConnection") && globalThis.RTCPeerConnection) {
    globalThis.RTCPeerConnection = dropping(RTCPeerConnection, () => true, failingPeer);
    Object.assign(globalThis, { webkitRTCPeerConnection: RTCPeerConnection });
  }

  const [browserFetch, browserOpen, { sendBeacon }] = [fetch, open, Navigator.prototype];
  globalThis.fetch = async (input, options) => {
    if (test("fetch")(input instanceof Request ? input.url : input)) throw new TypeError("Failed to fetch");
    return browserFetch(input, options);
  };
  globalThis.open = (address, ...rest) => (test("open")(address) ? null : browserOpen(address, ...rest));
  // Offline, a beacon is queued and then lost.
  Navigator.prototype.sendBeacon = (/** @type {string | URL} */ address, /** @type {BodyInit=} */ data) =>
    test("sendBeacon")(address) || sendBeacon.call(navigator, address, data);
  dropXhr(test("XMLHttpRequest"));
  /** @type {(element: Element, address: string) => boolean} */
  const take = (element, address) => test("")(address) && !!setTimeout(() => element.dispatchEvent(new Event("error")));
  for (const [prototype, name] of reflections(attributes)) interceptAddress(prototype, name, take);
}
