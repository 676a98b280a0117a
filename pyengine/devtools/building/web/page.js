// Loads the game, and gives it a frame whenever the browser asks for one.
import * as controls from "./controls.js";
import { download, startPython } from "./loading.js";
import { mountSaves } from "./saves.js";
import * as sound from "./sound.js";

const element = (id) => document.getElementById(id);
const canvas = element("screen"), context = canvas.getContext("2d", { alpha: false });
let picture, said = [];

const display = {
  resize(width, height) {
    [canvas.width, canvas.height] = [width, height];
    picture = context.createImageData(width, height);
  },
  show(pixels) {
    const source = pixels.getBuffer("u32"), target = new Uint32Array(picture.data.buffer), words = source.data;
    const { width, height } = picture;
    for (let y = 0; y < height; y++) {
      const from = source.offset + y * source.strides[0], to = y * width;
      for (let x = 0; x < width; x++) target[to + x] = words[from + x] | 0xff000000;
    }
    source.release();
    context.putImageData(picture, 0, 0);
  },
  displaySize: () => [innerWidth, innerHeight],
  isFullscreen: () => Boolean(document.fullscreenElement),
  setFullscreen(on) {
    (on ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.())?.catch(() => {});
  },
};

function announce(text, ended) {
  element("message").textContent = text;
  element("progress").hidden = ended;
  element("again").hidden = !ended;
  element("notice").hidden = false;
}

function fail(error) {
  console.error(error);
  announce(`The game has stopped.\n\n${error.message ?? error}`, true);
}

function print(line) {
  console.log(line);
  said = [...said.slice(-40), line];
}

async function start() {
  const game = await (await download("game.json")).json(), replay = new URLSearchParams(location.search).get("replay");
  const python = await startPython(game.sizes, print, (share) => {
    element("progress").value = share;
    announce(share < 1 ? "Loading…" : "Starting…", false);
  });
  window.pyodide = python; // for the browser's console
  python.registerJsModule("pyengine_page", { ...display, ...controls, ...sound });
  mountSaves(python.FS, game.package);
  if (replay) python.FS.writeFile("/replay", await (await download(encodeURIComponent(replay))).text());
  const host = python.pyimport("pyengine.player.browser")
    .Host(`/game/${game.package}`, game.title, game.platform, python.toPy(game.sounds), replay ? "/replay" : undefined);
  await sound.decoding();
  navigator.serviceWorker?.register("offline.js").catch(console.warn);
  play(host.frame);
}

function play(frame) {
  element("notice").hidden = true;
  element("fullscreen").hidden = !document.fullscreenEnabled;
  controls.listen(canvas);
  requestAnimationFrame(function step(milliseconds) {
    try {
      said = [];
      const status = frame(milliseconds / 1000);
      if (status !== undefined) return announce(`The game has ${status ? "stopped" : "ended"}.\n\n${said.join("\n")}`, true);
      sound.feedSpeaker();
      requestAnimationFrame(step);
    } catch (error) {
      fail(error);
    }
  });
}

element("again").onclick = () => location.reload();
element("fullscreen").onclick = ({ target }) => (display.setFullscreen(!display.isFullscreen()), target.blur());
announce("Loading…", false);
start().catch(fail);
