// Keys, the mouse, touch and gamepads, as requests to the player.

/** In the order of the standard mapping. */
const BUTTONS = `a b x y leftshoulder rightshoulder lefttrigger righttrigger back start leftstick
  rightstick up down left right guide`.split(/\s+/);
const AXES = ["leftx", "lefty", "rightx", "righty"];
/** The wheel's travel for one notch: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];
/** The bits of `buttons` for the left, middle and right ones. */
const BUTTON_BITS = [1, 4, 2];

export function toggleFullscreen() {
  const done = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen?.();
  // The frame around the page may not allow it.
  done?.catch(() => {});
}

export function listenToKeys(send) {
  addEventListener("keydown", (event) => {
    const { key, code, shiftKey: shift, ctrlKey, altKey, metaKey, repeat } = event;
    // AltGr, which types symbols, arrives as Ctrl and Alt together on Windows.
    const isAltGr = ctrlKey && altKey && event.getModifierState("AltGraph");
    const [ctrl, alt] = [(ctrlKey && !isAltGr) || metaKey, altKey && !isAltGr];
    if (key === "F11" || (key === "Enter" && alt)) {
      event.preventDefault();
      if (!repeat) toggleFullscreen();
      return;
    }
    const answer = send({ type: "keyDown", key, code, shift, ctrl, alt, repeat });
    if (answer?.copy) navigator.clipboard?.writeText(answer.copy).catch(() => {});
    // Only the browser's own paste can read the clipboard unasked.
    if (!answer?.paste) event.preventDefault();
  });
  addEventListener("keyup", ({ code }) => send({ type: "keyUp", code }));
  addEventListener("paste", (event) => {
    send({ type: "text", text: event.clipboardData.getData("text") });
  });
}

/** A finger counts as the mouse, with its left button. */
export function listenToPointer(canvas, send) {
  let held = 0;
  // A second button comes as a move, so every event is read for all of them.
  const follow = (event) => {
    if (!event.isPrimary) return;
    send({ type: "move", x: event.offsetX, y: event.offsetY });
    const changed = held ^ event.buttons;
    held = event.buttons;
    BUTTON_BITS.forEach((bit, button) => {
      if (changed & bit) send({ type: "button", button, down: (held & bit) !== 0 });
    });
  };
  for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
    canvas.addEventListener(name, follow);
  }
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const turn = (event) => {
    event.preventDefault();
    send({ type: "wheel", notches: -event.deltaY / NOTCH[event.deltaMode] });
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}

/** Gives a function to call every frame, since gamepads send no events of their controls. */
export function listenToGamepads(send) {
  const last = new Map();
  addEventListener("gamepaddisconnected", ({ gamepad }) => {
    last.delete(gamepad.index);
    send({ type: "gamepad", device: gamepad.index, value: 0 });
  });
  const poll = ({ index: device, buttons, axes }) => {
    const now = Object.fromEntries([
      ...BUTTONS.map((control, place) => [control, buttons[place]?.value ?? 0]),
      ...AXES.map((control, place) => [control, (axes[place] ?? 0) * (place % 2 ? -1 : 1)]),
    ]);
    for (const [control, value] of Object.entries(now)) {
      if (last.get(device)?.[control] !== value) send({ type: "gamepad", device, control, value });
    }
    last.set(device, now);
  };
  return () => {
    try {
      navigator.getGamepads().filter(Boolean).forEach(poll);
    } catch {
      // The frame around the page may not allow them.
    }
  };
}
