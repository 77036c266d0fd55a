// Loaded before the copy of a program, so that it finds the modules that lie beside the original.
const Module = require("module");
const original = new Module(process.env.TWINCHECK_SOURCE);
original.filename = original.id;
original.paths = Module._nodeModulePaths(original.path);
const resolve = Module._resolveFilename;
Module._resolveFilename = (request, parent, ...rest) =>
  resolve.call(Module, request, parent && parent.id === "." ? original : parent, ...rest);
