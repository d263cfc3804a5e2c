// Preloaded into engines, to stand in for the bug in a decoder that some file will one day meet.
const { readFileSync, writeFileSync } = require("node:fs");

const SYMPTOMS = {
  crash: () => process.kill(process.pid, "SIGSEGV"),
  "kill-worker": () => process.kill(process.ppid, "SIGKILL"),
  spin() {
    if (process.env.POISON_NOTICE) writeFileSync(process.env.POISON_NOTICE, "");
  },
  // Outside the JavaScript heap, as pixels are.
  hoard: () => Array.from({ length: 10 }, () => Buffer.alloc(64 * 2 ** 20, 1)),
};

if (process.argv[1]?.endsWith("engine.cjs")) {
  const { emit } = process;
  process.emit = function (event, request, ...rest) {
    const isRead = event === "message" && request.task === "read";
    const kind = isRead && /poison:([\w-]+)$/.exec(readFileSync(request.input.file.path, "latin1"))?.[1];
    if (kind) {
      globalThis.held = SYMPTOMS[kind]();
      // Deaf to every event, like a loop that never ends, but it costs no CPU and does end.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120_000);
    }
    return emit.call(this, event, request, ...rest);
  };
}
