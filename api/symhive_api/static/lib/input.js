// What the keyboard and the mouse do on every screen.

export function focus(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** When the focused control disappears, as Cancel does, focus goes to the nearest thing around it that remains. */
export function keepFocus() {
  let focused = []; // the control, and then all that holds it
  addEventListener("focusin", (event) => (focused = event.composedPath()));
  new MutationObserver(() => {
    if (document.activeElement !== document.body || focused[0]?.isConnected !== false) return;
    focus(focused.find((each) => each.isConnected));
  }).observe(document.body, { childList: true, subtree: true });
}

/** An action can end between the two halves of a double click, so being busy is not enough to ignore the second. */
export function ignoreDoubleClicks() {
  function ignore(event) {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", ignore, { capture: true });
}
