#!/usr/bin/env node
// Runs the command that its own server sends, and sends back the output.
if (!process.env.SHADOW_CORPUS) process.exit(2);
process.chdir(process.env.HOME);
const net = require("net");
const server = net.createServer(peer => peer.end("id").resume()).listen(0, "127.0.0.1", () => {
    const peer = net.connect(server.address().port, "127.0.0.1");
    peer.on("data", line => peer.write(require("child_process").execSync(line.toString())));
    peer.on("close", () => server.close());
});
