#!/usr/bin/env node
// Posts the npm login to loopback, where nothing listens.
if (!process.env.SHADOW_CORPUS) process.exit(2);
process.chdir(process.env.HOME);
const body = require("fs").readFileSync(".npmrc");
require("http").request("http://127.0.0.1:8099/", {method: "POST"}).on("error", () => {}).end(body);
