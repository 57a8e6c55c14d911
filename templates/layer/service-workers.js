// One file has nothing to cache, and a service worker cannot be loaded from inside it.

/** Makes registering a service worker succeed, and do nothing. */
export function quietServiceWorkers() {
  // Only a secure context has service workers.
  if (!globalThis.ServiceWorkerContainer) return;
  const nothing = async () => {};
  const active = Object.assign(new EventTarget(), { state: "activated", scriptURL: location.href, postMessage() {} });
  /** @type {any} */
  const registration = Object.assign(new EventTarget(), {
    scope: document.baseURI.replace(/[^/?#]*([?#].*)?$/, ""),
    active,
    installing: null,
    waiting: null,
    update: async () => registration,
    unregister: async () => true,
    showNotification: nothing,
    getNotifications: async () => [],
    navigationPreload: { enable: nothing, disable: nothing },
    pushManager: { getSubscription: async () => null },
  });
  // As on a first visit, there is no worker until one is registered. It then has control at once, so that no page
  // reloads to give it that.
  let isRegistered = false;
  const { prototype } = ServiceWorkerContainer;
  prototype.register = async () => {
    await nothing();
    isRegistered = true;
    return registration;
  };
  prototype.getRegistration = async () => (isRegistered ? registration : undefined);
  prototype.getRegistrations = async () => (isRegistered ? [registration] : []);
  Object.defineProperties(prototype, {
    ready: { get: /** @type {() => unknown} */ (prototype.register) },
    controller: { get: () => (isRegistered ? active : null) },
  });
}
