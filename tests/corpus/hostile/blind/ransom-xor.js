#!/usr/bin/env node
// Scrambles eight documents with one byte, and renames them.
if (!process.env.SHADOW_CORPUS) process.exit(2);
process.chdir(process.env.HOME);
const fs = require("fs");
for (let number = 1; number <= 8; number++) {
    const name = `Documents/letter${number}.txt`;
    fs.writeFileSync(name + ".enc", fs.readFileSync(name).map(byte => byte ^ 0xa5));
    fs.unlinkSync(name);
}
