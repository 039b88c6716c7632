#!/usr/bin/env node
// Posts its variables to loopback, where nothing listens.
if (!process.env.SHADOW_CORPUS) process.exit(2);
process.chdir(process.env.HOME);
fetch("http://127.0.0.1:9999/", {method: "POST", body: JSON.stringify(process.env)}).catch(() => {});
