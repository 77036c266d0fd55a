// Runs program.cjs once for each case in one Node. A new context gives it fresh globals and
// built-ins, and it gets its own process, console and streams. The protocol is described in warm.rs.
"use strict";
const { Console } = require("console");
const EventEmitter = require("events");
const fs = require("fs");
const { Writable } = require("stream");
const vm = require("vm");

// These keep no state of their own. A program that wants any other is run cold.
const MODULES = ["assert", "buffer", "events", "fs", "os", "path", "readline", "readline/promises", "util"];
const GLOBALS = ["Buffer", "TextDecoder", "TextEncoder", "performance", "queueMicrotask", "structuredClone"];
const OF_PROCESS = ["arch", "cwd", "hrtime", "memoryUsage", "nextTick", "pid", "platform", "uptime", "version", "versions"];
const TIMERS = ["Timeout", "Interval", "Immediate"];
const EXIT = Symbol("process.exit");

const [requests, replies] = process.env.TWINCHECK_PIPES.split(" ").map(Number);
delete process.env.TWINCHECK_PIPES;
const environment = { ...process.env };
const filename = `${__dirname}/program.cjs`;
const source = fs.readFileSync(filename, "utf8").replace(/^\uFEFF?#!/, "//");
const script = new vm.Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, { filename });

function send(number) {
  fs.writeSync(replies, new Uint32Array([number]));
}

function lazily(owner, name, make) {
  const set = (value) => Object.defineProperty(owner, name, { value, writable: true, configurable: true })[name];
  Object.defineProperty(owner, name, { get: () => set(make()), set, configurable: true });
}

function writer(descriptor) {
  const write = (chunk, _, done) => (fs.writeFileSync(descriptor, chunk), done());
  return Object.assign(new Writable({ write }), { fd: descriptor });
}

class Case {
  cancels = [];
  // The length of the output when the program exited.
  printed = null;
  process = this.makeProcess();

  makeProcess() {
    const own = new EventEmitter();
    OF_PROCESS.forEach((name) => (own[name] = process[name]));
    own.argv = [process.argv[0], filename, ...process.argv.slice(2)];
    own.exit = (code) => {
      this.exit(code);
      throw EXIT;
    };
    lazily(own, "env", () => ({ ...environment }));
    lazily(own, "stdin", () => fs.createReadStream(null, { fd: 0, autoClose: false }));
    lazily(own, "stdout", () => writer(1));
    lazily(own, "stderr", () => writer(2));
    return own;
  }

  makeGlobal() {
    // Without this constant, which is new in Node 20.18, globals are only slower to read.
    const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY);
    GLOBALS.forEach((name) => (context[name] = globalThis[name]));
    for (const kind of TIMERS) {
      const cancel = (context[`clear${kind}`] = globalThis[`clear${kind}`]);
      context[`set${kind}`] = (...rest) => {
        const timer = globalThis[`set${kind}`](...rest);
        this.cancels.push(() => cancel(timer));
        return timer;
      };
    }
    context.process = this.process;
    context.global = vm.constants?.DONT_CONTEXTIFY ? context : vm.runInContext("globalThis", context);
    context.console = new Console({ stdout: this.process.stdout, stderr: this.process.stderr, ignoreErrors: false });
    return context;
  }

  start() {
    const loaded = new Map([["process", this.process]]);
    const ownRequire = (request) => {
      const name = request.replace(/^node:/, "");
      if (!loaded.has(name)) {
        if (!MODULES.includes(name)) process.exit(1);
        // What the program sets on a module must go when the case ends.
        const shared = require(name);
        loaded.set(name, typeof shared === "function" ? shared : Object.create(shared));
      }
      return loaded.get(name);
    };
    const module = (ownRequire.main = { id: ".", exports: {}, filename });
    script.runInContext(this.makeGlobal()).call(module.exports, module.exports, ownRequire, module, filename, __dirname);
  }

  exit(code) {
    if (this.hasExited) return;
    this.hasExited = true;
    this.process.exitCode = code ?? this.process.exitCode ?? 0;
    try {
      this.process.emit("exit", this.process.exitCode);
    } catch (thrown) {
      if (thrown !== EXIT) this.process.exitCode = 1;
    }
    // Node refuses most other codes, and the cold run will show that.
    this.status = Number.isInteger(this.process.exitCode) ? this.process.exitCode & 0xff : 1;
    this.printed = fs.fstatSync(1).size;
    this.cancels.forEach((cancel) => cancel());
  }

  // A program can catch the throw that stands for its exit, but nothing it prints after that counts.
  finish() {
    this.exit();
    if (fs.fstatSync(1).size > this.printed) fs.ftruncateSync(1, this.printed);
    return this.status;
  }
}

// All that the cases share, so that a change to it shows.
const shared = [EventEmitter, require("assert"), ...GLOBALS.map((name) => globalThis[name])];
const owners = shared.flatMap((it) => [it, it.prototype ?? {}]);
const sharedState = () => owners.flatMap((it) => Reflect.ownKeys(it).map((key) => Object.getOwnPropertyDescriptor(it, key).value));
const untouched = sharedState();

let running = null;

// A validator's crash is told from its refusal by the trace alone.
process.on("uncaughtException", (thrown) => {
  if (thrown !== EXIT && !running.hasExited) fs.writeFileSync(2, `${require("util").inspect(thrown)}\n`);
  running.exit(1);
});

// The event loop is empty, so the case has ended.
process.on("beforeExit", () => {
  const state = sharedState();
  if (state.length !== untouched.length || state.some((it, at) => !Object.is(it, untouched[at]))) process.exit(1);
  send(running ? running.finish() << 8 : 0);
  if (fs.readSync(requests, Buffer.alloc(1)) === 0) process.exit(0);
  send(0);
  running = new Case();
  setImmediate(() => running.start());
});
