// The player's working folder, which is in memory. What it writes there, such as `storage` and
// quick-saves, is kept in the browser's database and shared with the game's other tabs.

const FOLDER = "/game";
const DROPPED = "/dropped";
const STORE = "files";
export const GAME = "game.zip";

function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

function offerDownload(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export class Files {
  /** Each file's inode and modification time when it was last stored. A write changes one. */
  #kept = new Map();
  /** The files whose last write has not succeeded. */
  #failed = new Set();
  #fs;
  #database;
  #tabs;

  constructor(fs, zip) {
    this.#fs = fs;
    [FOLDER, DROPPED].forEach((folder) => fs.mkdir(folder));
    fs.chdir(FOLDER);
    this.#write(GAME, zip);
  }

  /** Brings back the files of the game called `key`. */
  async restore(key) {
    const opening = indexedDB.open(`carom/${key}`, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "name" });
    const database = await outcome(opening);
    const files = await outcome(database.transaction(STORE).objectStore(STORE).getAll());
    files.forEach(({ name, bytes }) => this.#write(name, bytes));
    this.#database = database;
    this.#tabs = new BroadcastChannel(`carom/${key}`);
    this.#tabs.onmessage = ({ data }) => this.#write(data.name, data.bytes);
  }

  /** Keeps each file that has changed. A screenshot goes to the downloads instead. */
  async keep() {
    const names = this.#fs.readdir(FOLDER).filter((name) => !name.startsWith("."));
    const changed = names.filter((name) => this.#kept.get(name) !== this.#version(name));
    await Promise.all(changed.map((name) => this.#keep(name)));
  }

  /** Has the files whose last write failed written again by the next `keep`. */
  retry() {
    this.#failed.forEach((name) => this.#kept.delete(name));
  }

  /** Puts a dropped file where the player can read it, and gives its path. */
  async take(file) {
    const path = `${DROPPED}/${file.name}`;
    this.#fs.writeFile(path, new Uint8Array(await file.arrayBuffer()));
    return path;
  }

  async #keep(name) {
    const bytes = this.#fs.readFile(name);
    this.#kept.set(name, this.#version(name));
    if (name.endsWith(".png")) return offerDownload(name, bytes);
    if (!this.#database) return;
    this.#tabs.postMessage({ name, bytes });
    this.#failed.add(name);
    const writing = this.#database.transaction(STORE, "readwrite");
    writing.objectStore(STORE).put({ name, bytes });
    // The page may be closing.
    writing.commit();
    await outcome(writing);
    this.#failed.delete(name);
  }

  #write(name, bytes) {
    this.#fs.writeFile(name, bytes);
    this.#kept.set(name, this.#version(name));
  }

  #version(name) {
    const { ino, mtime } = this.#fs.stat(name);
    return `${ino} ${mtime.getTime()}`;
  }
}
