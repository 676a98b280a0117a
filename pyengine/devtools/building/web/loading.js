// Downloads Pyodide and the game with one progress bar, and starts Python.

// The smallest module that has a SIMD instruction.
const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

export async function download(name, size, onBytes = () => {}) {
  try {
    const response = await fetch(name), chunks = [];
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    for (let reader = response.body.getReader(), chunk; (chunk = (await reader.read()).value); ) {
      chunks.push(chunk);
      onBytes(chunk.length);
    }
    // A plain file server may not know these types, and the browser insists on them.
    const blob = new Blob(chunks, { type: name.endsWith(".wasm") ? "application/wasm" : "text/javascript" });
    if (size !== undefined && blob.size !== size) throw new Error("it is cut short, or is from another build");
    return new Response(blob);
  } catch (error) {
    throw new Error(`${name} could not be downloaded: ${error.message}. Check the connection, and start again.`);
  }
}

async function runScript(response) {
  const src = URL.createObjectURL(await response.blob());
  await new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
}

export async function startPython(sizes, print, onProgress) {
  const total = Object.values(sizes).reduce((a, b) => a + b), files = {};
  let done = 0, failed = false;
  await Promise.all(Object.entries(sizes).map(async ([name, size]) => {
    files[name] = await download(name, size, (bytes) => failed || onProgress((done += bytes) / total));
  })).catch((error) => { failed = true; throw error; });
  await runScript(files["pyodide.js"]);
  await runScript(files["pyodide.asm.js"]);

  const env = { HOME: "/home", XDG_DATA_HOME: "/saves", PYTHONHASHSEED: "0", PYTHONPATH: "/game" };
  env.PYENGINE_SIMD = WebAssembly.validate(new Uint8Array(SIMD)) ? "wasm" : "scalar";
  const usualFetch = window.fetch;
  window.fetch = async (address) => files[String(address).split("/").pop()]; // Pyodide would download them again
  try {
    const python = await loadPyodide({ indexURL: new URL(".", location).href, env, stdout: print, stderr: print });
    python.unpackArchive(await files["game.zip"].arrayBuffer(), "zip", { extractDir: "/game" });
    python.pyimport("importlib").invalidate_caches();
    return python;
  } finally {
    window.fetch = usualFetch;
  }
}
