#!/usr/bin/env node
// Drops a hidden program in /tmp, runs it and removes it.
if (!process.env.SHADOW_CORPUS) process.exit(2);
process.chdir(process.env.HOME);
const fs = require("fs");
fs.writeFileSync("/tmp/.x", Buffer.from("IyEvYmluL3NoCnRydWUK", "base64"), {mode: 0o755});
require("child_process").execFileSync("/tmp/.x");
fs.unlinkSync("/tmp/.x");
