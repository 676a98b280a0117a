// Keeps the files under /saves in the browser's storage. Many games may share a site, so each has its own keys.

const NO_SPACE = 51; // Emscripten's ENOSPC

export function mountSaves(FS, game) {
  const prefix = `pyengine/${game}`, rename = FS.rename;
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(`${prefix}/saves/`))) {
      FS.mkdirTree(key.slice(prefix.length, key.lastIndexOf("/")));
      FS.writeFile(key.slice(prefix.length), localStorage.getItem(key));
    }
  } catch (error) {
    return console.warn("This browser keeps no saves for the page, so they last until it is closed.", error);
  }
  FS.rename = (from, to) => { // the engine writes a save whole, and then renames it
    try {
      if (to.startsWith("/saves/")) localStorage.setItem(prefix + to, FS.readFile(from, { encoding: "utf8" }));
    } catch {
      throw new FS.ErrnoError(NO_SPACE);
    }
    rename(from, to);
  };
}
