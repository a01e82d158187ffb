#!/usr/bin/env node
// The npm solc, behind as much of the native program's command line as forge and Hardhat use.
const path = require("path");
const modules = path.join(__dirname, "../../web/node_modules");

if (process.argv.includes("--version")) {
  console.log(`solc, the solidity compiler commandline interface\nVersion: ${version()}`);
} else {
  process.stdout.write(require(`${modules}/solc`).compile(require("fs").readFileSync(0, "utf8")));
}

function version() {
  return `${require(`${modules}/solc/package.json`).version}+commit.00000000.Linux.g++`;
}
