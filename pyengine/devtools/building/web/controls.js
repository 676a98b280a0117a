// Queues what the player does. Each event is a name and arguments, for platforms/web/window.py.

const KEYS = {
  Enter: "enter", NumpadEnter: "enter", Escape: "escape", Backspace: "backspace", Tab: "tab", Space: "space",
  ShiftLeft: "left_shift", ShiftRight: "right_shift", ControlLeft: "left_ctrl", ControlRight: "right_ctrl",
  AltLeft: "left_alt", AltRight: "right_alt",
};
const MOUSE = ["mouse_left", "mouse_middle", "mouse_right"];
const BUTTONS = "a b x y l r - - select start - - up down left right".split(" "); // the standard layout; - is no button
const TRIGGERS = { 6: "lefttrigger", 7: "righttrigger" };
const TOUCH = "touch"; // the on-screen pad

const events = [], pads = new Map(), element = (id) => document.getElementById(id);
let wantsMouse = false, canvas;
const tell = (...event) => events.push(event);

export function takeEvents() {
  pollPads();
  return JSON.stringify(events.splice(0));
}

export function captureMouse(on) {
  wantsMouse = on; // a browser grants it only on a click
  if (!on) document.exitPointerLock?.();
}

export function rumble(pad, strength, seconds) {
  const effect = { duration: 1000 * seconds, strongMagnitude: strength, weakMagnitude: strength };
  navigator.getGamepads?.()[pad]?.vibrationActuator?.playEffect("dual-rumble", effect).catch(() => {});
}

function pollPads() {
  const found = [...(navigator.getGamepads?.() ?? [])].filter(Boolean);
  for (const index of pads.keys()) {
    if (!found.some((pad) => pad.index === index)) pads.delete(index), tell("unplugged", index);
  }
  for (const { index, id, buttons, axes } of found) {
    if (!pads.has(index)) pads.set(index, new Map()), tell("plugged", index, id);
    const report = (kind, name, ...values) => {
      if (pads.get(index).get(name) !== String(values)) tell(kind, index, name, ...values);
      pads.get(index).set(name, String(values));
    };
    buttons.slice(0, BUTTONS.length).forEach(({ pressed, value }, n) => {
      if (n in TRIGGERS) report("trigger", TRIGGERS[n], value);
      else if (BUTTONS[n] !== "-") report("button", `pad_${BUTTONS[n]}`, Boolean(pressed));
    });
    report("stick", "leftstick", axes[0] ?? 0, -(axes[1] ?? 0));
    report("stick", "rightstick", axes[2] ?? 0, -(axes[3] ?? 0));
  }
}

function onKey(event) {
  const plain = /^(?:Key|Digit|Arrow)(.+)$|^(F[1-9]|F1[0-2])$/.exec(event.code), down = event.type === "keydown";
  const control = KEYS[event.code] ?? (plain && (plain[1] ?? plain[2]).toLowerCase());
  if (control) tell("key", event.code, control, down);
  if (down && [...event.key].length === 1 && !event.metaKey && event.ctrlKey === event.altKey) tell("text", event.key);
  const browsers = event.metaKey || (event.ctrlKey && event.code === "KeyR") || /^F(5|11|12)$/.test(event.code);
  if (control && !browsers && element("notice").hidden) event.preventDefault();
}

function onPointer(event) {
  const box = canvas.getBoundingClientRect(), scale = Math.min(box.width / canvas.width, box.height / canvas.height);
  const x = (event.clientX - box.left - box.width / 2) / scale + canvas.width / 2;
  const y = (event.clientY - box.top - box.height / 2) / scale + canvas.height / 2;
  const inside = x >= 0 && y >= 0 && x < canvas.width && y < canvas.height && event.type !== "pointerleave";
  if (event.pointerType === "mouse") tell("moved", event.movementX, event.movementY);
  if (event.type === "pointerdown") {
    window.focus(); // in a site's frame, the keys would go to the page around it
    if (wantsMouse) canvas.requestPointerLock?.();
    else canvas.setPointerCapture(event.pointerId);
  }
  MOUSE.forEach((name, n) => tell("key", name, name, Boolean(event.buttons & [1, 4, 2][n])));
  tell("point", inside ? [x, y] : null, Boolean(event.buttons & 1));
}

function onHold(target, change) {
  target.onpointerdown = (event) => (target.setPointerCapture(event.pointerId), change(event, true));
  target.onpointermove = (event) => target.hasPointerCapture(event.pointerId) && change(event, true);
  target.onpointerup = target.onpointercancel = (event) => change(event, false);
}

function showTouchPad() {
  if (!element("pad").hidden) return;
  element("pad").hidden = false;
  tell("plugged", TOUCH, "Touch screen");
  for (const button of document.querySelectorAll("[data-control]")) {
    onHold(button, (_, down) => tell("button", TOUCH, button.dataset.control, button.classList.toggle("held", down)));
  }
  onHold(element("stick"), (event, down) => {
    const box = element("stick").getBoundingClientRect(), reach = 0.4 * box.width;
    const across = (event.clientX - box.left - box.width / 2) / reach, up = (box.top + box.height / 2 - event.clientY) / reach;
    const [x, y] = [across, up].map((value) => (down * value) / Math.max(Math.hypot(across, up), 1));
    element("knob").style.translate = `${75 * x}% ${-75 * y}%`;
    tell("stick", TOUCH, "leftstick", x, y);
  });
}

export function listen(screen) {
  canvas = screen;
  for (const kind of ["keydown", "keyup"]) addEventListener(kind, onKey);
  for (const kind of ["down", "move", "up", "cancel", "leave"]) canvas.addEventListener(`pointer${kind}`, onPointer);
  canvas.addEventListener("wheel", (event) => (event.preventDefault(), tell("wheel", -Math.sign(event.deltaY))), { passive: false });
  addEventListener("contextmenu", (event) => element("notice").hidden && event.preventDefault());
  addEventListener("blur", () => tell("blur"));
  addEventListener("touchstart", showTouchPad);
  if (matchMedia("(pointer: coarse)").matches) showTouchPad();
}
