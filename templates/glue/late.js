// The page's scripts run once the payload is unpacked, which may be after the events that they wait for.

/** Sends each of those events again, if it has passed. */
export function repeatLoadEvents() {
  const state = document.readyState;
  // The page's modules are ahead of this in the queue.
  queueMicrotask(() => {
    if (state !== "loading") document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
    if (state === "complete") dispatchEvent(new Event("load"));
  });
}
